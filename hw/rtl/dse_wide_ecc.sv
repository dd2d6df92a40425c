// SecureIbex keeps seven check bits beside each register. Extensions see plain words, so the wide
// port checks what they read and encodes what they write. On other cores this is only wires.
module dse_wide_ecc import dse_wide_pkg::Count; #(
  parameter int unsigned DataWidth = 32
) (
  input  logic                            check_i,
  input  logic [Count-1:0][DataWidth-1:0] rf_rdata_i,
  output logic [Count-1:0][DataWidth-1:0] rf_wdata_o,
  output logic [Count-1:0][31:0]          rdata_o,
  input  logic [Count-1:0][31:0]          wdata_i,
  output logic                            err_o
);

  logic [Count-1:0][1:0] err;

  for (genvar i = 0; i < Count; i++) begin : g_word
    assign rdata_o[i] = rf_rdata_i[i][31:0];

    if (DataWidth > 32) begin : g_ecc
      logic [31:0] unused_corrected;
      logic [6:0]  unused_syndrome;

      prim_secded_inv_39_32_dec u_check (
        .data_i    (rf_rdata_i[i]),
        .data_o    (unused_corrected),
        .syndrome_o(unused_syndrome),
        .err_o     (err[i])
      );

      prim_secded_inv_39_32_enc u_encode (
        .data_i(wdata_i[i]),
        .data_o(rf_wdata_o[i])
      );
    end else begin : g_plain
      assign err[i]        = '0;
      assign rf_wdata_o[i] = wdata_i[i];
    end
  end

  assign err_o = check_i & |err;

endmodule

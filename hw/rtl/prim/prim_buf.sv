// Ibex marks optimisation barriers with this buffer. Only the synthesis of SecureIbex needs them.
module prim_buf #(
  parameter int Width = 1
) (
  input  logic [Width-1:0] in_i,
  output logic [Width-1:0] out_o
);

`ifdef DSE_BARRIERS
  for (genvar i = 0; i < Width; i++) begin : g_bit
    dse_barrier u_barrier (
      .in_i (in_i[i]),
      .out_o(out_o[i])
    );
  end
`else
  assign out_o = in_i;
`endif

endmodule

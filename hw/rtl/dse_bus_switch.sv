// Splits Ibex's data bus between memory and the devices of bus extensions.
//
// Responses must come back in order, so a request waits while an older one to another target is
// unanswered. Only a misaligned access across the edge of a device's window can meet that case.
module dse_bus_switch import dse_ext_pkg::*; #(
  parameter int unsigned              Devices = 1,
  parameter logic [Devices-1:0][31:0] Base    = '0,
  parameter logic [Devices-1:0][31:0] Size    = '0,    // powers of two
  parameter bit                       Ecc     = 1'b0
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  bus_req_t               core_i,
  output logic                   core_gnt_o,
  output logic                   core_rvalid_o,
  output logic                   core_err_o,
  output logic [38:0]            core_rdata_o,  // seven check bits, then the word

  output logic                   mem_req_o,
  input  logic                   mem_gnt_i,
  input  logic                   mem_rvalid_i,
  input  logic                   mem_err_i,
  input  logic [38:0]            mem_rdata_i,

  output bus_req_t [Devices-1:0] device_o,
  input  bus_rsp_t [Devices-1:0] device_i
);

  logic [Devices-1:0] target, owner_q;  // one-hot, or zero for memory
  logic [1:0]         pending_q, pending;
  logic               req, device_gnt, device_err;
  logic [Devices-1:0] device_rvalid;
  logic [31:0]        device_rdata;
  logic [38:0]        device_encoded;

  assign pending   = pending_q - 2'(core_rvalid_o);
  assign req       = core_i.req & (pending == '0 || target == owner_q);
  assign mem_req_o = req & ~|target;

  for (genvar i = 0; i < Devices; i++) begin : g_device
    localparam logic [31:0] Offset = Size[i] - 1;

    assign target[i]        = (core_i.addr & ~Offset) == Base[i];
    assign device_rvalid[i] = device_i[i].rvalid;

    always_comb begin
      device_o[i] = '0;
      if (req && target[i]) begin
        device_o[i]      = core_i;
        device_o[i].addr = core_i.addr & Offset;
      end
    end
  end

  always_comb begin
    device_gnt = 1'b0;
    for (int i = 0; i < Devices; i++) device_gnt |= target[i] & device_i[i].gnt;
  end

  always_comb begin
    device_err   = 1'b0;
    device_rdata = '0;
    for (int i = 0; i < Devices; i++) begin
      device_err   |= device_rvalid[i] & device_i[i].err;
      device_rdata |= device_rvalid[i] ? device_i[i].rdata : '0;
    end
  end

  assign core_gnt_o    = req & (|target ? device_gnt : mem_gnt_i);
  assign core_rvalid_o = |device_rvalid | mem_rvalid_i;
  assign core_err_o    = |device_rvalid ? device_err : mem_err_i;
  assign core_rdata_o  = |device_rvalid ? device_encoded : mem_rdata_i;

  if (Ecc) begin : g_ecc
    prim_secded_inv_39_32_enc u_encode (
      .data_i(device_rdata),
      .data_o(device_encoded)
    );
  end else begin : g_no_ecc
    assign device_encoded = {mem_rdata_i[38:32], device_rdata};
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_q <= '0;
      owner_q   <= '0;
    end else begin
      pending_q <= pending + 2'(core_gnt_o);
      if (core_gnt_o) owner_q <= target;
    end
  end

endmodule

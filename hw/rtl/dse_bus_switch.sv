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
  output bus_rsp_t               core_o,
  output logic [6:0]             core_intg_o,

  output logic                   mem_req_o,
  input  bus_rsp_t               mem_i,
  input  logic [6:0]             mem_intg_i,

  output bus_req_t [Devices-1:0] device_o,
  input  bus_rsp_t [Devices-1:0] device_i
);

  logic [Devices-1:0] target, owner_q;  // one-hot, or zero for memory
  logic [1:0]         pending_q, pending;
  logic               req, device_gnt, device_err;
  logic [Devices-1:0] device_rvalid;
  logic [31:0]        device_rdata;

  assign pending   = pending_q - 2'(core_o.rvalid);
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

  assign core_o.gnt    = req & (|target ? device_gnt : mem_i.gnt);
  assign core_o.rvalid = |device_rvalid | mem_i.rvalid;
  assign core_o.err    = |device_rvalid ? device_err : mem_i.err;
  assign core_o.rdata  = |device_rvalid ? device_rdata : mem_i.rdata;

  if (Ecc) begin : g_ecc
    logic [31:0] unused_data;
    logic [6:0]  intg;

    prim_secded_inv_39_32_enc u_encode (
      .data_i(device_rdata),
      .data_o({intg, unused_data})
    );

    assign core_intg_o = |device_rvalid ? intg : mem_intg_i;
  end else begin : g_no_ecc
    assign core_intg_o = mem_intg_i;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_q <= '0;
      owner_q   <= '0;
    end else begin
      pending_q <= pending + 2'(core_o.gnt);
      if (core_o.gnt) owner_q <= target;
    end
  end

endmodule

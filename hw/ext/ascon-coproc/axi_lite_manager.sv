// Turns Ibex's data bus into an AXI4-Lite manager that suits any subordinate.
//
// Ibex holds a request until it is granted, so the bridge stores no address and no data: it grants
// once every channel of the request has had its handshake. AXI does not order reads against
// writes and Ibex needs its answers in order, so one transaction is under way at a time.
module axi_lite_manager import dse_ext_pkg::*; import axi_lite_pkg::*; (
  input  logic     clk_i,
  input  logic     rst_ni,

  input  bus_req_t bus_i,
  output bus_rsp_t bus_o,

  output axi_req_t axi_o,
  input  axi_rsp_t axi_i
);

  localparam logic [2:0] PrivilegedData = 3'b001;

  logic pending_q;  // granted, and not yet answered
  logic writing_q;  // a write began in an earlier cycle, and is not yet granted
  logic address_sent_q, data_sent_q, address_sent, data_sent;
  logic write, write_gnt;

  assign write = bus_i.req & bus_i.we & ~pending_q;

  // Ibex's request settles late in the cycle. Offering the data a cycle after the address keeps
  // it away from the subordinate's write enables.
  assign axi_o = '{
    awvalid: write & ~address_sent_q,
    awaddr:  bus_i.addr,
    awprot:  PrivilegedData,
    wvalid:  writing_q & ~data_sent_q,
    wdata:   bus_i.wdata,
    wstrb:   bus_i.be,
    bready:  1'b1,
    arvalid: bus_i.req & ~bus_i.we & ~pending_q,
    araddr:  bus_i.addr,
    arprot:  PrivilegedData,
    rready:  1'b1
  };

  assign address_sent = address_sent_q | axi_o.awvalid & axi_i.awready;
  assign data_sent    = data_sent_q | axi_o.wvalid & axi_i.wready;
  assign write_gnt    = address_sent & data_sent;

  assign bus_o = '{
    gnt:    write_gnt | axi_o.arvalid & axi_i.arready,
    rvalid: axi_i.bvalid | axi_i.rvalid,
    err:    (axi_i.bvalid ? axi_i.bresp : axi_i.rresp) != RespOkay,
    rdata:  axi_i.rdata
  };

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_q      <= 1'b0;
      writing_q      <= 1'b0;
      address_sent_q <= 1'b0;
      data_sent_q    <= 1'b0;
    end else begin
      pending_q      <= bus_o.gnt | pending_q & ~bus_o.rvalid;
      writing_q      <= write & ~write_gnt;
      address_sent_q <= address_sent & ~write_gnt;
      data_sent_q    <= data_sent & ~write_gnt;
    end
  end

endmodule

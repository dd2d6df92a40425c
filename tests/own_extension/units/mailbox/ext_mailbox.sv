// One byte with no reset.
module ext_mailbox import dse_ext_pkg::*; (
  input  logic     clk_i,
  input  logic     rst_ni,
  input  bus_req_t bus_i,
  output bus_rsp_t bus_o,
  output logic     irq_o
);
  logic [7:0] letter_q;
  logic       answer_q;
  always_ff @(posedge clk_i) begin
    answer_q <= bus_i.req;
    if (bus_i.req && bus_i.we) letter_q <= bus_i.wdata[7:0];
  end
  assign bus_o = '{gnt: 1'b1, rvalid: answer_q, err: 1'b0, rdata: 32'(letter_q)};
  assign irq_o = 1'b0;
endmodule

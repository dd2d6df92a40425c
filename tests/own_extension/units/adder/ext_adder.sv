// Adds each write to a total, which any read gives. Its synchronous reset comes four cycles late.
module ext_adder import dse_ext_pkg::*; (
  input  logic     clk_i,
  input  logic     rst_ni,
  input  bus_req_t bus_i,
  output bus_rsp_t bus_o,
  output logic     irq_o
);
  logic [3:0] reset_q;
  logic [7:0] total_q;
  logic       answer_q;
  always_ff @(posedge clk_i) begin
    reset_q  <= {reset_q[2:0], ~rst_ni};
    answer_q <= bus_i.req;
    if (reset_q[3]) total_q <= 8'hb0;
    else if (bus_i.req && bus_i.we) total_q <= total_q + bus_i.wdata[7:0];
  end
  assign bus_o = '{gnt: 1'b1, rvalid: answer_q, err: 1'b0, rdata: 32'(total_q)};
  assign irq_o = 1'b0;
endmodule

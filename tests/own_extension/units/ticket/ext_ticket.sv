// Nothing ever clears next_q. kept_q has no reset either, but each `keep` writes it.
module ext_ticket import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);
  assign decode_o = {(instr_i & 32'hfc00707f) == 32'h0000205b, 3'b111};

  logic [7:0] next_q;
  logic [7:0] kept_q;
  always_ff @(posedge clk_i) begin
    if (req_i.valid && instr_i[25]) kept_q <= req_i.rs1[7:0];
    else if (req_i.valid) next_q <= next_q + 1'b1;
  end
  assign rsp_o = {1'b1, 24'd0, instr_i[25] ? kept_q : next_q};
endmodule

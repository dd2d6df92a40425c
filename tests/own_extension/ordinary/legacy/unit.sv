`include "settings.svh"
`include "include/settings.svh"
module unit import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);
  assign decode_o = {(instr_i & 32'hf000707f) == 32'h0000005b, 3'b111};
  wire [2:0] part = instr_i[27:25];
  wire [31:0] a = req_i.rs1, b = req_i.rs2;
  logic [7:0][31:0] answers;
  logic waited_q;
  always_ff @(posedge clk_i) waited_q <= rst_ni && req_i.valid && !waited_q;
  assign rsp_o = '{ready: waited_q, result: answers[part]};

  total #7 u_total (clk_i, rst_ni, req_i.valid && waited_q && part == 0, a, answers[0]);
  hints u_hints (a[1:0], b[1:0], answers[1][1:0], answers[1][3:2]);
  assign answers[1][31:4] = '0;
  pick u_pick (.word(a), .\final (b[0]), .out(answers[2]),);
  mirrors u_mirrors (a[7:0], b[7:0], answers[3][7:0], answers[3][15:8], answers[3][19:16], answers[3][21:20]);
  assign answers[3][31:22] = '0;
  aes_sbox aes_sbox (a, answers[4]);
  defparam aes_sbox.BY = `TURN_BY;
  \made.top u_made (.\a[0] (a[3:0]), .b(b[3:0]), .y(answers[5][3:0]));
  assign answers[5][31:4] = '0;
  computed u_computed (a[3:0], answers[6][3:0]);
  clocked u_clocked (clk_i, b[1:0], answers[6][7:4]);
  loaded #("data/squares.hex") u_squares (a[2:0], answers[6][15:8]);
  loaded #("cubes.hex") u_cubes (a[2:0], answers[6][23:16]);
  assign answers[6][31:24] = '0;
`ifdef VERILATOR
  assign answers[7] = '0;
`else
  assign answers[7] = swapped(a) + STEP;
`endif
  assert property (@(posedge clk_i) req_i.valid |-> ##[0:1] rsp_o.ready);
endmodule : unit

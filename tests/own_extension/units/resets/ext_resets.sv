// Each register is reset in another way. The instruction gives one of them, and puts rs1 in its place.
module ext_resets import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);
  assign decode_o = {(instr_i & 32'hf000707f) == 32'h0000005b, 3'b111};

  logic [7:0] write;
  assign write = 8'(req_i.valid) << instr_i[27:25];

  logic [2:0]  late_nq;
  logic [1:0]  released_q;
  logic [39:0] flushed_q;
  logic [3:0]  stretch_q;
  logic        reset, gated_clk, opened_clk;

  assign reset = ~rst_ni;
  always_ff @(posedge clk_i) begin
    late_nq   <= {late_nq[1:0], rst_ni};
    flushed_q <= {flushed_q[38:0], reset};
    stretch_q <= reset ? 4'hf : stretch_q - 4'(stretch_q != 0);
  end
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) released_q <= '0;
    else released_q <= {released_q[0], 1'b1};
  end
  prim_clock_gating u_gate (.clk_i, .en_i(write[5]), .test_en_i(1'b0), .clk_o(gated_clk));
  prim_clock_gating u_opened (.clk_i, .en_i(write[6] | reset), .test_en_i(1'b0), .clk_o(opened_clk));

  logic [7:0] low_q, high_q, late_q, slow_q, stretched_q, gated_q, opened_q;
  logic [7:0] table_q [4];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) low_q <= 8'ha0;
    else if (write[0]) low_q <= req_i.rs1[7:0];
    if (write[1]) high_q <= req_i.rs1[7:0];
    if (reset) high_q <= 8'ha1;
    if (!late_nq[2]) late_q <= 8'ha2;
    else if (write[2]) late_q <= req_i.rs1[7:0];
    if (&flushed_q) slow_q <= 8'ha3;
    else if (write[3]) slow_q <= req_i.rs1[7:0];
    if (stretch_q == 1) stretched_q <= 8'ha4;
    else if (write[4]) stretched_q <= req_i.rs1[7:0];
    if (reset) for (int i = 0; i < 4; i++) table_q[i] <= 8'ha7;
    else if (write[7]) table_q[req_i.rs2[1:0]] <= req_i.rs1[7:0];
  end
  always_ff @(posedge gated_clk or negedge released_q[1]) begin
    if (!released_q[1]) gated_q <= 8'ha5;
    else gated_q <= req_i.rs1[7:0];
  end
  always_ff @(posedge opened_clk) opened_q <= reset ? 8'ha6 : req_i.rs1[7:0];

  logic [7:0][7:0] all;
  assign all = {table_q[req_i.rs2[1:0]], opened_q, gated_q, stretched_q, slow_q, late_q, high_q, low_q};
  assign rsp_o = {1'b1, 24'd0, all[instr_i[27:25]]};
endmodule

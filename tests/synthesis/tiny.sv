// Just enough for synthesis to get wrong: two blocks, enables, a wide reset and a clock gate.
module tiny (
`ifdef CHECKED
  output logic        alert_o,
`endif
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        run_i,
  input  logic        load_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] sum_o,
  output logic [31:0] mix_o,
  output logic [31:0] copy_o,
  output logic        zero_o
);
  logic clk;

`ifdef GATED
  prim_clock_gating u_gate (.clk_i, .en_i(run_i), .test_en_i(1'b0), .clk_o(clk));
`else
  assign clk = clk_i;
`endif
`ifdef FOREIGN
  foreign u_foreign (.out_o(zero_o));
`else
  assign zero_o = 1'b0;
`endif

  adder u_adder (.clk_i(clk), .rst_ni, .load_i, .a_i(mix_o), .sum_o);
  mixer u_mixer (.a_i, .b_i, .mix_o);
  assign copy_o = sum_o;

`ifdef CHECKED
  // Only a fault can raise it.
  logic [31:0] copy;
  prim_buf #(.Width(32)) u_copy (.in_i(a_i), .out_o(copy));
  assign alert_o = copy != a_i;
`endif
endmodule

module adder (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        load_i,
  input  logic [31:0] a_i,
  output logic [31:0] sum_o
);
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)     sum_o <= 32'h5;
    else if (load_i) sum_o <= sum_o + a_i;
  end
endmodule

module mixer (
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] mix_o
);
  assign mix_o = ~(a_i & b_i);
endmodule

(* blackbox *)
module foreign (output logic out_o);
endmodule

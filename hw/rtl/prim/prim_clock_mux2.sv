// Ibex uses this only to pick the lockstep core's reset.
module prim_clock_mux2 #(
  /* verilator lint_off UNUSEDPARAM */
  parameter bit NoFpgaBufG = 1'b0
  /* verilator lint_on UNUSEDPARAM */
) (
  input  logic clk0_i,
  input  logic clk1_i,
  input  logic sel_i,
  output logic clk_o
);

  assign clk_o = sel_i ? clk1_i : clk0_i;

endmodule

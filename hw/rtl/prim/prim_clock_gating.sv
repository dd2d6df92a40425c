// A glitch-free clock gate. Synthesis puts the library's own cell in its place where there is one.
module prim_clock_gating (
  input  logic clk_i,
  input  logic en_i,
  input  logic test_en_i,
  output logic clk_o
);

  logic open;

  always_latch begin
    if (!clk_i) open = en_i | test_en_i;
  end

  assign clk_o = clk_i & open;

endmodule

// An FPGA gates a clock in one of its global buffers, not in the fabric.
module prim_clock_gating (
  input  clk_i,
  input  en_i,
  input  test_en_i,
  output clk_o
);
  BUFGCE _TECHMAP_REPLACE_ (.I(clk_i), .CE(en_i | test_en_i), .O(clk_o));
endmodule

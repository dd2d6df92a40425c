// Verilog-2001, as published cores write it.
// synopsys translate_off
`include "nowhere.v"
// synopsys translate_on
`include "timescale.v"

module total (clk, rst_n, add, a, sum);
  parameter START = 0;
  input clk, rst_n, add;
  input [31:0] a;
  output [31:0] sum;
  reg [31:0] sum = START;
  wire [31:0] #1 next = sum + a;
  always @(posedge clk or negedge rst_n)
    if (!rst_n) sum <= #1 START;
    else if (add) begin
      sum <= `TCQ next;
      $display("sum %x", next);
      if (next === 32'bx) $error("unknown at %t", $time);
    end
endmodule

module hints (input [1:0] n, input [1:0] both, output reg [1:0] code, output reg [1:0] first);
  always @(n)
    case (n)  // synopsys full_case parallel_case
      0: code = 0;
      1: code = 1;
      2: code = 3;
      3: code = 2;
    endcase
  // This hint is untrue, and so is the list of signals.
  always @(n)
    (* parallel_case *)
    case (1'b1)
      both[0]: first = 1;
      both[1]: first = 2;
      default: first = 0;
    endcase
endmodule

module pick (input [31:0] word, input final, output [31:0] out, output carry);
  wire [7:0] byte = final ? word[31:24] : word[7:0];
  reg [7:0] config;  // nothing drives it
  wire [7:0] process = byte | config;
  and #(1, 2) (carry, word[0], final);
  assign #2 out = {24'd0, process};
endmodule

// One static function and one loop counter, each in two blocks.
module mirrors (input [7:0] a, b, output reg [7:0] x, y, output reg [3:0] low, output reg [1:0] high);
  integer i;
  function [7:0] next(input [7:0] value);
    next = value + 8'd1;
  endfunction
  always @* x = next(a);
  always @* y = next(b);
  always @* for (i = 0; i < 4; i = i + 1) low[i] = a[3 - i];
  always @* for (i = 0; i < 2; i = i + 1) high[i] = b[1 - i];
endmodule

module aes_sbox (input [31:0] a, output [31:0] y);
  parameter TRACE = 0;
  parameter BY = 1;
  generate
    if (TRACE) blinker u_blinker ();
    else assign y = ~((a << BY) | (a >> (32 - BY)));
  endgenerate
endmodule

module blinker (inout clk, output reg led);
  initial forever #5 led = $random;
  no_such_module u_missing ();
endmodule

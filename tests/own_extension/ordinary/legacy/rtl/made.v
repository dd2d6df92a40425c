// As generators write it.
(* top = 1, src = "elsewhere.py:1" *)
module \made.top (clk, \a[0] , b, y);
  input clk;
  input [3:0] \a[0] , b;
  output reg [3:0] y = 4'h0;
  reg [3:0] \$1 = 4'h0, early$next = 4'h3;
  wire [3:0] \$system ;
  assign \$system = \a[0]  ^ b;
  always @(*) begin
    y <= 4'd0;
    if (\$1 [0]) y <= \$1 + early$next;
    \$1 <= \$system ;
    early$next <= 4'd2;
  end
endmodule

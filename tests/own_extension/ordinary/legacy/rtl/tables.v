module computed (input [3:0] x, output [3:0] y);
  reg [3:0] box [15:0];
  integer i;
  initial begin
    i = 0;
    while (i < 15) repeat (3) begin
      box[i] <= 7 * i + 3;
      i = i + 1;
    end
    box[15] = 12;
  end
  assign y = box[x];
endmodule

module loaded #(parameter FILE = "") (input [2:0] n, output [7:0] word);
  reg [7:0] rom [7:0];
  initial if (FILE != "") $readmemh(FILE, rom);
  assign word = rom[n];
endmodule

module clocked (input clk, input [1:0] n, output reg [3:0] word);
  reg [3:0] rom [4:7];
  initial begin
    word = 0;
    $readmemb("bits.txt", rom, 7, 4);
  end
  always @(posedge clk) word <= rom[{1'b1, n}];
endmodule

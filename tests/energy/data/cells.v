// Models of the cells of toy.lib, written without it, so that Verilator and Icarus are independent judges.
module NAND2 (input A, B, output Y); assign Y = ~(A & B); endmodule
module BUF (input A, output Y); assign Y = A; endmodule
module INV (input A, output Y); assign Y = ~A; endmodule
module AND2 (input A, B, output Y); assign Y = A & B; endmodule
module XOR3 (input A, B, C, output Y); assign Y = A ^ B ^ C; endmodule
module MUX2 (input A, B, S, output Y); assign Y = S ? B : A; endmodule
module OAI21 (input A, B, C, output Y); assign Y = ~((A | B) & C); endmodule
module AOI222 (input A, B, C, D, E, F, output Y); assign Y = ~(A & B | C & D | E & F); endmodule
module OR5 (input A, B, C, D, E, output Y); assign Y = |{A, B, C, D, E}; endmodule
module TIEHI (output Y); assign Y = 1; endmodule

module DFFR (input CK, D, RN, output reg Q, output QN);
  initial Q = 0;
  always @(posedge CK or negedge RN) Q <= RN ? D : 0;
  assign QN = ~Q;
endmodule

module DFFSR (input CK, D, E, RN, SN, output reg Q);
  initial Q = 0;
  wire set = ~SN & RN;
  always @(posedge CK or negedge RN or posedge set)
    if (!RN) Q <= 0;
    else if (set) Q <= 1;
    else if (E) Q <= D;
endmodule

module DFFNR (input CKN, D, RN, output reg Q);
  initial Q = 0;
  always @(negedge CKN or negedge RN) Q <= RN ? D : 0;
endmodule

// Non-blocking, so that flip-flops on the edge that opens it see the old value, as in silicon.
// The first reset stands for power-up, when it may be open with no edge to say so.
module LATCH (input G, D, output reg Q);
  initial Q = 0;
  always @(posedge G or posedge D or negedge D or negedge top.rst_n) if (G) Q <= D;
endmodule

module GATE (input CK, E, output GCK);
  reg enabled = 0;
  always_latch if (!CK) enabled = E;
  assign GCK = CK & enabled;
endmodule

// Zbkc for RV32: carry-less multiplication, in a time that does not depend on the operands.
//
// The datapath makes only the low half of a product. Reversing the bits of both factors reverses the 63
// bits of their product, so the same datapath then gives bits 62 to 31, in reverse.
//
// Each cycle takes one digit of rs2, highest first, and adds rs1 times that digit to the sum so far,
// which moves up by a digit.
module ext_zbkc import dse_ext_pkg::*; #(
  parameter int unsigned Cycles = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  localparam int unsigned DigitBits = 32 / Cycles;

  logic accept;

  always_comb begin
    unique casez (instr_i)
      //  funct7  rs2   rs1   f3  rd    opcode
      32'b0000101_?????_?????_001_?????_0110011,                 // clmul
      32'b0000101_?????_?????_011_?????_0110011: accept = 1'b1;  // clmulh
      default:                                   accept = 1'b0;
    endcase
  end

  assign decode_o = '{accept: accept, reads_rs1: 1'b1, reads_rs2: 1'b1, writes_rd: 1'b1};

  function automatic logic [31:0] reversed(logic [31:0] word);
    for (int i = 0; i < 32; i++) reversed[i] = word[31-i];
  endfunction

  logic                 high;
  logic [31:0]          a, b, earlier, sum;
  logic [DigitBits-1:0] digit;

  assign high = instr_i[13];
  assign a    = high ? reversed(req_i.rs1) : req_i.rs1;
  assign b    = high ? reversed(req_i.rs2) : req_i.rs2;

  // Bit n of the product pairs bit i of the digit with bit n - i of a.
  for (genvar n = 0; n < 32; n++) begin : g_bit
    assign sum[n] = earlier[n] ^ (^(digit & DigitBits'(reversed(a) >> 31 - n)));
  end

  assign rsp_o.result = high ? reversed(sum) >> 1 : sum;

  if (Cycles == 1) begin : g_at_once
    logic unused;
    assign unused      = ^{clk_i, rst_ni, req_i.valid};
    assign digit       = b;
    assign earlier     = '0;
    assign rsp_o.ready = 1'b1;
  end else begin : g_by_digits
    logic [$clog2(Cycles)-1:0] left_q;
    logic [31-DigitBits:0]     sum_q;

    // The last cycle leaves both as reset does.
    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) begin
        left_q <= '1;
        sum_q  <= '0;
      end else if (req_i.valid) begin
        left_q <= left_q - 1'b1;
        sum_q  <= rsp_o.ready ? '0 : sum[31-DigitBits:0];
      end
    end

    assign digit       = b[DigitBits*left_q+:DigitBits];
    assign earlier     = {sum_q, DigitBits'(0)};
    assign rsp_o.ready = left_q == '0;
  end

endmodule

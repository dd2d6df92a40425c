// Zkne and Zknd for RV32, in one cycle. Each instruction takes byte bs of rs2 through the S-box,
// and perhaps its share of a MixColumns, and XORs that into the column rs1.
module ext_aes32 import dse_ext_pkg::*; #(
  parameter bit Encrypt = 1'b0,
  parameter bit Decrypt = 1'b0
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  logic accept;

  always_comb begin
    unique casez (instr_i)
      //  bs funct5 rs2  rs1   f3  rd    opcode
      32'b??_10001_?????_?????_000_?????_0110011,                    // aes32esi
      32'b??_10011_?????_?????_000_?????_0110011: accept = Encrypt;  // aes32esmi
      32'b??_10101_?????_?????_000_?????_0110011,                    // aes32dsi
      32'b??_10111_?????_?????_000_?????_0110011: accept = Decrypt;  // aes32dsmi
      default:                                    accept = 1'b0;
    endcase
  end

  assign decode_o = '{accept: accept, reads_rs1: 1'b1, reads_rs2: 1'b1, writes_rd: 1'b1};

  logic [1:0] bs;
  logic       inverse, mix;

  assign bs      = instr_i[31:30];
  assign inverse = Decrypt & (~Encrypt | instr_i[27]);
  assign mix     = instr_i[26];

  logic [7:0] s;

  aes_sbox u_sbox (
    .inverse_i(inverse),
    .byte_i   (req_i.rs2[8*bs+:8]),
    .byte_o   (s)
  );

  function automatic logic [7:0] times2(logic [7:0] x);
    return {x[6:0], 1'b0} ^ (x[7] ? 8'h1b : 8'h00);
  endfunction

  // From the top byte down, a column is s times {3, 1, 1, 2}, or for the inverse {b, d, 9, e},
  // which is the former plus {8, c, 8, c}. Without mixing it is {0, 0, 0, 1}.
  logic [7:0]  m1, m2, m4, m8;
  logic [31:0] column, by_one, by_bs;

  assign m1     = mix ? s : '0;
  assign m2     = times2(m1);
  assign m4     = inverse ? times2(m2) : '0;
  assign m8     = times2(m4);
  assign column = {m1 ^ m2, m1, m1, mix ? m2 : s} ^ {2{m8, m8 ^ m4}};

  assign by_one = bs[0] ? {column[23:0], column[31:24]} : column;
  assign by_bs  = bs[1] ? {by_one[15:0], by_one[31:16]} : by_one;

  assign rsp_o = '{ready: 1'b1, result: req_i.rs1 ^ by_bs};

  logic unused;
  assign unused = ^{clk_i, rst_ni, req_i.valid};

endmodule

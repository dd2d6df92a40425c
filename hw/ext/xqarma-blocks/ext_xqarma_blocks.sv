// QARMA-64's layers, half a block at a time. Each can be left out, and is then illegal.
module ext_xqarma_blocks import dse_ext_pkg::*; import qarma_pkg::*; #(
  parameter bit Sbox           = 1'b1,
  parameter bit Tweak          = 1'b1,
  parameter bit Shuffle        = 1'b1,
  parameter bit InverseShuffle = 1'b1,
  parameter bit MixColumns     = 1'b1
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
      //  funct7  rs2   rs1   f3  rd    opcode
      32'b0000000_00000_?????_000_?????_0101011: accept = Sbox;
      32'b0000001_?????_?????_000_?????_0101011: accept = MixColumns;
      32'b000001?_?????_?????_000_?????_0101011: accept = Tweak;
      32'b000010?_?????_?????_000_?????_0101011: accept = Shuffle;
      32'b000011?_?????_?????_000_?????_0101011: accept = InverseShuffle;
      default:                                   accept = 1'b0;
    endcase
  end

  assign decode_o = '{accept: accept, reads_rs1: 1'b1, reads_rs2: 1'b1, writes_rd: 1'b1};

  // The operands are zero when idle, and zero is a fixed point of every layer but the S-box.
  block_t x, moved;
  logic [31:0] result;

  assign x = {req_i.rs2, req_i.rs1};

  always_comb begin
    moved = '0;
    if (Tweak && instr_i[27:26] == 2'b01) moved = next_tweak(x);
    if (Shuffle && instr_i[27:26] == 2'b10) moved = permute(x, Tau);
    if (InverseShuffle && instr_i[27:26] == 2'b11) moved = permute(x, TauInverse);

    result = instr_i[25] ? moved[63:32] : moved[31:0];
    if (MixColumns && instr_i[27:25] == 3'b001) result = mix_word(req_i.rs1, req_i.rs2);
    if (Sbox && accept && instr_i[27:25] == 3'b000) result = substitute_word(req_i.rs1);
  end

  assign rsp_o = '{ready: 1'b1, result: result};

  logic unused;
  assign unused = ^{clk_i, rst_ni, req_i.valid};

endmodule

// Zbkx for RV32, in one cycle. rs1 is a table of eight nibbles or four bytes, and each nibble or byte of
// rs2 picks an entry. An index past the table gives 0.
module ext_zbkx import dse_ext_pkg::*; (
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
      32'b0010100_?????_?????_010_?????_0110011,                 // xperm4
      32'b0010100_?????_?????_100_?????_0110011: accept = 1'b1;  // xperm8
      default:                                   accept = 1'b0;
    endcase
  end

  assign decode_o = '{accept: accept, reads_rs1: 1'b1, reads_rs2: 1'b1, writes_rd: 1'b1};

  logic bytes;
  assign bytes = instr_i[14];

  // One crossbar of nibbles serves both: byte i of the table is nibbles 2i and 2i + 1.
  logic [7:0][3:0] entries, picked;
  assign entries = req_i.rs1;

  for (genvar n = 0; n < 8; n++) begin : g_nibble
    logic [7:0] byte_index;
    logic [3:0] index;

    assign byte_index = req_i.rs2[8*(n/2)+:8];
    assign index      = bytes ? {|byte_index[7:2], byte_index[1:0], 1'(n)} : req_i.rs2[4*n+:4];
    assign picked[n]  = index[3] ? '0 : entries[index[2:0]];
  end

  assign rsp_o = '{ready: 1'b1, result: picked};

  logic unused;
  assign unused = ^{clk_i, rst_ni, req_i.valid};

endmodule

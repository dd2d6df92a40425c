// Half of one lane of Ascon's linear layer, x ^ (x >>> a) ^ (x >>> b), for x = {rs2, rs1}.
//
// Rotation commutes with swapping the halves of x, which is itself a rotation by 32. So the high
// half of the result is the low half of the result for {rs1, rs2}, and one datapath serves both.
module ext_xascon import dse_ext_pkg::*; (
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
      //  hi lane  rs2   rs1   f3  rd    opcode
      32'b0?_000??_?????_?????_111_?????_0101011,
      32'b0?_00100_?????_?????_111_?????_0101011: accept = 1'b1;
      default:                                    accept = 1'b0;
    endcase
  end

  assign decode_o = '{accept: accept, reads_rs1: 1'b1, reads_rs2: 1'b1, writes_rd: 1'b1};

  logic [63:0] x;
  logic [31:0] first, second;

  assign x = instr_i[30] ? {req_i.rs1, req_i.rs2} : {req_i.rs2, req_i.rs1};

  function automatic logic [31:0] low_of_ror(logic [63:0] lane, int unsigned n);
    return 32'({lane, lane} >> n);
  endfunction

  always_comb begin
    unique casez (instr_i[27:25])
      3'b000:  {first, second} = {low_of_ror(x, 19), low_of_ror(x, 28)};
      3'b001:  {first, second} = {low_of_ror(x, 61), low_of_ror(x, 39)};
      3'b010:  {first, second} = {low_of_ror(x, 1),  low_of_ror(x, 6)};
      3'b011:  {first, second} = {low_of_ror(x, 10), low_of_ror(x, 17)};
      default: {first, second} = {low_of_ror(x, 7),  low_of_ror(x, 41)};
    endcase
  end

  assign rsp_o = '{ready: 1'b1, result: x[31:0] ^ first ^ second};

  logic unused;
  assign unused = ^{clk_i, rst_ni, req_i.valid};

endmodule

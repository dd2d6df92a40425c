// Zknh for RV32, in one cycle: the four sigma functions of SHA-256, and those of SHA-512 a half at a time.
module ext_zknh import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  logic sha256, sha512;

  always_comb begin
    {sha256, sha512} = '0;
    unique casez (instr_i)
      //  funct7  rs2   rs1   f3  rd    opcode
      32'b0001000_000??_?????_001_?????_0010011: sha256 = 1'b1;  // sum0, sum1, sig0, sig1
      32'b010100?_?????_?????_000_?????_0110011,                 // sum0r, sum1r
      32'b0101?1?_?????_?????_000_?????_0110011: sha512 = 1'b1;  // sig0l, sig1l, sig0h, sig1h
      default: ;
    endcase
  end

  assign decode_o = '{accept: sha256 | sha512, reads_rs1: 1'b1, reads_rs2: instr_i[5], writes_rd: 1'b1};

  // Once the instruction is known to be one of ours, single bits tell which.
  logic wide, sig, one, high;

  assign wide = instr_i[5];
  assign sig  = wide ? instr_i[26] : instr_i[21];
  assign one  = wide ? instr_i[25] : instr_i[20];
  assign high = instr_i[27];

  // rs1 is the half of a 64-bit word that is wanted, and rs2 the other. A right shift brings bits of
  // the other half into the low half alone.
  logic [31:0] a, b, shifted_in;

  assign a          = req_i.rs1;
  assign b          = req_i.rs2;
  assign shifted_in = high ? '0 : b;

  // `word` moved right by n places, with the low bits of `above` coming in.
  function automatic logic [31:0] funnel(logic [31:0] above, logic [31:0] word, int n);
    return 32'({above, word} >> n);
  endfunction

  // Every function is the XOR of three terms. Choosing the terms first lets all share the XORs.
  logic [31:0] x, y, z;

  always_comb begin
    unique case ({wide, sig, one})
      3'b000:  {x, y, z} = {funnel(a, a, 2), funnel(a, a, 13), funnel(a, a, 22)};
      3'b001:  {x, y, z} = {funnel(a, a, 6), funnel(a, a, 11), funnel(a, a, 25)};
      3'b010:  {x, y, z} = {funnel(a, a, 7), funnel(a, a, 18), a >> 3};
      3'b011:  {x, y, z} = {funnel(a, a, 17), funnel(a, a, 19), a >> 10};
      3'b100:  {x, y, z} = {funnel(a, b, 2), funnel(a, b, 7), funnel(b, a, 28)};
      3'b101:  {x, y, z} = {funnel(b, a, 14), funnel(b, a, 18), funnel(a, b, 9)};
      3'b110:  {x, y, z} = {funnel(shifted_in, a, 7), funnel(b, a, 8), funnel(b, a, 1)};
      default: {x, y, z} = {funnel(shifted_in, a, 6), funnel(b, a, 19), funnel(a, b, 29)};
    endcase
  end

  assign rsp_o = '{ready: 1'b1, result: x ^ y ^ z};

  logic unused;
  assign unused = ^{clk_i, rst_ni, req_i.valid};

endmodule

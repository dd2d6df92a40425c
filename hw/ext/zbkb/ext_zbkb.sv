// Zbkb for RV32: the twelve bit-manipulation instructions for cryptography, and no more of Zbb.
module ext_zbkb import dse_ext_pkg::*; #(
  // Two gives rotates the timing of Ibex's own RV32B. The datapath is the same.
  parameter int unsigned RotateCycles = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  typedef enum logic [3:0] {
    None, Ror, Rol, Rori, Andn, Orn, Xnor, Pack, Packh, Rev8, Brev8, Zip, Unzip
  } op_e;

  op_e op;

  always_comb begin
    unique casez (instr_i)
      //  funct7  rs2   rs1   f3  rd    opcode
      32'b0110000_?????_?????_101_?????_0110011: op = Ror;
      32'b0110000_?????_?????_001_?????_0110011: op = Rol;
      32'b0110000_?????_?????_101_?????_0010011: op = Rori;
      32'b0100000_?????_?????_111_?????_0110011: op = Andn;
      32'b0100000_?????_?????_110_?????_0110011: op = Orn;
      32'b0100000_?????_?????_100_?????_0110011: op = Xnor;
      32'b0000100_?????_?????_100_?????_0110011: op = Pack;
      32'b0000100_?????_?????_111_?????_0110011: op = Packh;
      32'b0110100_11000_?????_101_?????_0010011: op = Rev8;
      32'b0110100_00111_?????_101_?????_0010011: op = Brev8;
      32'b0000100_01111_?????_001_?????_0010011: op = Zip;
      32'b0000100_01111_?????_101_?????_0010011: op = Unzip;
      default:                                   op = None;
    endcase
  end

  // Bit 5 tells the register forms from the immediate ones.
  assign decode_o = '{accept: op != None, reads_rs1: 1'b1, reads_rs2: instr_i[5], writes_rd: 1'b1};

  logic [31:0] a, b;
  assign a = req_i.rs1;
  assign b = req_i.rs2;

  // One right rotator serves all three: left by n is right by -n.
  logic        rotate;
  logic [4:0]  amount;
  logic [31:0] rotated;

  assign rotate = op inside {Ror, Rol, Rori};
  assign amount = op == Rori ? instr_i[24:20] : op == Rol ? -b[4:0] : b[4:0];

  always_comb begin
    rotated = a;
    for (int i = 0; i < 5; i++) begin
      if (amount[i]) rotated = (rotated >> 2 ** i) | (rotated << (32 - 2 ** i));
    end
  end

  logic [31:0] bits_reversed, zipped, unzipped;

  always_comb begin
    for (int i = 0; i < 32; i++) bits_reversed[i] = a[i^7];
    for (int i = 0; i < 16; i++) begin
      zipped[2*i+:2]                = {a[i+16], a[i]};
      {unzipped[i+16], unzipped[i]} = a[2*i+:2];
    end
  end

  always_comb begin
    unique case (op)
      Ror, Rol, Rori: rsp_o.result = rotated;
      Andn:           rsp_o.result = a & ~b;
      Orn:            rsp_o.result = a | ~b;
      Xnor:           rsp_o.result = a ^ ~b;
      Pack:           rsp_o.result = {b[15:0], a[15:0]};
      Packh:          rsp_o.result = {16'b0, b[7:0], a[7:0]};
      Rev8:           rsp_o.result = {a[7:0], a[15:8], a[23:16], a[31:24]};
      Brev8:          rsp_o.result = bits_reversed;
      Zip:            rsp_o.result = zipped;
      Unzip:          rsp_o.result = unzipped;
      default:        rsp_o.result = '0;
    endcase
  end

  if (RotateCycles == 2) begin : g_slow_rotate
    logic waited_q;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) waited_q <= 1'b0;
      else         waited_q <= req_i.valid & ~rsp_o.ready;
    end

    assign rsp_o.ready = ~rotate | waited_q;
  end else begin : g_fast_rotate
    logic unused;
    assign unused      = ^{clk_i, rst_ni, req_i.valid, rotate};
    assign rsp_o.ready = 1'b1;
  end

endmodule

// Arithmetic modulo 3329 (ML-KEM) and 8380417 (ML-DSA), in a time that does not depend on the operands.
//
// A butterfly has three inputs and two outputs, and an instruction has two and one. So lattice.mul leaves
// its product in the unit, and lattice.plus and lattice.minus give the two outputs.
//
// The product is Montgomery's, a byte of rs2 at a time. Both moduli are 1 modulo 256, so subtracting q
// times the lowest byte of a sum clears that byte, and one datapath serves both. With rs1 below q, every
// step ends between -q and q.
module ext_xlattice import dse_ext_pkg::*; #(
  parameter int unsigned Digits = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  localparam logic [23:0] SmallQ = 24'd3329, LargeQ = 24'd8380417;

  logic multiply, with_product, with_rs2, subtract, is_large;

  always_comb begin
    {multiply, with_product, with_rs2} = '0;
    unique casez (instr_i)
      //  funct7  rs2   rs1   f3  rd    opcode
      32'b00000??_?????_?????_011_?????_0101011: with_rs2 = 1'b1;      // add, sub
      32'b00001??_00000_?????_011_?????_0101011: with_product = 1'b1;  // plus, minus
      32'b000100?_?????_?????_011_00000_0101011: multiply = 1'b1;
      default: ;
    endcase
  end

  assign decode_o = '{
    accept:    multiply || with_product || with_rs2,
    reads_rs1: 1'b1,
    reads_rs2: !with_product,
    writes_rd: !multiply
  };

  // Held still for other instructions, like the operands.
  assign subtract = decode_o.accept && instr_i[26];
  assign is_large = decode_o.accept && instr_i[25];

  logic        [22:0] a;
  logic        [23:0] digits;
  logic signed [23:0] product_q, product_d;
  logic               unused;

  assign unused = ^{req_i.rs1[31:23], req_i.rs2[31:24]};
  assign a      = req_i.rs1[22:0];
  // The small modulus has two digits. A step with a zero digit, before them, leaves zero.
  assign digits = !multiply ? '0 : is_large ? req_i.rs2[23:0] : {req_i.rs2[15:0], 8'h00};

  // (earlier + factor * digit) / 256, modulo q
  function automatic logic [23:0] step(logic [23:0] earlier, logic [22:0] factor, logic [7:0] digit, logic big);
    logic [31:0] sum;
    logic [23:0] low;
    sum = {{8{earlier[23]}}, earlier} + 32'(factor) * 32'(digit);
    low = 24'(sum[7:0]);
    // q / 256 is 2^15 - 2^5, or 13.
    return sum[31:8] - (big ? (low << 15) - (low << 5) : low * 24'd13);
  endfunction

  if (Digits == 3) begin : g_at_once
    always_comb begin
      product_d = '0;
      for (int i = 0; i < 3; i++) product_d = step(product_d, a, digits[8*i+:8], is_large);
    end
    assign rsp_o.ready = 1'b1;
  end else begin : g_by_digits
    logic [1:0] done_q, index;

    always_ff @(posedge clk_i or negedge rst_ni) begin
      if (!rst_ni) done_q <= '0;
      else if (req_i.valid) done_q <= rsp_o.ready ? '0 : done_q + 1'b1;
    end

    assign index       = done_q + {1'b0, !is_large};
    assign product_d   = step(done_q == '0 ? '0 : product_q, a, digits[8*index+:8], is_large);
    assign rsp_o.ready = !multiply || index == 2'd2;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) product_q <= '0;
    else if (req_i.valid && multiply) product_q <= product_d;
  end

  // Where the second operand lowers the sum, q is added to a negative sum. Where it raises the sum, q is
  // subtracted unless that goes below zero.
  logic [23:0] b, q;
  logic [24:0] sum, other;
  logic        lowers;

  assign b      = with_product ? product_q : {1'b0, req_i.rs2[22:0]};
  assign q      = is_large ? LargeQ : SmallQ;
  assign lowers = subtract ^ b[23];
  assign sum    = 25'(a) + ({b[23], b} ^ {25{subtract}}) + 25'(subtract);
  assign other  = sum + (lowers ? 25'(q) : -25'(q));

  assign rsp_o.result = 32'(23'((lowers ? sum[24] : !other[24]) ? other : sum));

endmodule

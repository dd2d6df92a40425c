// The AES S-box and its inverse around one shared inversion in GF(2^8).
//
// Inversion is cheap in a tower of quadratic extensions, GF(2) < GF(4) < GF(16) < GF(256). Each
// level adjoins a root Y of y^2 + y + n and uses the normal basis {Y', Y}, Y' being the other root.
// Then Y + Y' = 1 and Y Y' = n, which gives, for pairs {high, low} of the level below,
//
//   {a, b} {c, d} = {a c + e, b d + e}      with e = n (a + b)(c + d)
//   1 / {a, b}    = {b / t, a / t}          with t = a b + n (a + b)^2
//
// The three n are 1, 2'b01 and 4'b0010. The isomorphism sends AES's x to 8'h56, a root of the AES
// polynomial in the tower. Of the 128 such choices of n and root, none needs fewer XOR gates for the
// matrices below and the scaled square, counted with greedy sharing.
module aes_sbox (
  input  logic       inverse_i,
  input  logic [7:0] byte_i,
  output logic [7:0] byte_o
);

  // A byte a row, from output bit 7 down. The S-box's affine map is folded into two of them.
  localparam logic [63:0] ToTower             = 64'h71_e7_e1_63_01_9b_4f_61;
  localparam logic [63:0] FromTowerThenAffine = 64'h14_44_82_54_f4_9e_31_a1;
  localparam logic [63:0] UndoAffineToTower   = 64'h53_90_4b_50_a4_d0_73_19;
  localparam logic [63:0] FromTower           = 64'h21_d7_de_81_bd_71_11_08;
  localparam logic [7:0]  AffineConstant      = 8'h63;

  function automatic logic [7:0] apply(logic [63:0] matrix, logic [7:0] x);
    logic [7:0] y;
    for (int i = 0; i < 8; i++) y[i] = ^(matrix[8*i+:8] & x);
    return y;
  endfunction

  function automatic logic [1:0] mul4(logic [1:0] x, logic [1:0] y);
    return (x & y) ^ {2{^x & ^y}};
  endfunction

  // x times 2'b01
  function automatic logic [1:0] scale4(logic [1:0] x);
    return {^x, x[1]};
  endfunction

  // In GF(4), the square is also the inverse.
  function automatic logic [1:0] square4(logic [1:0] x);
    return {x[0], x[1]};
  endfunction

  function automatic logic [3:0] mul16(logic [3:0] x, logic [3:0] y);
    logic [1:0] e;
    e = scale4(mul4(x[3:2] ^ x[1:0], y[3:2] ^ y[1:0]));
    return {mul4(x[3:2], y[3:2]) ^ e, mul4(x[1:0], y[1:0]) ^ e};
  endfunction

  // x^2 times 4'b0010
  function automatic logic [3:0] square_scale16(logic [3:0] x);
    return {square4(x[3:2] ^ x[1:0]), scale4(scale4(square4(x[1:0])))};
  endfunction

  function automatic logic [3:0] invert16(logic [3:0] x);
    logic [1:0] over_t;
    over_t = square4(mul4(x[3:2], x[1:0]) ^ scale4(square4(x[3:2] ^ x[1:0])));
    return {mul4(x[1:0], over_t), mul4(x[3:2], over_t)};
  endfunction

  logic [3:0] high, low, over_t;
  logic [7:0] inverted;

  assign {high, low} = inverse_i ? apply(UndoAffineToTower, byte_i ^ AffineConstant)
                                 : apply(ToTower, byte_i);
  assign over_t      = invert16(mul16(high, low) ^ square_scale16(high ^ low));
  assign inverted    = {mul16(low, over_t), mul16(high, over_t)};
  assign byte_o      = inverse_i ? apply(FromTower, inverted)
                                 : apply(FromTowerThenAffine, inverted) ^ AffineConstant;

endmodule

// The layers of QARMA-64 with S-box 1 (Avanzi, ToSC 2017). Cell 0 is the most significant nibble.
package qarma_pkg;

  typedef logic [63:0] block_t;

  // A table is itself a block: entry i is cell i.
  localparam block_t Sigma = 64'hade6_f735_980c_b124;
  localparam block_t Tau   = 64'h0b6d_a1c7_5e38_f492;
  localparam block_t H     = 64'h65ef_0123_7cd4_89ab;
  // The tweak's cells that pass through the LFSR: 0, 1, 3, 4, 8, 11 and 13.
  localparam block_t LfsrCells = 64'hff0f_f000_f00f_0f00;

  function automatic logic [3:0] cell_of(block_t x, logic [3:0] i);
    return x[{~i, 2'b00}+:4];
  endfunction

  function automatic logic [31:0] substitute_word(logic [31:0] x);
    logic [31:0] y;
    for (int i = 0; i < 8; i++) y[4*i+:4] = cell_of(Sigma, x[4*i+:4]);
    return y;
  endfunction

  function automatic block_t substitute(block_t x);
    return {substitute_word(x[63:32]), substitute_word(x[31:0])};
  endfunction

  function automatic block_t permute(block_t x, block_t order);
    block_t y;
    for (int i = 0; i < 16; i++) y[60-4*i+:4] = cell_of(x, cell_of(order, 4'(i)));
    return y;
  endfunction

  localparam block_t TauInverse = 64'h05fa_d827_be41_639c;
  localparam block_t HInverse   = 64'h4567_b108_cdef_9a23;

  // Row i of MixColumns is rho(row i+1) + rho^2(row i+2) + rho(row i+3), where rho rotates each cell
  // left by one. A word holds two rows, so both halves are the same function of (own, other).
  function automatic logic [31:0] mix_word(logic [31:0] own, logic [31:0] other);
    logic [31:0] odd, y;
    odd = {own[15:0] ^ other[15:0], own[31:16] ^ other[31:16]};
    for (int i = 0; i < 32; i += 4) begin
      y[i+:4] = {odd[i+:3], odd[i+3]} ^ {other[i+:2], other[i+2+:2]};
    end
    return y;
  endfunction

  function automatic block_t mix(block_t x);
    return {mix_word(x[63:32], x[31:0]), mix_word(x[31:0], x[63:32])};
  endfunction

  function automatic block_t next_tweak(block_t tweak);
    block_t t, stepped;
    t = permute(tweak, H);
    for (int i = 0; i < 64; i += 4) stepped[i+:4] = {t[i] ^ t[i+1], t[i+1+:3]};
    return stepped & LfsrCells | t & ~LfsrCells;
  endfunction

  function automatic block_t previous_tweak(block_t t);
    block_t stepped;
    for (int i = 0; i < 64; i += 4) stepped[i+:4] = {t[i+:3], t[i+3] ^ t[i]};
    return permute(stepped & LfsrCells | t & ~LfsrCells, HInverse);
  endfunction

endpackage

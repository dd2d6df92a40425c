// The layers as the specification states them, on an array of sixteen cells.
#ifndef QARMA_CELLS_H
#define QARMA_CELLS_H

#include "qarma.h"

// Kept as functions, so that the profile shows each layer.
#define LAYER static __attribute__((noipa, unused))
#define FOUR(t, i) CELL(t, i), CELL(t, i + 1), CELL(t, i + 2), CELL(t, i + 3)
#define TABLE(t) \
  { FOUR(t, 0), FOUR(t, 4), FOUR(t, 8), FOUR(t, 12) }

typedef struct {
  _Alignas(4) uint8_t cell[16];
} block;

LAYER void to_block(block *x, uint64_t value) {
  for (int i = 15; i >= 0; i--, value >>= 4) x->cell[i] = value & 15;
}

LAYER uint64_t from_block(const block *x) {
  uint64_t value = 0;
  for (int i = 0; i < 16; i++) value = value << 4 | x->cell[i];
  return value;
}

LAYER void add(block *x, const block *y) {
  for (int i = 0; i < 16; i++) x->cell[i] ^= y->cell[i];
}

LAYER void sub_cells(block *x) {
  static const uint8_t sigma[] = TABLE(SIGMA);
  for (int i = 0; i < 16; i++) x->cell[i] = sigma[x->cell[i]];
}

static inline __attribute__((always_inline)) void permute(block *x, const uint8_t *order) {
  block old = *x;
  for (int i = 0; i < 16; i++) x->cell[i] = old.cell[order[i]];
}

LAYER void shuffle_cells(block *x) {
  static const uint8_t tau[] = TABLE(TAU);
  permute(x, tau);
}

LAYER void unshuffle_cells(block *x) {
  static const uint8_t tau_inverse[] = TABLE(TAU_INVERSE);
  permute(x, tau_inverse);
}

LAYER void mix_columns(block *x) {
  // The matrix circ(0, rho, rho^2, rho), as powers of rho; 0 stands for no term.
  static const uint8_t powers[4][4] = {{0, 1, 2, 1}, {1, 0, 1, 2}, {2, 1, 0, 1}, {1, 2, 1, 0}};
  block old = *x;
  for (int row = 0; row < 4; row++) {
    for (int column = 0; column < 4; column++) {
      unsigned sum = 0;
      for (int j = 0; j < 4; j++) {
        unsigned cell = old.cell[4 * j + column], n = powers[row][j];
        if (n) sum ^= (cell << n | cell >> (4 - n)) & 15;
      }
      x->cell[4 * row + column] = sum;
    }
  }
}

LAYER void update_tweak(block *x) {
  static const uint8_t h[] = TABLE(TWEAK_ORDER), stepped[] = TABLE(LFSR_CELLS);
  permute(x, h);
  for (int i = 0; i < 16; i++) {
    unsigned cell = x->cell[i];
    if (stepped[i]) x->cell[i] = ((cell ^ cell >> 1) & 1) << 3 | cell >> 1;
  }
}

#endif

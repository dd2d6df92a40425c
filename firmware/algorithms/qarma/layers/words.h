// The layers on two words of eight cells each.
#ifndef QARMA_WORDS_H
#define QARMA_WORDS_H

#include "bytes.h"
#include "qarma.h"

typedef struct {
  uint32_t high, low;
} block;

ALWAYS_INLINE void to_block(block *x, uint64_t value) { *x = (block){value >> 32, value}; }

ALWAYS_INLINE uint64_t from_block(const block *x) { return (uint64_t)x->high << 32 | x->low; }

ALWAYS_INLINE void add(block *x, const block *y) { *x = (block){x->high ^ y->high, x->low ^ y->low}; }

#if ZBKX
#include "crossbar.h"
#else
#include "shifts.h"
#endif

ALWAYS_INLINE void sub_cells(block *x) { *x = (block){sub_word(x->high), sub_word(x->low)}; }

ALWAYS_INLINE void shuffle_cells(block *x) { *x = PERMUTED(x, TAU); }

ALWAYS_INLINE void unshuffle_cells(block *x) { *x = PERMUTED(x, TAU_INVERSE); }

ALWAYS_INLINE uint32_t rho_squared(uint32_t w) { return (w & 0x33333333) << 2 | (w >> 2 & 0x33333333); }

// Row i becomes rho(row i+1 + row i+3) + rho^2(row i+2). The first term is the same in both words.
ALWAYS_INLINE void mix_columns(block *x) {
  uint32_t odd = rotate_right(x->high ^ x->low, 16), top = odd & 0x88888888;
  odd = (odd ^ top) << 1 | top >> 3;
  *x = (block){odd ^ rho_squared(x->low), odd ^ rho_squared(x->high)};
}

ALWAYS_INLINE uint32_t step_lfsr(uint32_t w, uint32_t cells) {
  return (w & ~cells) | (w >> 1 & cells & 0x77777777) | ((w ^ w >> 1) & cells & 0x11111111) << 3;
}

ALWAYS_INLINE void update_tweak(block *x) {
  block moved = PERMUTED(x, TWEAK_ORDER);
  *x = (block){step_lfsr(moved.high, LFSR_CELLS >> 32), step_lfsr(moved.low, (uint32_t)LFSR_CELLS)};
}

#endif

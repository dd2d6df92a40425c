// Looks cells up, and moves them, with Zbkx's xperm4.
#ifndef QARMA_CROSSBAR_H
#define QARMA_CROSSBAR_H

#include <ext/zbkx.h>

// xperm4 counts nibbles from the lowest, and an index of 8 or more gives 0. So a table of sixteen is two
// look-ups, of which the second has the top bit of every index flipped.
ALWAYS_INLINE uint32_t look_up(uint32_t lower, uint32_t upper, uint32_t indices) {
  return xperm4(lower, indices) | xperm4(upper, indices ^ 0x88888888);
}

#define ENTRY(table, first, i) ((uint32_t)CELL(table, first + i) << 4 * i)
#define ENTRIES(t, f)                                                                                    \
  (ENTRY(t, f, 0) | ENTRY(t, f, 1) | ENTRY(t, f, 2) | ENTRY(t, f, 3) | ENTRY(t, f, 4) | ENTRY(t, f, 5) | \
   ENTRY(t, f, 6) | ENTRY(t, f, 7))

ALWAYS_INLINE uint32_t sub_word(uint32_t w) { return look_up(ENTRIES(SIGMA, 0), ENTRIES(SIGMA, 8), w); }

// Cell i is nibble 15 - i.
#define PERMUTED(x, order) \
  ((block){look_up(x->low, x->high, ~order >> 32), look_up(x->low, x->high, (uint32_t)~order)})

#endif

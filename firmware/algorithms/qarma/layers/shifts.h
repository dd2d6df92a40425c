// Looks cells up in a table, two at a time, and moves them with shifts and masks.
#ifndef QARMA_SHIFTS_H
#define QARMA_SHIFTS_H

#define PAIR(b) CELL(SIGMA, (b) >> 4) << 4 | CELL(SIGMA, (b) % 16)
#define PAIRS_4(b) PAIR(b), PAIR(b + 1), PAIR(b + 2), PAIR(b + 3)
#define PAIRS_16(b) PAIRS_4(b), PAIRS_4(b + 4), PAIRS_4(b + 8), PAIRS_4(b + 12)
#define PAIRS_64(b) PAIRS_16(b), PAIRS_16(b + 16), PAIRS_16(b + 32), PAIRS_16(b + 48)

ALWAYS_INLINE uint32_t sub_word(uint32_t w) {
  static const uint8_t two_cells[256] = {PAIRS_64(0), PAIRS_64(64), PAIRS_64(128), PAIRS_64(192)};
  return (uint32_t)two_cells[w >> 24] << 24 | two_cells[w >> 16 & 255] << 16 | two_cells[w >> 8 & 255] << 8 |
         two_cells[w & 255];
}

// All cells that move the same distance between two words take one shift and one mask. `to` and `from`
// are the first cells of those words. The masks are constants, and most are zero and vanish.
#define TAKES(order, to, from, d, i) \
  ((int)CELL(order, to + i) == from + i + d && i + d >= 0 && i + d < 8 ? 0xf0000000u >> 4 * i : 0)
#define MASK(o, t, f, d)                                                                       \
  (TAKES(o, t, f, d, 0) | TAKES(o, t, f, d, 1) | TAKES(o, t, f, d, 2) | TAKES(o, t, f, d, 3) | \
   TAKES(o, t, f, d, 4) | TAKES(o, t, f, d, 5) | TAKES(o, t, f, d, 6) | TAKES(o, t, f, d, 7))
#define BY(w, o, t, f, d) ((w << 4 * d & MASK(o, t, f, d)) | (w >> 4 * d & MASK(o, t, f, -d)))
#define MOVED(w, o, t, f)                                                                                   \
  ((w & MASK(o, t, f, 0)) | BY(w, o, t, f, 1) | BY(w, o, t, f, 2) | BY(w, o, t, f, 3) | BY(w, o, t, f, 4) | \
   BY(w, o, t, f, 5) | BY(w, o, t, f, 6) | BY(w, o, t, f, 7))
#define PERMUTED(x, o)                                       \
  ((block){MOVED(x->high, o, 0, 0) | MOVED(x->low, o, 0, 8), \
           MOVED(x->high, o, 8, 0) | MOVED(x->low, o, 8, 8)})

#endif

// A block as a field element: one big-endian number in four words, the least significant first. GCM puts
// the coefficient of x^0 in the highest bit.
#ifndef GCM_WORDS_H
#define GCM_WORDS_H

#include "big_endian.h"
#include "bytes.h"

#if ZBKB
#include <ext/zbkb.h>

ALWAYS_INLINE uint32_t read_big_endian(const void *bytes) { return rev8(load_word(bytes)); }
ALWAYS_INLINE void write_big_endian(void *bytes, uint32_t word) { store_word(bytes, rev8(word)); }
#else
static inline uint32_t read_big_endian(const void *bytes) { return load_be32(bytes); }
static inline void write_big_endian(void *bytes, uint32_t word) { store_be32(bytes, word); }
#endif

static inline void add_block(uint32_t element[4], const uint8_t *block) {
#if !__OPTIMIZE_SIZE__
#pragma GCC unroll 4
#endif
  for (int i = 0; i < 4; i++) element[3 - i] ^= read_big_endian(block + 4 * i);
}

static inline void store_element(any_word block[4], const uint32_t element[4]) {
  for (int i = 0; i < 4; i++) write_big_endian(block + i, element[3 - i]);
}

#endif

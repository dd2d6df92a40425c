// Big-endian words in byte strings of any alignment.
#ifndef BIG_ENDIAN_H
#define BIG_ENDIAN_H

#include <stdint.h>

static inline uint32_t load_be32(const uint8_t *b) {
  return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

static inline void store_be32(uint8_t *b, uint32_t word) {
  b[0] = word >> 24;
  b[1] = word >> 16;
  b[2] = word >> 8;
  b[3] = word;
}

static inline uint64_t load_be64(const uint8_t *b) { return (uint64_t)load_be32(b) << 32 | load_be32(b + 4); }

static inline void store_be64(uint8_t *b, uint64_t word) {
  store_be32(b, word >> 32);
  store_be32(b + 4, word);
}

#endif

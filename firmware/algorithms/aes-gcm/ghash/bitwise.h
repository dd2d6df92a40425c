// GHASH a bit at a time, with masks in place of branches. It needs no multiplier.
#ifndef GHASH_BITWISE_H
#define GHASH_BITWISE_H

#include "../mode/words.h"
#include "dse.h"

typedef struct {
  uint32_t words[4];
} ghash_key;

static void ghash_start(ghash_key *key, const uint8_t *block) {
  *key = (ghash_key){{0}};
  add_block(key->words, block);
}

// Horner's rule, from the coefficient of x^127. Multiplying by x is a shift to the right.
static void ghash_blocks(uint32_t sum[4], const ghash_key *key, const uint8_t *data, size_t bytes) {
  const uint32_t *const h = key->words;
  for (const uint8_t *end = data + bytes; data != end; data += 16) {
    uint32_t p0 = 0, p1 = 0, p2 = 0, p3 = 0;
    add_block(sum, data);
    for (int i = 0; i < 4; i++) {
      uint32_t bits = sum[i];
      for (int left = 32; left; left--, bits >>= 1) {
        uint32_t overflow = -(p0 & 1), taken = -(bits & 1);
        // A compiler that knew these to be masks could make branches of them.
        DSE_PIN(overflow);
        DSE_PIN(taken);
        p0 = (p0 >> 1 | p1 << 31) ^ (h[0] & taken);
        p1 = (p1 >> 1 | p2 << 31) ^ (h[1] & taken);
        p2 = (p2 >> 1 | p3 << 31) ^ (h[2] & taken);
        p3 = p3 >> 1 ^ (0xe1000000 & overflow) ^ (h[3] & taken);
      }
    }
    sum[0] = p0, sum[1] = p1, sum[2] = p2, sum[3] = p3;
  }
}

#endif

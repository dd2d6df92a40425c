// GHASH with Zbkc, as short loops. karatsuba.h explains the shifted key and the reduction.
#ifndef GHASH_COMPACT_ZBKC_H
#define GHASH_COMPACT_ZBKC_H

#include <ext/zbkc.h>

#include "../mode/words.h"

#define TOP_TERMS 0xc2000000u

typedef struct {
  uint32_t words[4];
} ghash_key;

static void ghash_start(ghash_key *key, const uint8_t *block) {
  uint32_t carry = block[0] >> 7;
  const uint32_t overflow = -carry;
  for (int i = 0; i < 4; i++) {
    const uint32_t word = read_big_endian(block + 12 - 4 * i);
    key->words[i] = word << 1 | carry;
    carry = word >> 31;
  }
  key->words[3] ^= TOP_TERMS & overflow;
}

// Each word of the sum adds its product with the key, and then the lowest word is divided out.
static void ghash_blocks(uint32_t sum[4], const ghash_key *key, const uint8_t *data, size_t bytes) {
  const uint32_t *const h = key->words;
  for (const uint8_t *end = data + bytes; data != end; data += 16) {
    uint32_t p0 = 0, p1 = 0, p2 = 0, p3 = 0;
    add_block(sum, data);
    for (int i = 0; i < 4; i++) {
      const uint32_t word = sum[i], lowest = p0 ^ clmul(word, h[0]);
      p0 = p1 ^ clmulh(word, h[0]) ^ clmul(word, h[1]);
      p1 = p2 ^ clmulh(word, h[1]) ^ clmul(word, h[2]);
      p2 = p3 ^ clmulh(word, h[2]) ^ clmul(word, h[3]) ^ clmul(lowest, TOP_TERMS);
      p3 = lowest ^ clmulh(word, h[3]) ^ clmulh(lowest, TOP_TERMS);
    }
    sum[0] = p0, sum[1] = p1, sum[2] = p2, sum[3] = p3;
  }
}

#endif

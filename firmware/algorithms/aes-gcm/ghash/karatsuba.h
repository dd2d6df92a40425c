// GHASH from nine carry-less products of words: by Zbkc if ZBKC is set, and else by the integer multiplier.
//
// The bits of an element are in reverse order, and stay so. Read that way the field's polynomial is
// x^128 + x^127 + x^126 + x^121 + 1, and a product is to be divided by x^127. So the key is multiplied by
// x once, and each product is divided by x^128, a word at a time. RFC 8452, appendix A, gives the relation.
#ifndef GHASH_KARATSUBA_H
#define GHASH_KARATSUBA_H

#include "../mode/words.h"

// The terms x^127, x^126 and x^121, in the highest word.
#define TOP_TERMS 0xc2000000u

#if ZBKC
#include <ext/zbkc.h>

ALWAYS_INLINE uint64_t multiply_words(uint32_t a, uint32_t b) {
  return (uint64_t)clmulh(a, b) << 32 | clmul(a, b);
}

ALWAYS_INLINE uint64_t times_top_terms(uint32_t word) { return multiply_words(word, TOP_TERMS); }
#else

// With only every fourth bit of each factor, at most eight terms meet in one place, so their carries stay
// within the three unused bits above it. Nine copies in line would run out of registers.
static __attribute__((noinline)) uint64_t multiply_words(uint32_t a, uint32_t b) {
  uint64_t product = 0;
#pragma GCC unroll 4
  for (int place = 0; place < 4; place++) {
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
      sum ^= (uint64_t)(a & 0x11111111u << i) * (b & 0x11111111u << (place - i & 3));
    product |= sum & 0x1111111111111111u << place;
  }
  return product;
}

ALWAYS_INLINE uint64_t times_top_terms(uint64_t word) { return word << 31 ^ word << 30 ^ word << 25; }
#endif

// The key's low half, its high half and their sum; of each, the two words and their sum.
typedef struct {
  uint32_t halves[3][3];
} ghash_key;

static void ghash_start(ghash_key *key, const uint8_t *block) {
  uint32_t h[4] = {0};
  add_block(h, block);
  const uint32_t overflow = -(h[3] >> 31);
  const uint32_t h0 = h[0] << 1 ^ (1 & overflow), h1 = h[1] << 1 | h[0] >> 31, h2 = h[2] << 1 | h[1] >> 31;
  const uint32_t h3 = (h[3] << 1 | h[2] >> 31) ^ (TOP_TERMS & overflow);
  *key = (ghash_key){{{h0, h1, h0 ^ h1}, {h2, h3, h2 ^ h3}, {h0 ^ h2, h1 ^ h3, h0 ^ h1 ^ h2 ^ h3}}};
}

ALWAYS_INLINE void multiply_halves(uint32_t product[4], uint32_t low, uint32_t high, const uint32_t key[3]) {
  const uint64_t lows = multiply_words(low, key[0]), highs = multiply_words(high, key[1]);
  const uint64_t middle = multiply_words(low ^ high, key[2]);
  const uint32_t shared = lows >> 32 ^ highs;
  product[0] = lows;
  product[1] = shared ^ lows ^ middle;
  product[2] = shared ^ highs >> 32 ^ middle >> 32;
  product[3] = highs >> 32;
}

ALWAYS_INLINE void multiply(uint32_t x[4], const ghash_key *key) {
  uint32_t p[8], middle[4];
  multiply_halves(p, x[0], x[1], key->halves[0]);
  multiply_halves(p + 4, x[2], x[3], key->halves[1]);
  multiply_halves(middle, x[0] ^ x[2], x[1] ^ x[3], key->halves[2]);
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    const uint32_t shared = p[2 + i] ^ p[4 + i];
    p[2 + i] = shared ^ p[i] ^ middle[i];
    p[4 + i] = shared ^ p[6 + i] ^ middle[2 + i];
  }

  // Adding a low word times the polynomial clears that word.
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    const uint64_t added = times_top_terms(p[i]);
    p[i + 3] ^= added;
    p[i + 4] ^= added >> 32 ^ p[i];
  }
  x[0] = p[4], x[1] = p[5], x[2] = p[6], x[3] = p[7];
}

static void ghash_blocks(uint32_t sum[4], const ghash_key *key, const uint8_t *data, size_t bytes) {
  uint32_t x[4] = {sum[0], sum[1], sum[2], sum[3]};
  for (const uint8_t *end = data + bytes; data != end; data += 16) {
    add_block(x, data);
    multiply(x, key);
  }
  sum[0] = x[0], sum[1] = x[1], sum[2] = x[2], sum[3] = x[3];
}

#endif

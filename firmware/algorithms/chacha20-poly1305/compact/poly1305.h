// Poly1305 for size: radix 2^32 as in ../unrolled/poly1305.h, which gives the bounds, as loops.
#ifndef POLY1305_H
#define POLY1305_H

#include "../common/chacha.h"

typedef struct {
  uint32_t h[5];
  // s0 to s3, then r0 to r3: h[i] meets factors[4 + k - i] in column k. s0 stands for no product.
  uint32_t factors[8];
  uint32_t pad[4];
} poly1305;

// h = a + b, four words, with `carry` coming in and the carry out added to h[4].
static void add_words(uint32_t *h, const uint32_t *a, const uint32_t *b, uint32_t carry) {
  for (int i = 0; i < 4; i++) {
    uint64_t sum = (uint64_t)a[i] + b[i] + carry;
    h[i] = sum, carry = sum >> 32;
  }
  h[4] += carry;
}

ALWAYS_INLINE void poly1305_start(poly1305 *mac, const uint32_t *key) {
  for (int i = 0; i < 4; i++) {
    uint32_t r = key[i] & (i ? POLY1305_CLAMP_REST : POLY1305_CLAMP_FIRST);
    mac->h[i] = 0;
    mac->factors[i] = i ? r + (r >> 2) : 0;
    mac->factors[4 + i] = r;
    mac->pad[i] = key[4 + i];
  }
  mac->h[4] = 0;
}

// Absorbs a string, padded with zeros to whole blocks.
static void poly1305_absorb(poly1305 *mac, const uint8_t *in, size_t bytes) {
  uint32_t *h = mac->h, words[4], highs[5];
  for (const uint8_t *end = in + bytes; in != end;) {
    for (int i = 0; i < 16; i++) ((uint8_t *)words)[i] = in != end ? *in++ : 0;
    add_words(h, h, words, 0);
    h[4]++;
    for (int k = 0; k < 4; k++) {
      uint64_t sum = 0;
      for (int i = 0; i < 5; i++) sum += (uint64_t)h[i] * mac->factors[4 + k - i];
      words[k] = sum, highs[k + 1] = sum >> 32;
    }
    uint32_t top = highs[4] + h[4] * mac->factors[4];
    highs[0] = (top >> 2) + (top & ~3u);
    h[4] = top & 3;
    add_words(h, words, highs, 0);
  }
}

// h < 2p, and h >= p exactly if h + 5 reaches 2^130. Then h - p is h + 5, modulo 2^128.
ALWAYS_INLINE void poly1305_finish(poly1305 *mac, uint8_t *tag) {
  uint32_t *h = mac->h, carry = 5;
  for (int i = 0; i < 4; i++) carry = h[i] + carry < carry;
  add_words(h, h, mac->pad, -((h[4] + carry) >> 2) & 5);
  for (int i = 0; i < 4; i++) store_word(tag + 4 * i, h[i]);
}

#endif

// Poly1305 in radix 2^32: sixteen full products a block, against twenty-five in radix 2^26.
//
// Clamping leaves each word of r below 2^28, and r1 to r3 divisible by 4. Since 2^130 = 5, a product
// with one of those that lands at 2^128 or above comes back down as a product with s = r + r / 4.
// Between blocks h4 is at most 4, and at most 6 with a block added, which bounds the sums below.
#ifndef POLY1305_H
#define POLY1305_H

#include "../common/chacha.h"

typedef struct {
  uint32_t h[5], r[4], pad[4];
} poly1305;

// Two words, kept apart because GCC moves a uint64_t around in register pairs.
typedef struct {
  uint32_t low, high;
} wide;

ALWAYS_INLINE wide add_word(wide sum, uint32_t word) {
  sum.low += word;
  sum.high += sum.low < word;
  return sum;
}

ALWAYS_INLINE wide product(uint32_t a, uint32_t b) {
  uint64_t whole = (uint64_t)a * b;
  return (wide){whole, whole >> 32};
}

ALWAYS_INLINE wide add_product(wide sum, uint32_t a, uint32_t b) {
  wide term = product(a, b);
  sum.high += term.high;
  return add_word(sum, term.low);
}

// h[0..3] times four factors below 1.25 * 2^28, so the high word stays below 5 * 2^28.
ALWAYS_INLINE wide column(const uint32_t *h, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return add_product(add_product(add_product(product(h[0], a), h[1], b), h[2], c), h[3], d);
}

// h[0..3] += four words, and returns the carry.
ALWAYS_INLINE uint32_t add_words(uint32_t *h, const void *words) {
  uint32_t carry = 0;
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    wide sum = add_word(add_word((wide){h[i], 0}, ((const any_word *)words)[i]), carry);
    h[i] = sum.low, carry = sum.high;
  }
  return carry;
}

ALWAYS_INLINE void poly1305_start(poly1305 *mac, const uint32_t *key) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    mac->h[i] = 0;
    mac->r[i] = key[i] & (i ? POLY1305_CLAMP_REST : POLY1305_CLAMP_FIRST);
    mac->pad[i] = key[4 + i];
  }
  mac->h[4] = 0;
}

// Absorbs a string, padded with zeros to whole blocks.
__attribute__((noinline)) static void poly1305_absorb(poly1305 *mac, const uint8_t *in, size_t bytes) {
  uint32_t h[4] = {mac->h[0], mac->h[1], mac->h[2], mac->h[3]}, h4 = mac->h[4];
  const uint32_t r0 = mac->r[0], r1 = mac->r[1], r2 = mac->r[2], r3 = mac->r[3];
  const uint32_t s1 = r1 + (r1 >> 2), s2 = r2 + (r2 >> 2), s3 = r3 + (r3 >> 2);
  const uint8_t *end = in + (bytes & ~15u);
  uint32_t last[4];
  for (size_t rest = bytes % 16;; rest = 0) {
    for (; in != end; in += 16) {
      h4 += add_words(h, in) + 1;
      // The top column comes first, so that what passes 2^130 enters the same carry chain.
      wide d3 = column(h, r3, r2, r1, r0);
      uint32_t top = d3.high + h4 * r0;
      wide d0 = add_word(column(h, r0, s3, s2, s1), (top >> 2) + (top & ~3u));
      wide d1 = add_word(column(h, r1, r0, s3, s2), d0.high + h4 * s1);
      wide d2 = add_word(column(h, r2, r1, r0, s3), d1.high + h4 * s2);
      d3 = add_word((wide){d3.low, top & 3}, d2.high + h4 * s3);
      h[0] = d0.low, h[1] = d1.low, h[2] = d2.low, h[3] = d3.low, h4 = d3.high;
    }
    if (!rest) break;
    last[0] = last[1] = last[2] = last[3] = 0;
    size_t i = 0;
    for (; i + 4 <= rest; i += 4) last[i / 4] = load_word(in + i);
    for (; i < rest; i++) ((uint8_t *)last)[i] = in[i];
    in = (const uint8_t *)last, end = in + 16;
  }
  mac->h[0] = h[0], mac->h[1] = h[1], mac->h[2] = h[2], mac->h[3] = h[3], mac->h[4] = h4;
}

// h < 2p, and h >= p exactly if h + 5 reaches 2^130. Then h - p is h + 5, modulo 2^128.
ALWAYS_INLINE void poly1305_finish(const poly1305 *mac, uint8_t *tag) {
  uint32_t h[4] = {mac->h[0], mac->h[1], mac->h[2], mac->h[3]};
  uint32_t carry = h[0] + 5 < 5;
  carry &= (h[1] & h[2] & h[3]) == UINT32_MAX;
  uint32_t reduction[4] = {-((mac->h[4] + carry) >> 2) & 5, 0, 0, 0};
  add_words(h, reduction);
  add_words(h, mac->pad);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) store_word(tag + 4 * i, h[i]);
}

#endif

// Poly1305 as portable C is usually written: five limbs of 26 bits, with sums in uint64_t.
#ifndef POLY1305_H
#define POLY1305_H

#include <string.h>

#include "../common/chacha.h"
#include "endian.h"

#define LIMB_MASK 0x3ffffff

typedef struct {
  uint32_t h[5], r[5], pad[4];
} poly1305;

// Limb i of a 16-byte number starts at bit 26 i: at bit 2 i of byte 3 i.
static void add_limbs(uint32_t *limbs, const uint8_t *number) {
  limbs[0] += read_little_endian(number) & LIMB_MASK;
  limbs[1] += read_little_endian(number + 3) >> 2 & LIMB_MASK;
  limbs[2] += read_little_endian(number + 6) >> 4 & LIMB_MASK;
  limbs[3] += read_little_endian(number + 9) >> 6;
  limbs[4] += read_little_endian(number + 12) >> 8;
}

static void poly1305_start(poly1305 *mac, const uint32_t *key) {
  uint8_t r[16];
  memset(mac, 0, sizeof *mac);
  for (int i = 0; i < 4; i++) {
    write_little_endian(r + 4 * i, key[i] & (i ? POLY1305_CLAMP_REST : POLY1305_CLAMP_FIRST));
    mac->pad[i] = key[4 + i];
  }
  add_limbs(mac->r, r);
}

static uint64_t column(const uint32_t *h, uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e) {
  return (uint64_t)h[0] * a + (uint64_t)h[1] * b + (uint64_t)h[2] * c + (uint64_t)h[3] * d +
         (uint64_t)h[4] * e;
}

static void poly1305_block(poly1305 *mac, const uint8_t *block) {
  uint32_t *h = mac->h;
  const uint32_t *r = mac->r;
  add_limbs(h, block);
  h[4] += 1 << 24;
  uint64_t d[5] = {
      column(h, r[0], 5 * r[4], 5 * r[3], 5 * r[2], 5 * r[1]),
      column(h, r[1], r[0], 5 * r[4], 5 * r[3], 5 * r[2]),
      column(h, r[2], r[1], r[0], 5 * r[4], 5 * r[3]),
      column(h, r[3], r[2], r[1], r[0], 5 * r[4]),
      column(h, r[4], r[3], r[2], r[1], r[0]),
  };
  uint32_t carry = 0;
  for (int i = 0; i < 5; i++) {
    uint64_t sum = d[i] + carry;
    h[i] = sum & LIMB_MASK;
    carry = sum >> 26;
  }
  // The top column has no factor of 5, so its carry is below 2^29 and this cannot overflow.
  h[0] += 5 * carry;
  h[1] += h[0] >> 26;
  h[0] &= LIMB_MASK;
}

// Absorbs a string, padded with zeros to whole blocks.
static void poly1305_absorb(poly1305 *mac, const uint8_t *in, size_t bytes) {
  for (; bytes >= 16; in += 16, bytes -= 16) poly1305_block(mac, in);
  if (bytes) {
    uint8_t last[16] = {0};
    memcpy(last, in, bytes);
    poly1305_block(mac, last);
  }
}

// h < 2p, and h >= p exactly if h + 5 reaches 2^130. Then h - p is h + 5, modulo 2^128.
static void poly1305_finish(const poly1305 *mac, uint8_t *tag) {
  uint32_t carry = 5;
  for (int i = 0; i < 5; i++) carry = (mac->h[i] + carry) >> 26;
  uint64_t sum = mac->h[0] + 5 * carry;
  for (int i = 0; i < 4; i++, sum >>= 32) {
    sum += ((uint64_t)mac->h[i + 1] << (26 - 6 * i)) + mac->pad[i];
    write_little_endian(tag + 4 * i, sum);
  }
}

#endif

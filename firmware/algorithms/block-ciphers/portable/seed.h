// SEED (RFC 4269).
#include "seed_tables.h"

#define BLOCK_BYTES 16
#define ROUNDS 16

typedef struct {
  uint32_t round_key[ROUNDS][2];
} schedule;

static uint32_t g(uint32_t x) {
  static const uint32_t masks[4] = {0x3fcff3fc, 0xfc3fcff3, 0xf3fc3fcf, 0xcff3fc3f};
  uint32_t y = 0;
  for (int i = 0; i < 4; i++, x >>= 8) y ^= sboxes[i & 1][x & 255] * 0x01010101u & masks[i];
  return y;
}

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  uint64_t left = load_be64(key), right = load_be64(key + 8);
  uint32_t constant = 0x9e3779b9;
  for (int i = 0; i < ROUNDS; i++, constant = rotate_right(constant, 31)) {
    uint32_t *round_key = keys->round_key[decrypt ? ROUNDS - 1 - i : i];
    round_key[0] = g((left >> 32) + (right >> 32) - constant);
    round_key[1] = g(left - right + constant);
    if (i & 1) {
      right = right << 8 | right >> 56;
    } else {
      left = left >> 8 | left << 56;
    }
  }
}

static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  (void)decrypt;
  uint64_t left = load_be64(in), right = load_be64(in + 8);
  for (int i = 0; i < ROUNDS; i++) {
    uint32_t c = right >> 32 ^ keys->round_key[i][0], d = right ^ keys->round_key[i][1];
    uint32_t t = g(c ^ d), u = g(t + c), v = g(u + t);
    uint64_t next = left ^ ((uint64_t)(u + v) << 32 | v);
    left = right;
    right = next;
  }
  store_be64(out, right);
  store_be64(out + 8, left);
}

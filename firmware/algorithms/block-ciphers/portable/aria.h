// ARIA with a 128-bit key (RFC 5794). Byte 0 is the most significant.
#include "aria_tables.h"

#define BLOCK_BYTES 16
#define ROUNDS 12

typedef struct {
  uint8_t round_key[ROUNDS + 1][16];
} schedule;

// Byte i of the diffusion layer is the sum of these bytes.
static const uint8_t diffusion[16][7] = {
    {3, 4, 6, 8, 9, 13, 14},  {2, 5, 7, 8, 9, 12, 15},  {1, 4, 6, 10, 11, 12, 15}, {0, 5, 7, 10, 11, 13, 14},
    {0, 2, 5, 8, 11, 14, 15}, {1, 3, 4, 9, 10, 14, 15}, {0, 2, 7, 9, 10, 12, 13},  {1, 3, 6, 8, 11, 12, 13},
    {0, 1, 4, 7, 10, 13, 15}, {0, 1, 5, 6, 11, 12, 14}, {2, 3, 5, 6, 8, 13, 15},   {2, 3, 4, 7, 9, 12, 14},
    {1, 2, 6, 7, 9, 11, 12},  {0, 3, 6, 7, 8, 10, 13},  {0, 3, 4, 5, 9, 11, 14},   {1, 2, 4, 5, 8, 10, 15},
};

static void diffuse(uint8_t *restrict y, const uint8_t *restrict x) {
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++) {
    const uint8_t *d = diffusion[i];
    y[i] = x[d[0]] ^ x[d[1]] ^ x[d[2]] ^ x[d[3]] ^ x[d[4]] ^ x[d[5]] ^ x[d[6]];
  }
}

// SL1 in rounds 0, 2, ... and SL2, which starts two S-boxes on, in the others.
static void substitute(uint8_t *y, const uint8_t *x, const uint8_t *key, int round) {
  for (int i = 0; i < 16; i++) y[i] = sboxes[(i + 2 * round) & 3][x[i] ^ key[i]];
}

static void one_round(uint8_t *y, const uint8_t *x, const uint8_t *key, int round) {
  uint8_t substituted[16];
  substitute(substituted, x, key, round);
  diffuse(y, substituted);
}

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  static const uint8_t constants[3][16] = {
      {0x51, 0x7c, 0xc1, 0xb7, 0x27, 0x22, 0x0a, 0x94, 0xfe, 0x13, 0xab, 0xe8, 0xfa, 0x9a, 0x6e, 0xe0},
      {0x6d, 0xb1, 0x4a, 0xcc, 0x9e, 0x21, 0xc8, 0x20, 0xff, 0x28, 0xb1, 0xd5, 0xef, 0x5d, 0xe2, 0xb0},
      {0xdb, 0x92, 0x37, 0x1d, 0x21, 0x26, 0xe9, 0x70, 0x03, 0x24, 0x97, 0x75, 0x04, 0xe8, 0xc9, 0x0e},
  };
  static const uint8_t rotations[4] = {19, 31, 67, 97};
  uint8_t w[4][16], mixed[16];
  for (int i = 0; i < 16; i++) w[0][i] = key[i];
  for (int n = 0; n < 3; n++) {
    one_round(w[n + 1], w[n], constants[n], n);
    if (n) xor_bytes(w[n + 1], w[n + 1], w[n - 1], 16);
  }
  // Decryption takes the keys in reverse, all but the outer two diffused.
  for (int n = 0; n <= ROUNDS; n++) {
    uint8_t *round_key = keys->round_key[decrypt ? ROUNDS - n : n];
    uint8_t *sum = decrypt && n != 0 && n != ROUNDS ? mixed : round_key;
    const uint8_t *next = w[(n + 1) & 3];
    unsigned bytes = rotations[n / 4] / 8, bits = rotations[n / 4] % 8;
    for (unsigned i = 0; i < 16; i++) {
      sum[i] = w[n & 3][i] ^ (next[(i - bytes - 1) & 15] << 8 | next[(i - bytes) & 15]) >> bits;
    }
    if (sum == mixed) diffuse(round_key, mixed);
  }
}

static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  (void)decrypt;
  for (int round = 0; round < ROUNDS - 1; round++, in = out)
    one_round(out, in, keys->round_key[round], round);
  substitute(out, out, keys->round_key[ROUNDS - 1], ROUNDS - 1);
  xor_bytes(out, out, keys->round_key[ROUNDS], 16);
}

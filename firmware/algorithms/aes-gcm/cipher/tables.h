// AES-128 in plain C with T-tables.
#ifndef GCM_CIPHER_TABLES_H
#define GCM_CIPHER_TABLES_H

#include "../../aes/common/columns.h"

#define ROUNDS 10
#define ROW(column, row) ((column) >> 8 * (row)&0xff)

typedef struct {
  uint32_t rounds[ROUNDS + 1][4];
} cipher_key;

static void cipher_start(cipher_key *key, const uint8_t *bytes) {
  uint32_t(*k)[4] = key->rounds, constant = 1;
  for (int c = 0; c < 4; c++) k[0][c] = load_word(bytes + 4 * c);
  for (int round = 0; round < ROUNDS; round++, constant = next_round_constant(constant)) {
    uint32_t word = rotate_right(sub_word(k[round][3]), 8) ^ constant;
    for (int c = 0; c < 4; c++) k[round + 1][c] = word ^= k[round][c];
  }
}

// The column that takes row 0 from a, row 1 from b, and so on.
ALWAYS_INLINE uint32_t mixed(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t(*const t)[256] = aes_encrypt_tables;
  return t[0][ROW(a, 0)] ^ t[1][ROW(b, 1)] ^ t[2][ROW(c, 2)] ^ t[3][ROW(d, 3)];
}

ALWAYS_INLINE uint32_t substituted(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint8_t *const s = aes_sbox;
  return s[ROW(a, 0)] | s[ROW(b, 1)] << 8 | s[ROW(c, 2)] << 16 | (uint32_t)s[ROW(d, 3)] << 24;
}

static void cipher_block(const cipher_key *key, any_word *out, const any_word *in) {
  const uint32_t *k = key->rounds[0];
  uint32_t s0 = in[0] ^ k[0], s1 = in[1] ^ k[1], s2 = in[2] ^ k[2], s3 = in[3] ^ k[3];
  for (int round = 1; round < ROUNDS; round++) {
    k = key->rounds[round];
    const uint32_t t0 = k[0] ^ mixed(s0, s1, s2, s3), t1 = k[1] ^ mixed(s1, s2, s3, s0);
    const uint32_t t2 = k[2] ^ mixed(s2, s3, s0, s1), t3 = k[3] ^ mixed(s3, s0, s1, s2);
    s0 = t0, s1 = t1, s2 = t2, s3 = t3;
  }
  k = key->rounds[ROUNDS];
  out[0] = k[0] ^ substituted(s0, s1, s2, s3), out[1] = k[1] ^ substituted(s1, s2, s3, s0);
  out[2] = k[2] ^ substituted(s2, s3, s0, s1), out[3] = k[3] ^ substituted(s3, s0, s1, s2);
}

#endif

// AES steps on one column, written for size: with Zkne if AES_ZKNE is set, else with the S-box alone.
#ifndef AES_COLUMNS_H
#define AES_COLUMNS_H

#include "bytes.h"
#include "tables.h"

#if AES_ZKNE
#include <ext/zkne.h>

// key ^ the column that `step`, an aes32 instruction, makes of row 0 of a, row 1 of b, and so on.
#define AES_COLUMN(step, key, a, b, c, d) step(step(step(step(key, a, 0), b, 1), c, 2), d, 3)

// One round on the caller's variables s0 to s3.
#define AES_ROUND(step, k0, k1, k2, k3)                 \
  do {                                                  \
    uint32_t t0 = AES_COLUMN(step, k0, s0, s1, s2, s3); \
    uint32_t t1 = AES_COLUMN(step, k1, s1, s2, s3, s0); \
    uint32_t t2 = AES_COLUMN(step, k2, s2, s3, s0, s1); \
    s3 = AES_COLUMN(step, k3, s3, s0, s1, s2);          \
    s0 = t0, s1 = t1, s2 = t2;                          \
  } while (0)

ALWAYS_INLINE uint32_t sub_word(uint32_t w) { return AES_COLUMN(aes32esi, 0, w, w, w, w); }

#else

static inline uint32_t sub_word(uint32_t word) {
  for (int row = 0; row < 4; row++) word = word >> 8 | (uint32_t)aes_sbox[word & 0xff] << 24;
  return word;
}

// Doubles four field elements at once, without the multiplier that a core may lack.
static inline uint32_t double_bytes(uint32_t word) {
  uint32_t high = word & 0x80808080;
  return (word ^ high) << 1 ^ ((high - (high >> 7)) & 0x1b1b1b1b);
}

// Row r becomes 2 (a[r] + a[r+1]) + a[r+1] + (a[r+2] + a[r+3]).
static inline uint32_t mix_column(uint32_t column) {
  uint32_t next = rotate_right(column, 8), pairs = column ^ next;
  return double_bytes(pairs) ^ next ^ rotate_right(pairs, 16);
}

// SubBytes and ShiftRows: byte i comes from byte 5i mod 16, or from 13i in the inverse cipher.
ALWAYS_INLINE void substitute_and_shift(void *out, const void *in, const uint8_t *box, unsigned stride) {
  for (unsigned i = 0, from = 0; i < 16; i++, from = (from + stride) & 15)
    ((uint8_t *)out)[i] = box[((const uint8_t *)in)[from]];
}

#endif

ALWAYS_INLINE uint32_t next_round_constant(uint32_t constant) {
  constant <<= 1;
  return constant == 0x100 ? 0x1b : constant;
}

#endif

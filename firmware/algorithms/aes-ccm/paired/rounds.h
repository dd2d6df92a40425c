// AES-128 rounds on a state in registers, from two primitives: MIX for the inner rounds and SUB for the
// last. With AES_ZKNE each is one instruction; without, it is the lookup that the instruction replaces.
#ifndef CCM_ROUNDS_H
#define CCM_ROUNDS_H

#include "../../aes/common/tables.h"
#include "bytes.h"

#define KEY_WORDS 44

typedef struct {
  uint32_t c0, c1, c2, c3;
} block;

// Hides where a value came from, so that GCC neither folds it into others nor reorders a sum.
ALWAYS_INLINE uint32_t opaque(uint32_t value) {
  __asm__ __inline__("" : "+r"(value));
  return value;
}

#if AES_ZKNE
#include <ext/zkne.h>

#define MIX(sum, column, row) aes32esmi(sum, column, row)
#define SUB(sum, column, row) aes32esi(sum, column, row)

// sum ^ SubWord(RotWord(word))
ALWAYS_INLINE uint32_t add_key_core(uint32_t sum, uint32_t word) {
  uint32_t low = word >> 8;
  return SUB(SUB(SUB(SUB(sum, low, 0), low, 1), low, 2), word << 24, 3);
}

#else

#define MIX(sum, column, row) table_mix(sum, column, row)
#define SUB(sum, column, row) table_sub(sum, column, row, row)

// One register, at the middle of the four tables, reaches them all.
ALWAYS_INLINE uint32_t table_mix(uint32_t sum, uint32_t column, int row) {
  uint32_t middle = opaque((uintptr_t)aes_encrypt_tables[2]);
  uint32_t offset = (row ? column >> (8 * row - 2) : column << 2) & 0x3fc;
  return opaque(sum ^ ((const uint32_t *)opaque(middle + offset))[256 * (row - 2)]);
}

ALWAYS_INLINE uint32_t table_sub(uint32_t sum, uint32_t column, int from, int to) {
  return opaque(sum ^ (uint32_t)aes_sbox[column >> (8 * from) & 0xff] << (8 * to));
}

ALWAYS_INLINE uint32_t add_key_core(uint32_t sum, uint32_t w) {
  return table_sub(table_sub(table_sub(table_sub(sum, w, 1, 0), w, 2, 1), w, 3, 2), w, 0, 3);
}

#endif

#define COLUMN(step, key, a, b, c, d) step(step(step(step(key, a, 0), b, 1), c, 2), d, 3)

#define ROUND(step, s, key)                                                                        \
  (block) {                                                                                        \
    COLUMN(step, key.c0, s.c0, s.c1, s.c2, s.c3), COLUMN(step, key.c1, s.c1, s.c2, s.c3, s.c0),    \
        COLUMN(step, key.c2, s.c2, s.c3, s.c0, s.c1), COLUMN(step, key.c3, s.c3, s.c0, s.c1, s.c2) \
  }

ALWAYS_INLINE block inner_round(block state, block key) { return ROUND(MIX, state, key); }

ALWAYS_INLINE block last_round(block state, block key) { return ROUND(SUB, state, key); }

ALWAYS_INLINE block load_block(const void *bytes) {
  const any_word *words = bytes;
  return (block){words[0], words[1], words[2], words[3]};
}

ALWAYS_INLINE void store_block(void *bytes, block b) {
  any_word *words = bytes;
  words[0] = b.c0, words[1] = b.c1, words[2] = b.c2, words[3] = b.c3;
}

ALWAYS_INLINE block xor_blocks(block a, block b) {
  return (block){a.c0 ^ b.c0, a.c1 ^ b.c1, a.c2 ^ b.c2, a.c3 ^ b.c3};
}

ALWAYS_INLINE block round_key(const uint32_t *keys, int round) { return load_block(keys + 4 * round); }

#endif

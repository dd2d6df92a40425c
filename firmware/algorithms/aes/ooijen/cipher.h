// T-table rounds in C, in the three source versions of van Ooijen's thesis, chosen by VERSION:
//   0  tables are indexed as arrays of words, and the state lives in the output buffer;
//   1  table offsets are computed in bytes, which saves shifts, and the state is a local array;
//   2  the loop over the rounds is unrolled as well.
#ifndef AES_CIPHER_H
#define AES_CIPHER_H

#include "../common/aes.h"
#include "../common/tables.h"

#if VERSION >= 2
#define ROUND_LOOP _Pragma("GCC unroll 14")
#else
#define ROUND_LOOP _Pragma("GCC unroll 1")
#endif

// Its value is the number of columns that ShiftRows moves row 1 by.
typedef enum { ENCRYPT = 1, DECRYPT = 3 } direction;

ALWAYS_INLINE uint32_t row_byte(uint32_t column, int row) { return column >> (8 * row) & 0xff; }

// The byte offset of a row's entry in an interleaved table, in one shift and one mask.
ALWAYS_INLINE uint32_t row_offset(uint32_t column, int row) {
  return (row ? column >> (8 * row - 4) : column << 4) & 0xff0;
}

ALWAYS_INLINE uint32_t lookup(direction way, uint32_t column, int row) {
  const uint32_t *table = way == ENCRYPT ? aes_encrypt_interleaved : aes_decrypt_interleaved;
  if (VERSION == 0) return table[row_byte(column, row) * 4 + (row ^ 2)];
  return load_word((const uint8_t *)table + row_offset(column, row) + 4 * (row ^ 2));
}

// The S-box is the first byte of each entry of the encryption table.
ALWAYS_INLINE uint32_t sbox_by_index(uint32_t column, int row) {
  return aes_encrypt_interleaved[row_byte(column, row) * 4] & 0xff;
}

ALWAYS_INLINE uint32_t sbox_by_offset(uint32_t column, int row) {
  return ((const uint8_t *)aes_encrypt_interleaved)[row_offset(column, row)];
}

ALWAYS_INLINE uint32_t last_lookup(direction way, uint32_t column, int row) {
  if (way == DECRYPT) return (uint32_t)aes_inverse_sbox[row_byte(column, row)] << (8 * row);
  return (VERSION == 0 ? sbox_by_index(column, row) : sbox_by_offset(column, row)) << (8 * row);
}

ALWAYS_INLINE void copy_block(any_word *out, const any_word *in) {
  for (int c = 0; c < 4; c++) out[c] = in[c];
}

ALWAYS_INLINE void xor_block(any_word *out, const any_word *a, const any_word *b) {
  for (int c = 0; c < 4; c++) out[c] = a[c] ^ b[c];
}

ALWAYS_INLINE const any_word *round_key(direction way, const any_word *keys, int round) {
  return keys + 4 * (way == ENCRYPT ? round : AES_ROUNDS - round);
}

ALWAYS_INLINE void cipher_round(direction way, any_word *state, const any_word *key, int last) {
  uint32_t next[4] = {key[0], key[1], key[2], key[3]};
  for (int row = 0; row < 4; row++) {
    for (int c = 0; c < 4; c++) {
      uint32_t column = state[(c + way * row) & 3];
      next[c] ^= last ? last_lookup(way, column, row) : lookup(way, column, row);
    }
  }
  copy_block(state, next);
}

ALWAYS_INLINE void rounds_from(direction way, any_word *state, const any_word *keys, int first) {
  ROUND_LOOP
  for (int round = first; round < AES_ROUNDS; round++)
    cipher_round(way, state, round_key(way, keys, round), 0);
  cipher_round(way, state, round_key(way, keys, AES_ROUNDS), 1);
}

ALWAYS_INLINE void cipher(direction way, any_word *state, const any_word *in, const any_word *keys) {
  xor_block(state, in, round_key(way, keys, 0));
  rounds_from(way, state, keys, 1);
}

// Declares `state`, where a block bound for `out` is worked on; DELIVER puts it there.
#if VERSION == 0
#define STATE_FOR(out) any_word *state = (any_word *)(out)
#define DELIVER(out) (void)0
#else
#define STATE_FOR(out) any_word state[4]
#define DELIVER(out) copy_block((any_word *)(out), state)
#endif

#endif

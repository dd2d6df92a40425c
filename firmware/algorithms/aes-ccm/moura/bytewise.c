// AES-128 step by step as FIPS 197 words it, on a state of bytes in memory. As in TinyCrypt, ShiftRows
// and MixColumns build their result aside and copy it back, and doubling is a function call.
#include <string.h>

#include "../../aes/common/tables.h"
#include "block.h"
#include "dse.h"

// GCC would otherwise see through what a library keeps in a file of its own.
#define LIBRARY_ROUTINE __attribute__((noipa)) static

LIBRARY_ROUTINE uint8_t double_byte(uint8_t b) { return b << 1 ^ (-(b >> 7) & 0x1b); }

LIBRARY_ROUTINE void copy(uint8_t *out, const uint8_t *in, size_t bytes) { memcpy(out, in, bytes); }

static uint8_t triple_byte(uint8_t b) { return double_byte(b) ^ b; }

// The schedule's words are big-endian, as in the standard.
void expand_key(key_schedule *keys, const uint8_t *key) {
  uint32_t *w = keys->words;
  uint8_t constant = 1;
  for (int i = 0; i < 4; i++, key += 4) w[i] = (uint32_t)key[0] << 24 | key[1] << 16 | key[2] << 8 | key[3];
  for (int i = 4; i < 44; i++) {
    uint32_t word = w[i - 1];
    if (i % 4 == 0) {
      word = (uint32_t)(aes_sbox[word >> 16 & 0xff] ^ constant) << 24 | aes_sbox[word >> 8 & 0xff] << 16 |
             aes_sbox[word & 0xff] << 8 | aes_sbox[word >> 24];
      constant = double_byte(constant);
    }
    w[i] = w[i - 4] ^ word;
  }
}

static void add_round_key(uint8_t *state, const uint32_t *key) {
  DSE_PHASE(add_key);
  for (int c = 0; c < 4; c++, state += 4) {
    state[0] ^= key[c] >> 24;
    state[1] ^= key[c] >> 16;
    state[2] ^= key[c] >> 8;
    state[3] ^= key[c];
  }
}

static void sub_bytes(uint8_t *state) {
  DSE_PHASE(sbox);
  for (int i = 0; i < 16; i++) state[i] = aes_sbox[state[i]];
}

static void shift_rows(uint8_t *state) {
  DSE_PHASE(linear);
  uint8_t shifted[16];
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++) shifted[i] = state[5 * i % 16];
  copy(state, shifted, 16);
}

static void mix_column(uint8_t *out, const uint8_t *a) {
  out[0] = double_byte(a[0]) ^ triple_byte(a[1]) ^ a[2] ^ a[3];
  out[1] = a[0] ^ double_byte(a[1]) ^ triple_byte(a[2]) ^ a[3];
  out[2] = a[0] ^ a[1] ^ double_byte(a[2]) ^ triple_byte(a[3]);
  out[3] = triple_byte(a[0]) ^ a[1] ^ a[2] ^ double_byte(a[3]);
}

static void mix_columns(uint8_t *state) {
  DSE_PHASE(linear);
  uint8_t mixed[16];
  for (int c = 0; c < 16; c += 4) mix_column(mixed + c, state + c);
  copy(state, mixed, 16);
}

void encrypt_block(uint8_t *out, const uint8_t *in, const key_schedule *keys) {
  uint8_t state[16];
  copy(state, in, 16);
  add_round_key(state, keys->words);
  for (int round = 1; round <= 10; round++) {
    sub_bytes(state);
    shift_rows(state);
    if (round < 10) mix_columns(state);
    add_round_key(state, keys->words + 4 * round);
  }
  copy(out, state, 16);
}

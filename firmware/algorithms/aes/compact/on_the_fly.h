// AES-128 for size. Round keys are made as they are needed, so no schedule takes up stack.
#ifndef AES_ON_THE_FLY_H
#define AES_ON_THE_FLY_H

#include "../common/columns.h"

#define LAST_ROUND_CONSTANT 0x36

#if AES_ZKNE

static void encrypt_block(any_word *state, const any_word *in, const any_word *key) {
  uint32_t k0 = key[0], k1 = key[1], k2 = key[2], k3 = key[3];
  uint32_t s0 = in[0] ^ k0, s1 = in[1] ^ k1, s2 = in[2] ^ k2, s3 = in[3] ^ k3;
  for (uint32_t constant = 1;; constant = next_round_constant(constant)) {
    uint32_t low = k3 >> 8;
    k0 = AES_COLUMN(aes32esi, k0 ^ constant, low, low, low, k3 << 24);
    k1 ^= k0, k2 ^= k1, k3 ^= k2;
    if (constant == LAST_ROUND_CONSTANT) break;
    AES_ROUND(aes32esmi, k0, k1, k2, k3);
  }
  AES_ROUND(aes32esi, k0, k1, k2, k3);
  state[0] = s0, state[1] = s1, state[2] = s2, state[3] = s3;
}

#else

static void encrypt_block(any_word *state, const any_word *in, const any_word *key) {
  uint32_t round_key[4], shifted[4], word;
  for (int c = 0; c < 4; c++) state[c] = in[c] ^ (round_key[c] = word = key[c]);
  for (uint32_t constant = 1;; constant = next_round_constant(constant)) {
    substitute_and_shift(shifted, state, aes_sbox, 5);
    word = rotate_right(sub_word(word), 8) ^ constant;
    for (int c = 0; c < 4; c++) {
      round_key[c] = word ^= round_key[c];
      state[c] = word ^ (constant == LAST_ROUND_CONSTANT ? shifted[c] : mix_column(shifted[c]));
    }
    if (constant == LAST_ROUND_CONSTANT) return;
  }
}

#endif
#endif

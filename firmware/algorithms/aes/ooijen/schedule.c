// Both key schedules. Version 0 loops, version 1 unrolls, and version 2 also takes S-box offsets in
// bytes.
#include "cipher.h"

#if VERSION >= 1
#define STEP_LOOP _Pragma("GCC unroll 10")
#else
#define STEP_LOOP _Pragma("GCC unroll 1")
#endif

#define STEPS ((AES_SCHEDULE_WORDS - 1) / AES_KEY_WORDS)

static const uint8_t round_constants[] = {
    AES_ROUND_CONSTANT(0), AES_ROUND_CONSTANT(1), AES_ROUND_CONSTANT(2), AES_ROUND_CONSTANT(3),
    AES_ROUND_CONSTANT(4), AES_ROUND_CONSTANT(5), AES_ROUND_CONSTANT(6), AES_ROUND_CONSTANT(7),
    AES_ROUND_CONSTANT(8), AES_ROUND_CONSTANT(9),
};

// sum ^ SubWord(word), with RotWord first if `rotate`.
ALWAYS_INLINE uint32_t add_sub_word(uint32_t sum, uint32_t word, int rotate) {
  for (int row = 0; row < 4; row++) {
    int from = (row + rotate) & 3;
    sum ^= (VERSION >= 2 ? sbox_by_offset(word, from) : sbox_by_index(word, from)) << (8 * row);
  }
  return sum;
}

void aes_expand_key(any_word *keys, const uint8_t *key) {
  uint32_t w[AES_KEY_WORDS];
  for (int i = 0; i < AES_KEY_WORDS; i++) keys[i] = w[i] = load_word(key + 4 * i);
  STEP_LOOP
  for (int step = 0; step < STEPS; step++) {
    keys += AES_KEY_WORDS;
    keys[0] = w[0] = add_sub_word(w[0] ^ round_constants[step], w[AES_KEY_WORDS - 1], 1);
    for (int i = 1; i < 4; i++) keys[i] = w[i] ^= w[i - 1];
    // With every key size the schedule ends four words into a step.
    if (AES_KEY_WORDS > 4 && step == STEPS - 1) break;
    for (int i = 4; i < AES_KEY_WORDS; i++) {
      int substitute = AES_KEY_WORDS == 8 && i == 4;
      keys[i] = w[i] = substitute ? add_sub_word(w[i], w[i - 1], 0) : w[i] ^ w[i - 1];
    }
  }
}

// InvMixColumns on the inner round keys. The S-box cancels the inverse S-box in the table.
void aes_expand_decrypt_key(any_word *keys, const uint8_t *key) {
  aes_expand_key(keys, key);
  ROUND_LOOP
  for (int round = 1; round < AES_ROUNDS; round++) {
    for (int c = 0; c < 4; c++) {
      uint32_t word = keys[4 * round + c], mixed = 0;
      for (int row = 0; row < 4; row++)
        mixed ^= aes_decrypt_interleaved[sbox_by_offset(word, row) * 4 + (row ^ 2)];
      keys[4 * round + c] = mixed;
    }
  }
}

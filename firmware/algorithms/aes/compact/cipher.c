// The block cipher and its key schedules, as short loops.
#include "../common/aes.h"
#include "../common/columns.h"

#if AES_ZKNE
#if AES_ZKND
#include <ext/zknd.h>
#else
// Declared only: without Zknd no decryption is offered, and the linker drops it.
uint32_t aes32dsi(uint32_t, uint32_t, int), aes32dsmi(uint32_t, uint32_t, int);
#endif

static uint32_t unmix_column(uint32_t column) {
  uint32_t w = sub_word(column);
  return AES_COLUMN(aes32dsmi, 0, w, w, w, w);
}

// One column of a round, from the state stored twice over so that ShiftRows needs no wrapping.
ALWAYS_INLINE uint32_t round_column(const uint32_t *s, uint32_t key, int last, int inverse) {
  if (inverse)
    return last ? AES_COLUMN(aes32dsi, key, s[0], s[3], s[2], s[1])
                : AES_COLUMN(aes32dsmi, key, s[0], s[3], s[2], s[1]);
  return last ? AES_COLUMN(aes32esi, key, s[0], s[1], s[2], s[3])
              : AES_COLUMN(aes32esmi, key, s[0], s[1], s[2], s[3]);
}

ALWAYS_INLINE void cipher_round(any_word *state, const any_word *key, int last, int inverse) {
  uint32_t twice[8];
  for (int c = 0; c < 4; c++) twice[c] = twice[c + 4] = state[c];
  for (int c = 0; c < 4; c++) state[c] = round_column(twice + c, key[c], last, inverse);
}

#else

// MixColumns has order four, so three of them are its inverse.
static uint32_t unmix_column(uint32_t column) {
  for (int i = 0; i < 3; i++) column = mix_column(column);
  return column;
}

ALWAYS_INLINE void cipher_round(any_word *state, const any_word *key, int last, int inverse) {
  uint32_t shifted[4];
  substitute_and_shift(shifted, state, inverse ? aes_inverse_sbox : aes_sbox, inverse ? 13 : 5);
  for (int c = 0; c < 4; c++) {
    uint32_t column = shifted[c];
    if (!last) column = inverse ? unmix_column(column) : mix_column(column);
    state[c] = column ^ key[c];
  }
}

#endif

// Goes through the round keys from `key` to `last_key`.
ALWAYS_INLINE void cipher(any_word *state, const any_word *in, const any_word *key, const any_word *last_key,
                          int inverse) {
  for (int c = 0; c < 4; c++) state[c] = in[c] ^ key[c];
  do {
    key += inverse ? -4 : 4;
    cipher_round(state, key, key == last_key, inverse);
  } while (key != last_key);
}

void aes_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  cipher((any_word *)out, (const any_word *)in, keys, keys + 4 * AES_ROUNDS, 0);
}

void aes_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  cipher((any_word *)out, (const any_word *)in, keys + 4 * AES_ROUNDS, keys, 1);
}

void aes_expand_key(any_word *keys, const uint8_t *key) {
  const any_word *end = keys + AES_SCHEDULE_WORDS - AES_KEY_WORDS;
  uint32_t word, constant = 1;
  for (int i = 0; i < AES_KEY_WORDS; i++) keys[i] = word = load_word(key + 4 * i);
  for (unsigned place = 0; keys != end; keys++) {
    if (place == 0 || (AES_KEY_WORDS == 8 && place == 4)) word = sub_word(word);
    if (place == 0) {
      word = rotate_right(word, 8) ^ constant;
      constant = next_round_constant(constant);
    }
    keys[AES_KEY_WORDS] = word ^= keys[0];
    if (++place == AES_KEY_WORDS) place = 0;
  }
}

void aes_expand_decrypt_key(any_word *keys, const uint8_t *key) {
  aes_expand_key(keys, key);
  for (int i = 4; i < 4 * AES_ROUNDS; i++) keys[i] = unmix_column(keys[i]);
}

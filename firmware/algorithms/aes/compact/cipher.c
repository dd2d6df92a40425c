// The block cipher and its key schedules, as short loops.
#include "../common/aes.h"
#include "../common/columns.h"

#if AES_ZKNE

// Goes through the round keys from `key` to `last_key`, `stride` words apart. The inverse cipher shifts rows
// the other way, which is the same as numbering its columns backwards: `one` and `three` then swap.
#define CIPHER(inner, last, key, last_key, stride, one, three)                                 \
  const any_word *k = key, *x = (const any_word *)in;                                          \
  uint32_t s0 = x[0] ^ k[0], s1 = x[one] ^ k[one], s2 = x[2] ^ k[2], s3 = x[three] ^ k[three]; \
  while ((k += stride) != last_key) AES_ROUND(inner, k[0], k[one], k[2], k[three]);            \
  AES_ROUND(last, k[0], k[one], k[2], k[three]);                                               \
  any_word *y = (any_word *)out;                                                               \
  y[0] = s0, y[one] = s1, y[2] = s2, y[three] = s3

void aes_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  CIPHER(aes32esmi, aes32esi, keys, keys + 4 * AES_ROUNDS, 4, 1, 3);
}

#if AES_ZKND
#include <ext/zknd.h>

void aes_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  CIPHER(aes32dsmi, aes32dsi, keys + 4 * AES_ROUNDS, keys, -4, 3, 1);
}

// The S-box cancels the inverse S-box in the instruction.
static uint32_t unmix_column(uint32_t column) {
  uint32_t w = sub_word(column);
  return AES_COLUMN(aes32dsmi, 0, w, w, w, w);
}
#endif

#else

// MixColumns has order four, so three of them are its inverse.
static uint32_t unmix_column(uint32_t column) {
  for (int i = 0; i < 3; i++) column = mix_column(column);
  return column;
}

// Goes through the round keys from `key` to `last_key`.
ALWAYS_INLINE void cipher(any_word *state, const any_word *in, const any_word *key, const any_word *last_key,
                          int inverse) {
  for (int c = 0; c < 4; c++) state[c] = in[c] ^ key[c];
  do {
    key += inverse ? -4 : 4;
    uint32_t shifted[4];
    substitute_and_shift(shifted, state, inverse ? aes_inverse_sbox : aes_sbox, inverse ? 13 : 5);
    for (int c = 0; c < 4; c++) {
      uint32_t column = shifted[c];
      if (key != last_key) column = inverse ? unmix_column(column) : mix_column(column);
      state[c] = column ^ key[c];
    }
  } while (key != last_key);
}

void aes_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  cipher((any_word *)out, (const any_word *)in, keys, keys + 4 * AES_ROUNDS, 0);
}

void aes_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  cipher((any_word *)out, (const any_word *)in, keys + 4 * AES_ROUNDS, keys, 1);
}

#endif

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

#if AES_ZKND || !AES_ZKNE
void aes_expand_decrypt_key(any_word *keys, const uint8_t *key) {
  aes_expand_key(keys, key);
  for (int i = 4; i < 4 * AES_ROUNDS; i++) keys[i] = unmix_column(keys[i]);
}
#endif

// AES-128 with Zkne: a loop of two rounds that loads each round key as it goes.
#include "../../aes/common/columns.h"
#include "block.h"

void expand_key(key_schedule *keys, const uint8_t *key) {
  uint32_t *w = keys->words, constant = 1;
  for (int i = 0; i < 4; i++) w[i] = load_word(key + 4 * i);
  for (; w != keys->words + 40; w += 4, constant = next_round_constant(constant)) {
    w[4] = w[0] ^ rotate_right(sub_word(w[3]), 8) ^ constant;
    w[5] = w[1] ^ w[4];
    w[6] = w[2] ^ w[5];
    w[7] = w[3] ^ w[6];
  }
}

#define ROUND(step, to, from, key)                                        \
  to[0] = AES_COLUMN(step, (key)[0], from[0], from[1], from[2], from[3]); \
  to[1] = AES_COLUMN(step, (key)[1], from[1], from[2], from[3], from[0]); \
  to[2] = AES_COLUMN(step, (key)[2], from[2], from[3], from[0], from[1]); \
  to[3] = AES_COLUMN(step, (key)[3], from[3], from[0], from[1], from[2])

void encrypt_block(uint8_t *out, const uint8_t *in, const key_schedule *keys) {
  const uint32_t *key = keys->words;
  uint32_t x[4] = {load_word(in) ^ key[0], load_word(in + 4) ^ key[1], load_word(in + 8) ^ key[2],
                   load_word(in + 12) ^ key[3]};
  uint32_t y[4];
  for (;; key += 8) {
    ROUND(aes32esmi, y, x, key + 4);
    if (key == keys->words + 32) break;
    ROUND(aes32esmi, x, y, key + 8);
  }
  any_word *result = (any_word *)out;
  ROUND(aes32esi, result, y, key + 8);
}

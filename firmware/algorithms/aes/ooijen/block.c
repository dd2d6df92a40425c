// One block, and CBC.
#include "cipher.h"

void aes_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  STATE_FOR(out);
  cipher(ENCRYPT, state, (const any_word *)in, keys);
  DELIVER(out);
}

void aes_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in) {
  STATE_FOR(out);
  cipher(DECRYPT, state, (const any_word *)in, keys);
  DELIVER(out);
}

void aes_cbc_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                           const uint8_t *iv) {
  any_word chain[4];
  copy_block(chain, (const any_word *)iv);
  for (const uint8_t *end = in + bytes; in != end; in += 16, out += 16) {
    STATE_FOR(out);
    xor_block(state, (const any_word *)in, chain);
    cipher(ENCRYPT, state, state, keys);
    copy_block(chain, state);
    DELIVER(out);
  }
}

void aes_cbc_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                           const uint8_t *iv) {
  for (const uint8_t *end = in + bytes; in != end; iv = in, in += 16, out += 16) {
    STATE_FOR(out);
    cipher(DECRYPT, state, (const any_word *)in, keys);
    xor_block(state, state, (const any_word *)iv);
    DELIVER(out);
  }
}

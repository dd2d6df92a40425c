// Whole calls: a key schedule on the stack, then the operation that takes round keys.
#include "aes.h"
#include "dse.h"

#define EXPAND(schedule)             \
  any_word keys[AES_SCHEDULE_WORDS]; \
  DSE_PHASE(key_schedule);           \
  schedule(keys, key);               \
  DSE_PHASE(message)

void aes_encrypt(const uint8_t *key, uint8_t *out, const uint8_t *in) {
  EXPAND(aes_expand_key);
  aes_encrypt_keyed(keys, out, in);
}

void aes_decrypt(const uint8_t *key, uint8_t *out, const uint8_t *in) {
  EXPAND(aes_expand_decrypt_key);
  aes_decrypt_keyed(keys, out, in);
}

void aes_cbc_encrypt(const uint8_t *key, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *iv) {
  EXPAND(aes_expand_key);
  aes_cbc_encrypt_keyed(keys, out, in, bytes, iv);
}

void aes_cbc_decrypt(const uint8_t *key, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *iv) {
  EXPAND(aes_expand_decrypt_key);
  aes_cbc_decrypt_keyed(keys, out, in, bytes, iv);
}

void aes_ctr(const uint8_t *key, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *counter) {
  EXPAND(aes_expand_key);
  aes_ctr_keyed(keys, out, in, bytes, counter);
}

// CBC and CTR over the block functions, which here may work in place.
#include "../common/aes.h"

ALWAYS_INLINE void xor_block(uint8_t *out, const uint8_t *a, const uint8_t *b) {
  for (int i = 0; i < 16; i += 4) store_word(out + i, load_word(a + i) ^ load_word(b + i));
}

void aes_cbc_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                           const uint8_t *iv) {
  for (const uint8_t *end = in + bytes; in != end; iv = out, in += 16, out += 16) {
    xor_block(out, in, iv);
    aes_encrypt_keyed(keys, out, out);
  }
}

void aes_cbc_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                           const uint8_t *iv) {
  for (const uint8_t *end = in + bytes; in != end; iv = in, in += 16, out += 16) {
    aes_decrypt_keyed(keys, out, in);
    xor_block(out, out, iv);
  }
}

void aes_ctr_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                   const uint8_t *first_counter) {
  _Alignas(4) uint8_t stream[16];
  for (size_t i = 0; i < bytes; i++) {
    if (i % 16 == 0) {
      // The counter is the first one plus the block's number, so it needs no memory of its own.
      size_t sum = i / 16;
      for (int at = 15; at >= 0; at--, sum >>= 8) stream[at] = sum += first_counter[at];
      aes_encrypt_keyed(keys, stream, stream);
    }
    out[i] = in[i] ^ stream[i % 16];
  }
}

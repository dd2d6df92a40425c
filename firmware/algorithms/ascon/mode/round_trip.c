// The operation of Moura's table 5.1, over any implementation.
#include <stddef.h>
#include <stdint.h>

#include "parameters.h"

void ascon_encrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                   size_t ad_bytes, const uint8_t *nonce, const uint8_t *key);
int ascon_decrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key);

// Writes the ciphertext, the tag, and the plaintext that decrypting them gave.
int ascon_round_trip(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                     size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  size_t sealed_bytes = message_bytes + ASCON_TAG_BYTES;
  ascon_encrypt(output, message, message_bytes, ad, ad_bytes, nonce, key);
  return ascon_decrypt(output + sealed_bytes, output, sealed_bytes, ad, ad_bytes, nonce, key);
}

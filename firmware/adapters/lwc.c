// Lets the harness call an implementation with the LWC interface. Only the inner call is measured.
#include <api.h>
#include <stddef.h>

#include "crypto_aead.h"
#include "crypto_hash.h"

// flow/simulation/verdict.py puts these into words.
enum { WRONG_LENGTH = 0x0D5E0001, OTHER_SIZES = 0x0D5E0002 };

typedef unsigned char byte;

#ifdef CRYPTO_KEYBYTES
int dse_lwc_encrypt(byte *output, const byte *message, size_t message_bytes, const byte *ad, size_t ad_bytes,
                    const byte *nonce, const byte *key, size_t nonce_bytes, size_t key_bytes,
                    size_t tag_bytes) {
  if (key_bytes != CRYPTO_KEYBYTES || nonce_bytes != CRYPTO_NPUBBYTES || tag_bytes != CRYPTO_ABYTES) {
    return OTHER_SIZES;
  }
  unsigned long long length = -1;
  const int status =
      crypto_aead_encrypt(output, &length, message, message_bytes, ad, ad_bytes, NULL, nonce, key);
  return status ? status : length == message_bytes + tag_bytes ? 0 : WRONG_LENGTH;
}

int dse_lwc_decrypt(byte *output, const byte *message, size_t message_bytes, const byte *ad, size_t ad_bytes,
                    const byte *nonce, const byte *key, size_t nonce_bytes, size_t key_bytes,
                    size_t tag_bytes) {
  if (key_bytes != CRYPTO_KEYBYTES || nonce_bytes != CRYPTO_NPUBBYTES || tag_bytes != CRYPTO_ABYTES) {
    return OTHER_SIZES;
  }
  unsigned long long length = -1;
  const int status =
      crypto_aead_decrypt(output, &length, NULL, message, message_bytes, ad, ad_bytes, nonce, key);
  return status ? status : length == message_bytes - tag_bytes ? 0 : WRONG_LENGTH;
}
#endif

#ifdef CRYPTO_BYTES
int dse_lwc_hash(byte *output, size_t output_bytes, const byte *message, size_t message_bytes) {
  if (output_bytes != CRYPTO_BYTES) return OTHER_SIZES;
  // Through memory, or this would be a tail call, and the testbench would see no call to measure.
  volatile int status = crypto_hash(output, message, message_bytes);
  return status;
}
#endif

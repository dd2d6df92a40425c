// Lets the harness call an implementation with the LWC interface. Only the inner call is measured.
#include <api.h>

#include "lwc.h"
#include "status.h"

typedef unsigned char byte;

// The host reads this many bytes of the output.
size_t dse_output_length;

#ifdef DSE_CRYPTO_KEYBYTES
static int has_sizes(size_t key_bytes, size_t nonce_bytes) {
  return key_bytes == CRYPTO_KEYBYTES && nonce_bytes == CRYPTO_NPUBBYTES &&
         DSE_CRYPTO_ABYTES == CRYPTO_ABYTES;
}

// CRYPTO_ABYTES is the most by which a ciphertext is longer than its plaintext.
static int accept(unsigned long long plain, unsigned long long sealed, size_t output) {
  dse_output_length = output;
  return plain <= sealed && sealed - plain <= CRYPTO_ABYTES ? 0 : WRONG_LENGTH;
}

int dse_lwc_encrypt(byte *output, const byte *message, size_t message_bytes, const byte *ad, size_t ad_bytes,
                    const byte *nonce, const byte *key, size_t nonce_bytes, size_t key_bytes) {
  secret_number number;
  unsigned long long length = -1;
  if (!has_sizes(key_bytes, nonce_bytes)) return OTHER_SIZES;
  const int status = crypto_aead_encrypt(output, &length, message, message_bytes, ad, ad_bytes,
                                         counting(number), nonce, key);
  return status ? status : accept(message_bytes, length, length);
}

int dse_lwc_decrypt(byte *output, const byte *message, size_t message_bytes, const byte *ad, size_t ad_bytes,
                    const byte *nonce, const byte *key, size_t nonce_bytes, size_t key_bytes) {
  secret_number number;
  unsigned long long length = -1;
  if (!has_sizes(key_bytes, nonce_bytes)) return OTHER_SIZES;
  const int status = crypto_aead_decrypt(output, &length, counting(number), message, message_bytes, ad,
                                         ad_bytes, nonce, key);
  return status ? status : accept(length, message_bytes, length);
}
#endif

#ifdef DSE_CRYPTO_BYTES
int dse_lwc_hash(byte *output, size_t output_bytes, const byte *message, size_t message_bytes) {
  if (output_bytes != CRYPTO_BYTES) return OTHER_SIZES;
  // Through memory, or this would be a tail call, and the testbench would see no call to measure.
  volatile int status = crypto_hash(output, message, message_bytes);
  return status;
}
#endif

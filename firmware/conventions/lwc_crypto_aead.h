// What NIST's benchmarking framework gives a cipher's folder: the interface, and a record that lists it.
#ifndef DSE_LWC_CRYPTO_AEAD_H
#define DSE_LWC_CRYPTO_AEAD_H

#include "crypto_aead.h"

typedef struct {
  const char *variant, *implementation;
  int key_bytes, nonce_bytes, tag_bytes;
  __typeof__(crypto_aead_encrypt) *encrypt;
  __typeof__(crypto_aead_decrypt) *decrypt;
} aead_ctx;

#endif

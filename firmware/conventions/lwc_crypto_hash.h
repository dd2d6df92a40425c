// What NIST's benchmarking framework gives a hash's folder: the interface, and a record that lists it.
#ifndef DSE_LWC_CRYPTO_HASH_H
#define DSE_LWC_CRYPTO_HASH_H

#include "crypto_hash.h"

typedef struct {
  const char *variant, *implementation;
  int digest_bytes;
  __typeof__(crypto_hash) *hash;
} hash_ctx;

#endif

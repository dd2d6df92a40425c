// Whole blocks, each on its own. A cipher's header gives BLOCK_BYTES, the type `schedule`, and
// `expand_key` and `transform` for either direction.
#include <stdbool.h>

#include "big_endian.h"
#include "bytes.h"

#if CIPHER_ARIA
#include "aria.h"
#elif CIPHER_GOST
#include "gost.h"
#elif CIPHER_HIGHT
#include "hight.h"
#elif CIPHER_IDEA
#include "idea.h"
#elif CIPHER_NOEKEON
#include "noekeon.h"
#elif CIPHER_SEED
#include "seed.h"
#elif CIPHER_SIMON
#include "simon.h"
#endif

static void ecb(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *key, bool decrypt) {
  schedule keys;
  expand_key(&keys, key, decrypt);
  for (size_t at = 0; at < bytes; at += BLOCK_BYTES) transform(out + at, in + at, &keys, decrypt);
}

void ecb_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *key) {
  ecb(out, in, bytes, key, false);
}

void ecb_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *key) {
  ecb(out, in, bytes, key, true);
}

void ecb_encrypt_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *key) {
  ecb(out, in, bytes, key, false);
  ecb(out + bytes, out, bytes, key, true);
}

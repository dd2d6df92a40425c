// AES-128 for size, which keeps nothing but the caller's key.
#ifndef GCM_CIPHER_COMPACT_H
#define GCM_CIPHER_COMPACT_H

#include "../../aes/compact/on_the_fly.h"

typedef const any_word *cipher_key;

ALWAYS_INLINE void cipher_start(cipher_key *key, const uint8_t *bytes) { *key = (const any_word *)bytes; }

ALWAYS_INLINE void cipher_block(const cipher_key *key, any_word *out, const any_word *in) {
  encrypt_block(out, in, *key);
}

#endif

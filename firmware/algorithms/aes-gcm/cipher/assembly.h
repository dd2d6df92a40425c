// The AES family's unrolled assembly. One block is counter mode on zeros, so that the rounds are linked once.
#ifndef GCM_CIPHER_ASSEMBLY_H
#define GCM_CIPHER_ASSEMBLY_H

#include "../../aes/common/aes.h"

typedef struct {
  any_word words[AES_SCHEDULE_WORDS];
} cipher_key;

ALWAYS_INLINE void cipher_start(cipher_key *key, const uint8_t *bytes) { aes_expand_key(key->words, bytes); }

ALWAYS_INLINE void cipher_block(const cipher_key *key, any_word *out, const any_word *in) {
  static const uint32_t zeros[4];
  aes_ctr_keyed(key->words, (uint8_t *)out, (const uint8_t *)zeros, 16, (const uint8_t *)in);
}

#endif

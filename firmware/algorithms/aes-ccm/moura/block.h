// The block cipher under the mode code: byte-wise (bytewise.c) or with Zkne (zkne.c).
#ifndef CCM_BLOCK_H
#define CCM_BLOCK_H

#include "bytes.h"

typedef struct {
  uint32_t words[44];
} key_schedule;

void expand_key(key_schedule *keys, const uint8_t *key);

// `out` may be `in`.
void encrypt_block(uint8_t *out, const uint8_t *in, const key_schedule *keys);

#endif

// ChaCha20 for size: one quarter round, looped over a state in memory.
#ifndef CHACHA20_H
#define CHACHA20_H

#include "../common/chacha.h"

typedef struct {
  uint32_t input[16];
} chacha20;

ALWAYS_INLINE void chacha20_start(chacha20 *cipher, const uint8_t *key, const uint8_t *nonce) {
  static const uint32_t constants[] = {CHACHA_CONSTANTS};
  for (int i = 0; i < 8; i++) cipher->input[4 + i] = load_word(key + 4 * i);
  for (int i = 0; i < 4; i++) {
    cipher->input[i] = constants[i];
    cipher->input[CHACHA_COUNTER + i] = i ? load_word(nonce + 4 * i - 4) : 0;
  }
}

static void chacha20_stream(chacha20 *cipher, uint32_t *x) {
  for (int i = 0; i < 16; i++) x[i] = cipher->input[i];
  for (unsigned quarter = 0; quarter < 80; quarter++) {
    // Each row lies one place further on in a diagonal round.
    unsigned slant = quarter / 4 % 2;
    uint32_t *a = x + quarter % 4, *b = x + 4 + (quarter + slant) % 4;
    uint32_t *c = x + 8 + (quarter + 2 * slant) % 4, *d = x + 12 + (quarter - slant) % 4;
    uint32_t va = *a, vb = *b, vc = *c, vd = *d;
    QUARTER_ROUND(va, vb, vc, vd);
    *a = va, *b = vb, *c = vc, *d = vd;
  }
  for (int i = 0; i < 16; i++) x[i] += cipher->input[i];
  cipher->input[CHACHA_COUNTER]++;
}

ALWAYS_INLINE void chacha20_xor(chacha20 *cipher, uint8_t *out, const uint8_t *in, size_t bytes) {
  uint32_t stream[16];
  for (size_t i = 0; i < bytes; i++) {
    if (i % 64 == 0) chacha20_stream(cipher, stream);
    out[i] = in[i] ^ ((const uint8_t *)stream)[i % 64];
  }
}

#endif

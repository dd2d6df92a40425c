// ChaCha20 as portable C is usually written: the state is copied, mixed in a loop of double rounds,
// serialised to bytes, and XORed into the message a byte at a time.
#ifndef CHACHA20_H
#define CHACHA20_H

#include <string.h>

#include "../common/chacha.h"
#include "endian.h"

typedef struct {
  uint32_t input[16];
} chacha20;

static void chacha20_start(chacha20 *cipher, const uint8_t *key, const uint8_t *nonce) {
  static const uint32_t constants[] = {CHACHA_CONSTANTS};
  for (int i = 0; i < 4; i++) cipher->input[i] = constants[i];
  for (int i = 0; i < 8; i++) cipher->input[4 + i] = read_little_endian(key + 4 * i);
  cipher->input[CHACHA_COUNTER] = 0;
  for (int i = 0; i < 3; i++) cipher->input[13 + i] = read_little_endian(nonce + 4 * i);
}

static void chacha20_stream(chacha20 *cipher, void *stream) {
  uint32_t x[16];
  memcpy(x, cipher->input, sizeof x);
  for (int round = 0; round < 20; round += 2) {
    COLUMN(x, 0);
    COLUMN(x, 1);
    COLUMN(x, 2);
    COLUMN(x, 3);
    DIAGONAL(x, 0);
    DIAGONAL(x, 1);
    DIAGONAL(x, 2);
    DIAGONAL(x, 3);
  }
  for (int i = 0; i < 16; i++) write_little_endian((uint8_t *)stream + 4 * i, x[i] + cipher->input[i]);
  cipher->input[CHACHA_COUNTER]++;
}

static void chacha20_xor(chacha20 *cipher, uint8_t *out, const uint8_t *in, size_t bytes) {
  uint8_t stream[64];
  for (size_t i = 0; i < bytes; i++) {
    if (i % 64 == 0) chacha20_stream(cipher, stream);
    out[i] = in[i] ^ stream[i % 64];
  }
}

#endif

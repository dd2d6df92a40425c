// ChaCha20 with the state in registers.
#ifndef CHACHA20_H
#define CHACHA20_H

#include "../common/chacha.h"

#define EACH_WORD(i) _Pragma("GCC unroll 16") for (int i = 0; i < 16; i++)

typedef struct {
  uint32_t input[16];
  // Only column 0 holds the counter, so the other three columns of the first round are the same
  // for every block. This is the input with those done.
  uint32_t started[16];
} chacha20;

ALWAYS_INLINE void chacha20_start(chacha20 *cipher, const uint8_t *key, const uint8_t *nonce) {
  uint32_t x[16] = {CHACHA_CONSTANTS};
  EACH_WORD(i) {
    if (i >= 4 && i < CHACHA_COUNTER) x[i] = load_word(key + 4 * (i - 4));
    if (i > CHACHA_COUNTER) x[i] = load_word(nonce + 4 * (i - 13));
    cipher->input[i] = x[i];
  }
  COLUMN(x, 1);
  COLUMN(x, 2);
  COLUMN(x, 3);
  EACH_WORD(i) if (i % 4) cipher->started[i] = x[i];
}

// XORs the whole blocks of a string with the key stream. If bytes are left over, the next block
// of the key stream goes to `stream`.
__attribute__((noinline)) static void chacha20_blocks(chacha20 *cipher, uint8_t *out, const uint8_t *in,
                                                      size_t bytes, uint32_t *stream) {
  for (; bytes; bytes -= 64, in += 64, out += 64) {
    uint32_t x[16];
    EACH_WORD(i) x[i] = i % 4 ? cipher->started[i] : cipher->input[i];
    for (int left = 10;;) {
      COLUMN(x, 0);
      DIAGONAL(x, 0);
      DIAGONAL(x, 1);
      DIAGONAL(x, 2);
      DIAGONAL(x, 3);
      if (--left == 0) break;
      COLUMN(x, 1);
      COLUMN(x, 2);
      COLUMN(x, 3);
    }
    EACH_WORD(i) x[i] += cipher->input[i];
    cipher->input[CHACHA_COUNTER]++;
    if (bytes < 64) {
      EACH_WORD(i) stream[i] = x[i];
      return;
    }
    EACH_WORD(i) store_word(out + 4 * i, load_word(in + 4 * i) ^ x[i]);
  }
}

ALWAYS_INLINE void chacha20_stream(chacha20 *cipher, uint32_t *stream) {
  chacha20_blocks(cipher, NULL, NULL, 1, stream);
}

// Encrypts or decrypts. Only the last call may have a length that is not whole blocks.
ALWAYS_INLINE void chacha20_xor(chacha20 *cipher, uint8_t *out, const uint8_t *in, size_t bytes) {
  uint32_t stream[16];
  chacha20_blocks(cipher, out, in, bytes, stream);
  size_t whole = bytes & ~63u;
  xor_bytes(out + whole, in + whole, (const uint8_t *)stream, bytes - whole);
}

#endif

// ChaCha20-Poly1305 (RFC 8439): the interface, and the parts of ChaCha20 that all implementations
// share. The key has 32 bytes, the nonce 12 and the tag 16. Buffers may have any alignment.
#ifndef CHACHA_H
#define CHACHA_H

#include "bytes.h"
#include "dse.h"

#define TAG_BYTES 16

// Writes the ciphertext, then the tag.
void chacha20_poly1305_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                               size_t ad_bytes, const uint8_t *nonce, const uint8_t *key);

// `bytes` counts the tag too. Returns 0, or -1 with the output wiped if the tag is wrong.
int chacha20_poly1305_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                              size_t ad_bytes, const uint8_t *nonce, const uint8_t *key);

// "expand 32-byte k"
#define CHACHA_CONSTANTS 0x61707865, 0x3320646e, 0x79622d32, 0x6b206574
#define CHACHA_COUNTER 12

// The bits of r that Poly1305 keeps: in its first word, and in each of the other three.
#define POLY1305_CLAMP_FIRST 0x0fffffff
#define POLY1305_CLAMP_REST 0x0ffffffc

#if CHACHA_ZBKB
#include <ext/zbkb.h>
#define ROTATE_LEFT(word, bits) rori(word, 32 - (bits))
#else
#define ROTATE_LEFT(word, bits) rotate_right(word, 32 - (bits))
#endif

#define QUARTER_ROUND(a, b, c, d)       \
  do {                                  \
    a += b, d = ROTATE_LEFT(d ^ a, 16); \
    c += d, b = ROTATE_LEFT(b ^ c, 12); \
    a += b, d = ROTATE_LEFT(d ^ a, 8);  \
    c += d, b = ROTATE_LEFT(b ^ c, 7);  \
  } while (0)

#define COLUMN(x, i) QUARTER_ROUND(x[i], x[4 + (i)], x[8 + (i)], x[12 + (i)])
#define DIAGONAL(x, i) QUARTER_ROUND(x[i], x[4 + ((i) + 1) % 4], x[8 + ((i) + 2) % 4], x[12 + ((i) + 3) % 4])

#endif

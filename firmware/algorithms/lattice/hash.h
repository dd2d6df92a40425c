// A whole hash of two strings.
#ifndef HASH_H
#define HASH_H

#include "poly.h"

void hash(size_t rate, uint8_t suffix, uint8_t *out, size_t out_bytes, const uint8_t *first,
          size_t first_bytes, const uint8_t *second, size_t second_bytes);

#define SHA3_256(out, ...) hash(SHA3_256_RATE_BYTES, SHA3_SUFFIX, out, 32, __VA_ARGS__)
#define SHA3_512(out, ...) hash(SHA3_512_RATE_BYTES, SHA3_SUFFIX, out, 64, __VA_ARGS__)
#define SHAKE256(...) hash(SHAKE256_RATE_BYTES, SHAKE_SUFFIX, __VA_ARGS__)

#endif

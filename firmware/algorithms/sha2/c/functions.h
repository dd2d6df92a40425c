// The functions of FIPS 180-4, section 4.1: in plain C, or from Zknh if ZKNH is set.
#ifndef SHA2_FUNCTIONS_H
#define SHA2_FUNCTIONS_H

#include "../mode/sha2.h"
#include "bytes.h"

#if ZKNH
#include <ext/zknh.h>
#endif

ALWAYS_INLINE word choose(word x, word y, word z) { return z ^ (x & (y ^ z)); }
ALWAYS_INLINE word majority(word x, word y, word z) { return y ^ ((x ^ y) & (y ^ z)); }
ALWAYS_INLINE word rotr(word x, unsigned n) { return x >> n | x << (8 * sizeof x - n); }

#if SHA_256 && ZKNH
ALWAYS_INLINE word big_sigma0(word x) { return sha256sum0(x); }
ALWAYS_INLINE word big_sigma1(word x) { return sha256sum1(x); }
ALWAYS_INLINE word small_sigma0(word x) { return sha256sig0(x); }
ALWAYS_INLINE word small_sigma1(word x) { return sha256sig1(x); }
#elif SHA_256
ALWAYS_INLINE word big_sigma0(word x) { return rotr(x, 2) ^ rotr(x, 13) ^ rotr(x, 22); }
ALWAYS_INLINE word big_sigma1(word x) { return rotr(x, 6) ^ rotr(x, 11) ^ rotr(x, 25); }
ALWAYS_INLINE word small_sigma0(word x) { return rotr(x, 7) ^ rotr(x, 18) ^ x >> 3; }
ALWAYS_INLINE word small_sigma1(word x) { return rotr(x, 17) ^ rotr(x, 19) ^ x >> 10; }
#elif ZKNH
#define BY_HALVES(high, low, x) ((word)high(x >> 32, x) << 32 | low(x, x >> 32))
ALWAYS_INLINE word big_sigma0(word x) { return BY_HALVES(sha512sum0r, sha512sum0r, x); }
ALWAYS_INLINE word big_sigma1(word x) { return BY_HALVES(sha512sum1r, sha512sum1r, x); }
ALWAYS_INLINE word small_sigma0(word x) { return BY_HALVES(sha512sig0h, sha512sig0l, x); }
ALWAYS_INLINE word small_sigma1(word x) { return BY_HALVES(sha512sig1h, sha512sig1l, x); }
#else
ALWAYS_INLINE word big_sigma0(word x) { return rotr(x, 28) ^ rotr(x, 34) ^ rotr(x, 39); }
ALWAYS_INLINE word big_sigma1(word x) { return rotr(x, 14) ^ rotr(x, 18) ^ rotr(x, 41); }
ALWAYS_INLINE word small_sigma0(word x) { return rotr(x, 1) ^ rotr(x, 8) ^ x >> 7; }
ALWAYS_INLINE word small_sigma1(word x) { return rotr(x, 19) ^ rotr(x, 61) ^ x >> 6; }
#endif

#endif

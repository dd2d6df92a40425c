// Ascon-128 with the LWC interface, as plainly as it can be written.
#include <stdint.h>
#include <string.h>

#include "api.h"
#include "crypto_aead.h"

typedef unsigned char byte;
typedef unsigned long long length;

static uint64_t rotate(uint64_t x, int n) { return x >> n | x << (64 - n); }

static uint64_t load(const byte *bytes) {
  uint64_t x = 0;
  for (int i = 0; i < 8; i++) x = x << 8 | bytes[i];
  return x;
}

static void permute(uint64_t x[5], int rounds) {
  for (int round = 12 - rounds; round < 12; round++) {
    x[2] ^= 0xF0 - 0x0F * round;
    const uint64_t a = x[0] ^ x[4], b = x[1], c = x[2] ^ x[1], d = x[3], e = x[4] ^ x[3];
    uint64_t t[5] = {a ^ (~b & c), b ^ (~c & d), c ^ (~d & e), d ^ (~e & a), e ^ (~a & b)};
    t[1] ^= t[0], t[0] ^= t[4], t[3] ^= t[2], t[2] = ~t[2];
    x[0] = t[0] ^ rotate(t[0], 19) ^ rotate(t[0], 28);
    x[1] = t[1] ^ rotate(t[1], 61) ^ rotate(t[1], 39);
    x[2] = t[2] ^ rotate(t[2], 1) ^ rotate(t[2], 6);
    x[3] = t[3] ^ rotate(t[3], 10) ^ rotate(t[3], 17);
    x[4] = t[4] ^ rotate(t[4], 7) ^ rotate(t[4], 41);
  }
}

static void duplex(uint64_t x[5], byte *out, const byte *in, size_t size, int decrypting) {
  for (size_t i = 0; i < size; i++) {
    const int shift = 56 - 8 * (i % 8);
    const byte mixed = in[i] ^ x[0] >> shift;
    x[0] ^= (uint64_t)(decrypting ? mixed : in[i]) << shift;
    if (out) out[i] = mixed;
    if (i % 8 == 7) permute(x, 6);
  }
  x[0] ^= 0x80ull << (56 - 8 * (size % 8));
}

static void run(byte *out, byte *tag, const byte *in, size_t size, const byte *ad, size_t ad_size,
                const byte *nonce, const byte *key, int decrypting) {
  const uint64_t k0 = load(key), k1 = load(key + 8);
  uint64_t x[5] = {0x80400C0600000000, k0, k1, load(nonce), load(nonce + 8)};
  permute(x, 12);
  x[3] ^= k0, x[4] ^= k1;
  if (ad_size) {
    duplex(x, NULL, ad, ad_size, 0);
    permute(x, 6);
  }
  x[4] ^= 1;
  duplex(x, out, in, size, decrypting);
  x[1] ^= k0, x[2] ^= k1;
  permute(x, 12);
  x[3] ^= k0, x[4] ^= k1;
  for (int i = 0; i < CRYPTO_ABYTES; i++) tag[i] = x[3 + i / 8] >> (56 - 8 * (i % 8));
}

int crypto_aead_encrypt(byte *c, length *clen, const byte *m, length mlen, const byte *ad, length adlen,
                        const byte *nsec, const byte *npub, const byte *k) {
  run(c, c + mlen, m, mlen, ad, adlen, npub, k, 0);
  *clen = mlen + CRYPTO_ABYTES;
  return 0;
}

int crypto_aead_decrypt(byte *m, length *mlen, byte *nsec, const byte *c, length clen, const byte *ad,
                        length adlen, const byte *npub, const byte *k) {
  byte tag[CRYPTO_ABYTES];
  *mlen = clen - CRYPTO_ABYTES;
  run(m, tag, c, *mlen, ad, adlen, npub, k, 1);
  return memcmp(tag, c + *mlen, CRYPTO_ABYTES) ? -1 : 0;
}

// The construction of RFC 8439, section 2.8. Include it after a ChaCha20 and a Poly1305 that define
// the types and functions used here.
#ifndef AEAD_H
#define AEAD_H

#include "chacha.h"

ALWAYS_INLINE void start(chacha20 *cipher, poly1305 *mac, const uint8_t *ad, size_t ad_bytes,
                         const uint8_t *nonce, const uint8_t *key) {
  DSE_PHASE(initialise);
  uint32_t block[16];
  chacha20_start(cipher, key, nonce);
  chacha20_stream(cipher, block);
  poly1305_start(mac, block);
  DSE_PHASE(ad);
  poly1305_absorb(mac, ad, ad_bytes);
  DSE_PHASE(message);
}

ALWAYS_INLINE void finish(poly1305 *mac, uint8_t *tag, size_t ad_bytes, size_t bytes) {
  DSE_PHASE(tag);
  uint32_t lengths[4] = {ad_bytes, 0, bytes, 0};
  poly1305_absorb(mac, (const uint8_t *)lengths, sizeof lengths);
  poly1305_finish(mac, tag);
}

void chacha20_poly1305_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                               size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  chacha20 cipher;
  poly1305 mac;
  start(&cipher, &mac, ad, ad_bytes, nonce, key);
  chacha20_xor(&cipher, out, in, bytes);
  poly1305_absorb(&mac, out, bytes);
  finish(&mac, out + bytes, ad_bytes, bytes);
}

int chacha20_poly1305_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                              size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  if (bytes < TAG_BYTES) return -1;
  bytes -= TAG_BYTES;
  chacha20 cipher;
  poly1305 mac;
  _Alignas(4) uint8_t tag[TAG_BYTES];
  start(&cipher, &mac, ad, ad_bytes, nonce, key);
  poly1305_absorb(&mac, in, bytes);
  chacha20_xor(&cipher, out, in, bytes);
  finish(&mac, tag, ad_bytes, bytes);
  return check_tag(tag, in + bytes, TAG_BYTES, out, bytes);
}

#endif

// AES-128-CCM (NIST SP 800-38C): the interface, and the formatting that all implementations share.
//
// The nonce has 7 to 13 bytes and the tag 4, 6, ... 16. The message's length must fit in the
// 15 - nonce_bytes bytes that the nonce leaves. Buffers may have any alignment.
#ifndef CCM_H
#define CCM_H

#include "bytes.h"
#include "dse.h"

// Writes the ciphertext, then the tag.
void ccm_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                 const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key);

// `bytes` counts the tag too. Returns 0, or -1 with the output wiped if the tag is wrong.
int ccm_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key);

// From this length on, associated data is led by ff fe and four bytes of length instead of two.
#define CCM_LONG_AD 0xff00

// The first byte of a counter block.
ALWAYS_INLINE uint8_t ccm_counter_flags(size_t nonce_bytes) { return 14 - nonce_bytes; }

// What the first byte of the MAC's first block has besides.
ALWAYS_INLINE uint8_t ccm_mac_flags(size_t ad_bytes, size_t tag_bytes) {
  return (ad_bytes != 0) << 6 | (tag_bytes - 2) << 2;
}

// XORs a big-endian number into the bytes that end before `end`.
static inline void ccm_add_number(uint8_t *end, size_t number) {
  for (; number; number >>= 8) *--end ^= number;
}

// XORs the encoded length of the associated data into a block, and returns how many bytes it took.
static inline size_t ccm_add_ad_length(uint8_t *block, size_t ad_bytes) {
  size_t used = 2;
  if (ad_bytes >= CCM_LONG_AD) {
    block[0] ^= 0xff;
    block[1] ^= 0xfe;
    used = 6;
  }
  ccm_add_number(block + used, ad_bytes);
  return used;
}

#endif

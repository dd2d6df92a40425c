// CCM as small embedded libraries such as TinyCrypt structure it, which is what Moura measured: a
// CBC-MAC pass and a separate counter pass, each a byte at a time over a block function.
#include "../common/ccm.h"

#include <string.h>

#include "block.h"

// Absorbs a string from byte `at` of the MAC on, and pads it to whole blocks.
static void cbc_mac(uint8_t *mac, size_t at, const uint8_t *data, size_t bytes, const key_schedule *keys) {
  for (size_t end = at + bytes; at < end;) {
    mac[at++ % 16] ^= *data++;
    if (at % 16 == 0 || at == end) encrypt_block(mac, mac, keys);
  }
}

static void first_block(uint8_t *block, const uint8_t *nonce, size_t nonce_bytes) {
  memset(block, 0, 16);
  block[0] = ccm_counter_flags(nonce_bytes);
  memcpy(block + 1, nonce, nonce_bytes);
}

// Encrypts or decrypts, from the count after that in `start`.
static void counter_mode(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *start,
                         const key_schedule *keys) {
  uint8_t counter[16], stream[16];
  memcpy(counter, start, 16);
  for (size_t i = 0; i < bytes; i++) {
    if (i % 16 == 0) {
      for (int at = 15; !++counter[at]; at--) continue;
      encrypt_block(stream, counter, keys);
    }
    out[i] = in[i] ^ stream[i % 16];
  }
}

ALWAYS_INLINE void compute_tag(uint8_t *tag, size_t tag_bytes, const uint8_t *plaintext, size_t bytes,
                               const uint8_t *ad, size_t ad_bytes, const uint8_t *counter,
                               const key_schedule *keys) {
  uint8_t mac[16], mask[16];
  DSE_PHASE(ad);
  memcpy(mac, counter, 16);
  mac[0] |= ccm_mac_flags(ad_bytes, tag_bytes);
  ccm_add_number(mac + 16, bytes);
  encrypt_block(mac, mac, keys);
  if (ad_bytes) cbc_mac(mac, ccm_add_ad_length(mac, ad_bytes), ad, ad_bytes, keys);
  DSE_PHASE(message);
  cbc_mac(mac, 0, plaintext, bytes, keys);
  DSE_PHASE(tag);
  encrypt_block(mask, counter, keys);
  for (size_t i = 0; i < tag_bytes; i++) tag[i] = mac[i] ^ mask[i];
}

void ccm_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                 const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  key_schedule keys;
  uint8_t counter[16];
  DSE_PHASE(key_schedule);
  expand_key(&keys, key);
  DSE_PHASE(ad);
  first_block(counter, nonce, nonce_bytes);
  compute_tag(out + bytes, tag_bytes, in, bytes, ad, ad_bytes, counter, &keys);
  DSE_PHASE(message);
  counter_mode(out, in, bytes, counter, &keys);
}

int ccm_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  if (bytes < tag_bytes) return -1;
  bytes -= tag_bytes;
  key_schedule keys;
  uint8_t counter[16], tag[16];
  DSE_PHASE(key_schedule);
  expand_key(&keys, key);
  DSE_PHASE(message);
  first_block(counter, nonce, nonce_bytes);
  counter_mode(out, in, bytes, counter, &keys);
  compute_tag(tag, tag_bytes, out, bytes, ad, ad_bytes, counter, &keys);
  return check_tag(tag, in + bytes, tag_bytes, out, bytes);
}

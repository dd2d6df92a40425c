// CCM for size: one pass, a byte at a time. A block of the MAC is encrypted when the next one starts.
#include "../common/ccm.h"

#include "block.h"

typedef struct {
  _Alignas(4) uint8_t mac[16];
  uint8_t stream[16];
  const uint8_t *key, *nonce;
  size_t nonce_bytes;
} context;

// The flags, the nonce and a number: a counter block, or with more flags the MAC's first block.
static void format(uint8_t *block, const context *ccm, size_t number) {
  for (size_t i = 15; i; i--, number >>= 8) block[i] = i > ccm->nonce_bytes ? number : ccm->nonce[i - 1];
  block[0] = ccm_counter_flags(ccm->nonce_bytes);
}

ALWAYS_INLINE void encrypt_mac(context *ccm) {
  encrypt_block((any_word *)ccm->mac, (const any_word *)ccm->key);
}

// Encrypts the MAC, and makes the key stream of a count.
static void step(context *ccm, size_t count) {
  encrypt_mac(ccm);
  format(ccm->stream, ccm, count);
  encrypt_block((any_word *)ccm->stream, (const any_word *)ccm->key);
}

// Leaves the tag as mac ^ stream.
ALWAYS_INLINE void run(context *ccm, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                       size_t ad_bytes, size_t tag_bytes, int decrypt) {
  DSE_PHASE(ad);
  format(ccm->mac, ccm, bytes);
  ccm->mac[0] |= ccm_mac_flags(ad_bytes, tag_bytes);
  for (size_t i = 0, at = 0; i < ad_bytes; i++, at = (at + 1) % 16) {
    if (at == 0) encrypt_mac(ccm);
    if (i == 0) at = ccm_add_ad_length(ccm->mac, ad_bytes);
    ccm->mac[at] ^= ad[i];
  }
  DSE_PHASE(message);
  for (size_t i = 0; i < bytes; i++) {
    if (i % 16 == 0) step(ccm, i / 16 + 1);
    uint8_t input = in[i], output = input ^ ccm->stream[i % 16];
    ccm->mac[i % 16] ^= decrypt ? output : input;
    out[i] = output;
  }
  DSE_PHASE(tag);
  step(ccm, 0);
}

void ccm_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                 const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  context ccm;
  ccm.key = key, ccm.nonce = nonce, ccm.nonce_bytes = nonce_bytes;
  run(&ccm, out, in, bytes, ad, ad_bytes, tag_bytes, 0);
  for (size_t i = 0; i < tag_bytes; i++) out[bytes + i] = ccm.mac[i] ^ ccm.stream[i];
}

int ccm_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  if (bytes < tag_bytes) return -1;
  bytes -= tag_bytes;
  context ccm;
  ccm.key = key, ccm.nonce = nonce, ccm.nonce_bytes = nonce_bytes;
  run(&ccm, out, in, bytes, ad, ad_bytes, tag_bytes, 1);
  for (size_t i = 0; i < tag_bytes; i++) ccm.mac[i] ^= ccm.stream[i];
  return check_tag(ccm.mac, in + bytes, tag_bytes, out, bytes);
}

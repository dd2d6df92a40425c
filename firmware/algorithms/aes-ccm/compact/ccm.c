// CCM for size: one pass, a byte at a time. A block of the MAC is encrypted when the next one starts.
#include "../common/ccm.h"

#include "../../aes/compact/on_the_fly.h"

typedef struct {
  _Alignas(4) uint8_t mac[16];
  uint8_t stream[16];
  uint8_t counter[16];
} context;

ALWAYS_INLINE void encrypt(uint8_t *out, const uint8_t *in, const uint8_t *key) {
  encrypt_block((any_word *)out, (const any_word *)in, (const any_word *)key);
}

// Leaves the tag as mac ^ stream.
ALWAYS_INLINE void run(context *ccm, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                       size_t ad_bytes, const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes,
                       const uint8_t *key, int decrypt) {
  uint8_t *mac = (uint8_t *)ccm;
  DSE_PHASE(ad);
  for (size_t i = 0; i < 15; i++) mac[i + 1] = ccm->counter[i + 1] = i < nonce_bytes ? nonce[i] : 0;
  ccm->counter[0] = ccm_counter_flags(nonce_bytes);
  mac[0] = ccm->counter[0] | ccm_mac_flags(ad_bytes, tag_bytes);
  ccm_add_number(mac + 16, bytes);
  for (size_t i = 0, at = 0; i < ad_bytes; i++, at = (at + 1) % 16) {
    if (at == 0) encrypt(mac, mac, key);
    if (i == 0) at = ccm_add_ad_length(mac, ad_bytes);
    mac[at] ^= ad[i];
  }

  DSE_PHASE(message);
  const uint8_t *end = in + bytes;
  for (size_t count = 0;;) {
    // After the message the count returns to 0, whose key stream masks the tag.
    size_t next = count + 1;
    if (in == end) {
      DSE_PHASE(tag);
      next = 0;
    }
    ccm_add_number(ccm->counter + 16, count ^ next);
    count = next;
    encrypt(mac, mac, key);
    encrypt(ccm->stream, ccm->counter, key);
    if (in == end) return;
    uint8_t *at = mac;
    do {
      uint8_t input = *in++, output = input ^ at[offsetof(context, stream)];
      *at++ ^= decrypt ? output : input;
      *out++ = output;
    } while (in != end && at != mac + 16);
  }
}

void ccm_encrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                 const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  context ccm;
  run(&ccm, out, in, bytes, ad, ad_bytes, nonce, nonce_bytes, tag_bytes, key, 0);
  for (size_t i = 0; i < tag_bytes; i++) out[bytes + i] = ccm.mac[i] ^ ccm.stream[i];
}

int ccm_decrypt(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad, size_t ad_bytes,
                const uint8_t *nonce, size_t nonce_bytes, size_t tag_bytes, const uint8_t *key) {
  if (bytes < tag_bytes) return -1;
  bytes -= tag_bytes;
  context ccm;
  run(&ccm, out, in, bytes, ad, ad_bytes, nonce, nonce_bytes, tag_bytes, key, 1);
  for (size_t i = 0; i < tag_bytes; i++) ccm.mac[i] ^= ccm.stream[i];
  return check_tag(ccm.mac, in + bytes, tag_bytes, out, bytes);
}

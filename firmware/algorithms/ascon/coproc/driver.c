// The driver of hw/ext/ascon-coproc. While it permutes, the core holds back the next write, so
// nothing here polls.
#include <ext/ascon-coproc.h>

#include "../kernel/bytes.h"
#include "../mode/blocks.h"
#include "../mode/parameters.h"
#include "../mode/verdict.h"
#include "dse.h"

typedef struct {
  uint32_t control;  // write: the mode, which starts a message; read: 1 if the tag was right
  uint32_t data;     // write: the next word; read: the text or tag word that it gave
  uint32_t reserved[2];
  uint32_t last[4];  // write: the last 0 to 3 bytes of the associated data or the message
} registers_t;

#define CORE ((volatile registers_t *)ASCON_COPROC_BASE)

enum { MODE_AEAD128 = 1, MODE_DECRYPT = 2, MODE_HAS_AD = 4 };

INLINE void send_16_bytes(const uint8_t *bytes) {
  UNROLLED(4) for (int i = 0; i < 16; i += 4) CORE->data = load32(bytes + i);
}

INLINE void exchange_word(uint8_t *out, const uint8_t *in) {
  CORE->data = load32(in);
  store32(out, CORE->data);
}

INLINE void send_last(const uint8_t *in, size_t count) {
  CORE->last[count] = bytes_load_padded(in, count, 0).first;
}

// Everything up to the key's third turn, whose sums are the tag.
INLINE void crypt(uint32_t mode, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  DSE_PHASE(initialisation);
  CORE->control = mode | (ASCON_BIG_ENDIAN ? 0 : MODE_AEAD128) | (ad_bytes != 0 ? MODE_HAS_AD : 0);
  send_16_bytes(key);
  send_16_bytes(nonce);
  send_16_bytes(key);
  if (ad_bytes != 0) {
    DSE_PHASE(ad);
    FOR_EACH_BLOCK(ad, ad_bytes, 4, CORE->data = load32(ad + offset), ad += offset);
    send_last(ad, ad_bytes % 4);
  }
  DSE_PHASE(message);
  FOR_EACH_BLOCK(in, bytes, 4, exchange_word(out + offset, in + offset), (in += offset, out += offset));
  send_last(in, bytes % 4);
  bytes_store_some(out, bytes % 4, (bytes_t){CORE->data, 0});
  DSE_PHASE(tag);
  send_16_bytes(key);
}

// Writes the ciphertext, then the tag.
void ascon_encrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                   size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  crypt(0, output, message, message_bytes, ad, ad_bytes, nonce, key);
  UNROLLED(4) for (int i = 0; i < ASCON_TAG_BYTES; i += 4) {
    exchange_word(output + message_bytes + i, key + i);
  }
}

// `message` is the ciphertext, then the tag. Returns 0, or -1 and a wiped output if it is forged.
int ascon_decrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  if (message_bytes < ASCON_TAG_BYTES) return -1;
  size_t bytes = message_bytes - ASCON_TAG_BYTES;
  crypt(MODE_DECRYPT, output, message, bytes, ad, ad_bytes, nonce, key);
  send_16_bytes(key);
  send_16_bytes(message + bytes);
  return verdict(CORE->control ^ 1, output, bytes);
}

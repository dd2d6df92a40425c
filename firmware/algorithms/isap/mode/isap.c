// ISAP-A-128a and ISAP-A-128 (version 2.0), over any of Ascon's kernels.
#include "../../ascon/kernel/kernel.h"
#include "../../ascon/mode/blocks.h"
#include "../../ascon/mode/verdict.h"

// Rounds of the permutation: hashing, each bit of a re-keying, encryption, the ends of a re-keying.
#define ROUNDS_H 12
#define ROUNDS_K 12
#ifdef ISAP_A_128A
#define ROUNDS_B 1
#define ROUNDS_E 6
#else
#define ROUNDS_B 12
#define ROUNDS_E 12
#endif

#define TAG_BYTES 16

typedef enum { AUTHENTICATION = 1, MAC_KEY = 2, ENCRYPTION_KEY = 3 } purpose_t;

// The state is 16 given bytes, then the IV: purpose, key bits, the two rates, the round counts.
INLINE void start(state_t *s, const uint8_t *value, purpose_t purpose) {
  s->x[0] = lane_load(value);
  s->x[1] = lane_load(value + 8);
  s->x[2] = lane_constant((uint64_t)purpose << 56 | (uint64_t)0x804001 << 32 | ROUNDS_H << 24 |
                          ROUNDS_B << 16 | ROUNDS_E << 8 | ROUNDS_K);
  s->x[3] = s->x[4] = lane_constant(0);
}

INLINE void add_top_bit(state_t *s, uint32_t byte) {
  lane_add(&s->x[0], lane_from_bytes((bytes_t){byte & 0x80, 0}));
}

// Also gives the byte with its next bit on top.
INLINE uint32_t shift_in(state_t *s, uint32_t byte) {
  add_top_bit(s, byte);
#ifdef ASCON_XASCONP
  // On a three-stage core Ascon-p waits a cycle for the addition. Keep the shift in that cycle.
  __asm__ __volatile__("slli %0, %0, 1" : "+r"(byte) : "r"(s->x[0].hi));
  return byte;
#else
  return byte << 1;
#endif
}

// Derives a session key from the key and 16 bytes, which enter one bit a permutation.
INLINE void rekey(state_t *s, const uint8_t *key, purpose_t purpose, const uint8_t *value) {
  DSE_PHASE(rekeying);
  start(s, key, purpose);
  permute(s, ROUNDS_K);
  for (const uint8_t *end = value + 16;;) {
    uint32_t byte = *value++;
    UNROLLED(7) for (int bit = 0; bit < 7; bit++) {
      byte = shift_in(s, byte);
      permute(s, ROUNDS_B);
    }
    add_top_bit(s, byte);
    if (value == end) break;
    permute(s, ROUNDS_B);
  }
  permute(s, ROUNDS_K);
}

INLINE void stream_block(state_t *s, uint8_t *out, const uint8_t *in) {
  permute(s, ROUNDS_E);
  lane_store(out, lane_xor(s->x[0], lane_load(in)));
}

// Encryption and decryption alike.
static void isap_stream(uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *nonce,
                        const uint8_t *key) {
  if (bytes == 0) return;
  state_t s;
  rekey(&s, key, ENCRYPTION_KEY, nonce);
  DSE_PHASE(message);
  s.x[3] = lane_load(nonce);
  s.x[4] = lane_load(nonce + 8);
  FOR_EACH_BLOCK(in, bytes, 8, stream_block(&s, out + offset, in + offset), (in += offset, out += offset));
  if (bytes % 8 != 0) {
    permute(&s, ROUNDS_E);
    bytes_store_some(out, bytes, lane_to_bytes(lane_xor(s.x[0], lane_load_padded(in, bytes))));
  }
}

INLINE void absorb_lane(state_t *s, lane_t lane) {
  lane_add(&s->x[0], lane);
  permute(s, ROUNDS_H);
}

INLINE void absorb(state_t *s, const uint8_t *data, size_t bytes) {
  FOR_EACH_BLOCK(data, bytes, 8, absorb_lane(s, lane_load(data + offset)), data += offset);
  absorb_lane(s, lane_load_padded(data, bytes));
}

// `tag` also holds the hash while the re-keying reads it.
static void isap_authenticate(uint8_t *tag, const uint8_t *ciphertext, size_t bytes, const uint8_t *ad,
                              size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  state_t s;
  DSE_PHASE(ad);
  start(&s, nonce, AUTHENTICATION);
  permute(&s, ROUNDS_H);
  absorb(&s, ad, ad_bytes);
  DSE_PHASE(tag);
  lane_add(&s.x[4], LAST_BIT);
  absorb(&s, ciphertext, bytes);
  lane_store(tag, s.x[0]);
  lane_store(tag + 8, s.x[1]);

  lane_t x2 = s.x[2], x3 = s.x[3], x4 = s.x[4];
  rekey(&s, key, MAC_KEY, tag);
  DSE_PHASE(tag);
  s.x[2] = x2;
  s.x[3] = x3;
  s.x[4] = x4;
  permute(&s, ROUNDS_H);
  lane_store(tag, s.x[0]);
  lane_store(tag + 8, s.x[1]);
}

// Writes the ciphertext, then the tag.
void isap_encrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  isap_stream(output, message, message_bytes, nonce, key);
  isap_authenticate(output + message_bytes, output, message_bytes, ad, ad_bytes, nonce, key);
}

// `message` is the ciphertext, then the tag. Returns 0, or -1 and a wiped output if it is forged.
// As the specification demands, nothing is decrypted before the tag has been checked.
int isap_decrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                 size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  if (message_bytes < TAG_BYTES) return -1;
  size_t bytes = message_bytes - TAG_BYTES;
  _Alignas(4) uint8_t tag[TAG_BYTES];
  isap_authenticate(tag, message, bytes, ad, ad_bytes, nonce, key);
  DSE_PHASE(tag);
  uint32_t difference = 0;
  UNROLLED(4) for (int i = 0; i < TAG_BYTES; i += 4) {
    difference |= load32(tag + i) ^ load32(message + bytes + i);
  }
  if (difference == 0) isap_stream(output, message, bytes, nonce, key);
  return verdict(difference, output, bytes);
}

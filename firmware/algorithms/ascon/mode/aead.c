// Authenticated encryption for Ascon-128, -128a, -80pq and -AEAD128, over any kernel.
#include "../kernel/kernel.h"
#include "blocks.h"
#include "verdict.h"

#ifdef ASCON_KEY_BYTES

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction_t;

// The key's last 16 bytes. Ascon-80pq has four more in front, which `start` and `finish` add.
typedef struct {
  lane_t first, second;
} key_lanes_t;

INLINE key_lanes_t start(state_t *s, const uint8_t *key, const uint8_t *nonce) {
  DSE_PHASE(initialisation);
  key_lanes_t k = {lane_load(key + ASCON_KEY_BYTES - 16), lane_load(key + ASCON_KEY_BYTES - 8)};
  lane_t front = {0, 0};
  if (ASCON_KEY_BYTES == 20) front = lane_from_bytes((bytes_t){0, load32(key)});
  s->x[0] = lane_xor(lane_constant(ASCON_IV), front);
  s->x[1] = k.first;
  s->x[2] = k.second;
  s->x[3] = lane_load(nonce);
  s->x[4] = lane_load(nonce + 8);
  permute(s, ASCON_ROUNDS_A);
  lane_add(&s->x[2], front);
  lane_add(&s->x[3], k.first);
  lane_add(&s->x[4], k.second);
  return k;
}

// Leaves the tag in lanes 3 and 4.
INLINE void finish(state_t *s, const uint8_t *key, key_lanes_t k) {
  DSE_PHASE(tag);
  if (ASCON_KEY_BYTES == 20) {
    lane_add(&s->x[1], lane_load(key));
    lane_add(&s->x[2], lane_load(key + 8));
    lane_add(&s->x[3], lane_from_bytes((bytes_t){load32(key + 16), 0}));
  } else {
    lane_add(&s->x[ASCON_RATE / 8], k.first);
    lane_add(&s->x[ASCON_RATE / 8 + 1], k.second);
  }
  permute(s, ASCON_ROUNDS_A);
  lane_add(&s->x[3], k.first);
  lane_add(&s->x[4], k.second);
}

INLINE lane_t duplex_lane(lane_t lane, uint8_t *out, const uint8_t *in, direction_t direction) {
  lane_t given = lane_load(in), sum = lane_xor(lane, given);
  if (direction != ABSORB) lane_store(out, sum);
  return direction == DECRYPT ? given : sum;
}

// The last count % 8 bytes. What joins the state is the padded plaintext in both directions, so
// decryption reads its own output back.
INLINE lane_t duplex_padded(lane_t lane, uint8_t *out, const uint8_t *in, size_t count,
                            direction_t direction) {
#ifndef __OPTIMIZE_SIZE__
  if (count % 8 == 0) return lane_xor(lane, FIRST_BIT);
#endif
  lane_t sum = lane_xor(lane, lane_load_padded(in, count));
  if (direction != ABSORB) bytes_store_some(out, count, lane_to_bytes(sum));
  return direction == DECRYPT ? lane_xor(lane, lane_load_padded(out, count)) : sum;
}

INLINE void duplex_block(state_t *s, uint8_t *out, const uint8_t *in, direction_t direction) {
  s->x[0] = duplex_lane(s->x[0], out, in, direction);
  if (ASCON_RATE == 16) s->x[1] = duplex_lane(s->x[1], out + 8, in + 8, direction);
  permute(s, ASCON_ROUNDS_B);
}

// Every block and the padded rest, after which there is no permutation. ABSORB ignores `out`.
INLINE void duplex(state_t *s, uint8_t *out, const uint8_t *in, size_t bytes, direction_t direction) {
  FOR_EACH_BLOCK(in, bytes, ASCON_RATE, duplex_block(s, out + offset, in + offset, direction),
                 (in += offset, out += offset));
  if (ASCON_RATE == 16 && (bytes & 8)) {
    s->x[0] = duplex_lane(s->x[0], out, in, direction);
    s->x[1] = duplex_padded(s->x[1], out + 8, in + 8, bytes, direction);
  } else {
    s->x[0] = duplex_padded(s->x[0], out, in, bytes, direction);
  }
}

INLINE void crypt(state_t *s, uint8_t *out, const uint8_t *in, size_t bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key, direction_t direction) {
  key_lanes_t k = start(s, key, nonce);
#ifdef ASCON_COMPACT
  // One copy of `duplex` runs twice. The compiler must not see through `pass`, or it makes two.
  for (direction_t pass = ABSORB;; pass = direction) {
    __asm__("" : "+r"(pass));
    DSE_PHASE(ad);
    if (pass != ABSORB) {
      DSE_PHASE(message);
      lane_add(&s->x[4], LAST_BIT);
      ad = in;
      ad_bytes = bytes;
    } else if (ad_bytes == 0) {
      continue;
    }
    duplex(s, out, ad, ad_bytes, pass == ABSORB ? ABSORB : direction);
    if (pass != ABSORB) break;
    permute(s, ASCON_ROUNDS_B);
  }
#else
  if (ad_bytes != 0) {
    DSE_PHASE(ad);
    duplex(s, out, ad, ad_bytes, ABSORB);
    permute(s, ASCON_ROUNDS_B);
  }
  DSE_PHASE(message);
  lane_add(&s->x[4], LAST_BIT);
  duplex(s, out, in, bytes, direction);
#endif
  finish(s, key, k);
}

// Writes the ciphertext, then the tag.
void ascon_encrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                   size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  state_t s;
  crypt(&s, output, message, message_bytes, ad, ad_bytes, nonce, key, ENCRYPT);
  lane_store(output + message_bytes, s.x[3]);
  lane_store(output + message_bytes + 8, s.x[4]);
}

// `message` is the ciphertext, then the tag. Returns 0, or -1 and a wiped output if it is forged.
int ascon_decrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  if (message_bytes < ASCON_TAG_BYTES) return -1;
  size_t bytes = message_bytes - ASCON_TAG_BYTES;
  state_t s;
  crypt(&s, output, message, bytes, ad, ad_bytes, nonce, key, DECRYPT);
  lane_t first = lane_xor(s.x[3], lane_load(message + bytes));
  lane_t second = lane_xor(s.x[4], lane_load(message + bytes + 8));
  return verdict(first.hi | first.lo | second.hi | second.lo, output, bytes);
}

#endif

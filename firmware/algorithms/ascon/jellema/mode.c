// Ascon-128 a byte at a time, in the manner of the reference code that Jellema started from.
#include <stddef.h>

#include "../mode/parameters.h"
#include "../mode/verdict.h"
#include "dse.h"
#include "state.h"

static void add_bytes(state_t *s, size_t offset, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) STATE_BYTE(s, offset + i) ^= bytes[i];
}

static void start(state_t *s, const uint8_t *ad, size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  DSE_PHASE(initialisation);
  for (size_t i = 0; i < 8; i++) STATE_BYTE(s, i) = (uint8_t)(ASCON_IV >> (56 - 8 * i));
  for (size_t i = 0; i < 16; i++) {
    STATE_BYTE(s, 8 + i) = key[i];
    STATE_BYTE(s, 24 + i) = nonce[i];
  }
  ascon_permute(s, ASCON_ROUNDS_A);
  add_bytes(s, 24, key, ASCON_KEY_BYTES);
  if (ad_bytes != 0) {
    DSE_PHASE(ad);
    for (; ad_bytes >= ASCON_RATE; ad_bytes -= ASCON_RATE, ad += ASCON_RATE) {
      add_bytes(s, 0, ad, ASCON_RATE);
      ascon_permute(s, ASCON_ROUNDS_B);
    }
    add_bytes(s, 0, ad, ad_bytes);
    STATE_BYTE(s, ad_bytes) ^= 0x80;
    ascon_permute(s, ASCON_ROUNDS_B);
  }
  STATE_BYTE(s, 39) ^= 1;
}

// Leaves the tag in the state's last 16 bytes.
static void finish(state_t *s, size_t message_bytes, const uint8_t *key) {
  STATE_BYTE(s, message_bytes % ASCON_RATE) ^= 0x80;
  add_bytes(s, ASCON_RATE, key, ASCON_KEY_BYTES);
  ascon_permute(s, ASCON_ROUNDS_A);
  add_bytes(s, 24, key, ASCON_KEY_BYTES);
}

void ascon_encrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                   size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  state_t s;
  start(&s, ad, ad_bytes, nonce, key);
  DSE_PHASE(message);
  for (size_t i = 0; i < message_bytes; i++) {
    output[i] = STATE_BYTE(&s, i % ASCON_RATE) ^= message[i];
    if ((i + 1) % ASCON_RATE == 0) ascon_permute(&s, ASCON_ROUNDS_B);
  }
  DSE_PHASE(tag);
  finish(&s, message_bytes, key);
  for (size_t i = 0; i < ASCON_TAG_BYTES; i++) output[message_bytes + i] = STATE_BYTE(&s, 24 + i);
}

int ascon_decrypt(uint8_t *output, const uint8_t *message, size_t message_bytes, const uint8_t *ad,
                  size_t ad_bytes, const uint8_t *nonce, const uint8_t *key) {
  if (message_bytes < ASCON_TAG_BYTES) return -1;
  size_t bytes = message_bytes - ASCON_TAG_BYTES;
  state_t s;
  start(&s, ad, ad_bytes, nonce, key);
  DSE_PHASE(message);
  for (size_t i = 0; i < bytes; i++) {
    uint8_t given = message[i];
    output[i] = STATE_BYTE(&s, i % ASCON_RATE) ^ given;
    STATE_BYTE(&s, i % ASCON_RATE) = given;
    if ((i + 1) % ASCON_RATE == 0) ascon_permute(&s, ASCON_ROUNDS_B);
  }
  DSE_PHASE(tag);
  finish(&s, bytes, key);
  uint32_t difference = 0;
  for (size_t i = 0; i < ASCON_TAG_BYTES; i++) difference |= message[bytes + i] ^ STATE_BYTE(&s, 24 + i);
  return verdict(difference, output, bytes);
}

void ascon_load_state(state_t *s, const uint8_t *bytes) {
  for (size_t i = 0; i < sizeof *s; i++) STATE_BYTE(s, i) = bytes[i];
}

void ascon_store_state(uint8_t *bytes, const state_t *s) {
  for (size_t i = 0; i < sizeof *s; i++) bytes[i] = STATE_BYTE(s, i);
}

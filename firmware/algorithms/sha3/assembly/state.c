// Bytes into and out of the form that form.h describes.
#include "../mode/keccak.h"
#include "bytes.h"
#include "form.h"

#if ZBKB
#include <ext/zbkb.h>
#else

// Exchanges the bits under `mask` with those `distance` places above them.
ALWAYS_INLINE uint32_t exchange(uint32_t word, uint32_t mask, unsigned distance) {
  const uint32_t differing = (word ^ word >> distance) & mask;
  return word ^ differing ^ differing << distance;
}

ALWAYS_INLINE uint32_t unzip(uint32_t w) {
  return exchange(exchange(exchange(exchange(w, 0x22222222, 1), 0x0c0c0c0c, 2), 0x00f000f0, 4), 0x0000ff00,
                  8);
}

ALWAYS_INLINE uint32_t zip(uint32_t w) {
  return exchange(exchange(exchange(exchange(w, 0x0000ff00, 8), 0x00f000f0, 4), 0x0c0c0c0c, 2), 0x22222222,
                  1);
}

ALWAYS_INLINE uint32_t pack(uint32_t low, uint32_t high) { return (low & 0xffff) | high << 16; }
#endif

ALWAYS_INLINE uint32_t pack_upper(uint32_t low, uint32_t high) { return low >> 16 | (high & 0xffff0000); }

ALWAYS_INLINE void add_lane(any_word *lane, uint32_t low, uint32_t high) {
  low = unzip(low), high = unzip(high);
  lane[0] ^= pack(low, high);
  lane[1] ^= pack_upper(low, high);
}

// All ones if the lowest bit is set.
ALWAYS_INLINE uint32_t inversion(uint32_t lanes) { return -(lanes & 1); }

void keccak_clear(uint64_t *state) {
  any_word *words = (any_word *)state;
#pragma GCC unroll 50
  for (int i = 0; i < 2 * KECCAK_LANES; i++) words[i] = inversion(INVERTED_LANES >> i / 2);
}

void keccak_add(uint64_t *state, const uint8_t *bytes, size_t count) {
  any_word *lane = (any_word *)state;
  const uint8_t *const whole = bytes + (count & ~7u);
  for (; bytes != whole; bytes += 8, lane += 2) add_lane(lane, load_word(bytes), load_word(bytes + 4));
  if (count % 8) {
    uint32_t last[2] = {0};
    for (size_t i = 0; i < count % 8; i++) ((uint8_t *)last)[i] = bytes[i];
    add_lane(lane, last[0], last[1]);
  }
}

// A byte has four bits in each word of its lane.
void keccak_add_byte(uint64_t *state, uint8_t byte, size_t place) {
  any_word *lane = (any_word *)(state + place / 8);
  const uint32_t apart = unzip(byte), shift = 4 * (place % 8);
  lane[0] ^= (apart & 0xf) << shift;
  lane[1] ^= apart >> 16 << shift;
}

ALWAYS_INLINE void extract(uint8_t *bytes, const any_word *lane, uint32_t inverted, size_t count) {
  for (; count; inverted >>= 1, lane += 2, bytes += 8, count -= 8) {
    const uint32_t low = zip(pack(lane[0], lane[1])) ^ inversion(inverted);
    const uint32_t high = zip(pack_upper(lane[0], lane[1])) ^ inversion(inverted);
    if (count < 8) {
      for (uint64_t rest = (uint64_t)high << 32 | low; count--; rest >>= 8) *bytes++ = rest;
      return;
    }
    store_word(bytes, low);
    store_word(bytes + 4, high);
  }
}

void keccak_extract(uint8_t *bytes, const uint64_t *state, size_t count) {
  extract(bytes, (const any_word *)state, INVERTED_LANES, count);
}

void keccak_extract_from(uint8_t *bytes, const uint64_t *state, size_t lane, size_t count) {
  extract(bytes, (const any_word *)(state + lane), INVERTED_LANES >> lane, count);
}

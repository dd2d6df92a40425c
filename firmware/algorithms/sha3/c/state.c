// A state of plain 64-bit lanes, which on a little-endian core is also FIPS 202's string of bytes.
#include <string.h>

#include "../mode/keccak.h"

void keccak_clear(uint64_t *state) { memset(state, 0, 8 * KECCAK_LANES); }

void keccak_add(uint64_t *state, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) keccak_add_byte(state, bytes[i], i);
}

void keccak_add_byte(uint64_t *state, uint8_t byte, size_t place) { ((uint8_t *)state)[place] ^= byte; }

void keccak_extract(uint8_t *bytes, const uint64_t *state, size_t count) { memcpy(bytes, state, count); }

void keccak_extract_from(uint8_t *bytes, const uint64_t *state, size_t lane, size_t count) {
  memcpy(bytes, state + lane, count);
}

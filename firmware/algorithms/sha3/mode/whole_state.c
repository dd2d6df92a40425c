// All 200 bytes into and out of a state, around a permutation that is measured alone.
#include "keccak.h"

void keccak_load_state(uint64_t *state, const uint8_t *bytes) {
  keccak_clear(state);
  keccak_add(state, bytes, 8 * KECCAK_LANES);
}

void keccak_store_state(uint8_t *bytes, const uint64_t *state) {
  keccak_extract(bytes, state, 8 * KECCAK_LANES);
}

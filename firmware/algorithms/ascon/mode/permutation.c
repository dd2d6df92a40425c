// The bare permutation, on a state that is already in the kernel's own order of bits.
#include "../kernel/kernel.h"

void ascon_load_state(state_t *state, const uint8_t *bytes) {
  for (int i = 0; i < 5; i++) state->x[i] = lane_load(bytes + 8 * i);
}

void ascon_permute(state_t *state, unsigned rounds) {
  DSE_PHASE(state);
  permute_any(state, rounds);
}

void ascon_store_state(uint8_t *bytes, const state_t *state) {
  for (int i = 0; i < 5; i++) lane_store(bytes + 8 * i, state->x[i]);
}

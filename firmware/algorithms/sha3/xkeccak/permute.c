// The permutation of a state that lives in memory: into the unit, and out again.
#include <ext/xkeccak.h>

#include "../mode/keccak.h"
#include "bytes.h"

void keccak_permute(uint64_t *state) {
  any_word *const words = (any_word *)state;
  xkeccak_clear();
#pragma GCC unroll 25
  for (int i = 0; i < KECCAK_LANES; i++) xkeccak_absorb(words[2 * i], words[2 * i + 1]);
  xkeccak_permute();
#pragma GCC unroll 50
  for (int i = 0; i < 2 * KECCAK_LANES; i++) words[i] = xkeccak_squeeze();
}

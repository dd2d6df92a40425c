// A reduced coefficient as high bits and low bits, without a division or a branch.
#ifndef ROUNDING_H
#define ROUNDING_H

#include "dsa.h"

typedef struct {
  uint32_t high;
  int32_t low;
} Parts;

ALWAYS_INLINE Parts decompose(uint32_t r) {
  // The reciprocal is exact for numbers below 2^24.
  const uint32_t steps = high_product(r + GAMMA2 - 1, (1ull << 44) / (2 * GAMMA2) + 1) >> 12;
  // The last half step belongs to 0.
  const uint32_t wraps = sign_mask(STEPS - 1 - steps);
  return (Parts){STEPS == 16 ? steps % 16 : steps & ~wraps, r - steps * 2 * GAMMA2 + wraps};
}

// A reduced coefficient as one from -(Q - 1) / 2 to (Q - 1) / 2.
ALWAYS_INLINE int32_t centred(uint32_t x) { return add(x, Q / 2) - Q / 2; }

// 0 if the size of x is below the bound, and otherwise 1.
ALWAYS_INLINE uint32_t reaches(int32_t x, uint32_t bound) { return x + bound - 1 >= 2 * bound - 1; }

// For the timing check: the scheme allows this value to be known.
ALWAYS_INLINE uint32_t revealed(uint32_t value) {
  dse_public(&value, sizeof value);
  return value;
}

#endif

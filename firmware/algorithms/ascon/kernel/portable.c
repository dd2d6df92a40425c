// Ascon-p in ISO C, one looped round on 32-bit halves.
#include "kernel.h"

typedef struct {
  uint32_t x0, x1, x2, x3, x4;
} slice_t;

// 32 S-boxes at once. Three sums are shared, which leaves 17 operations of the usual 22.
INLINE slice_t substitute(uint32_t x0, uint32_t x1, uint32_t x2, uint32_t x3, uint32_t x4) {
  uint32_t sum04 = x0 ^ x4, sum12 = x1 ^ x2, sum34 = x3 ^ x4;
  return (slice_t){
      ((x2 ^ sum04) | x1) ^ sum34, ((x3 ^ x1) | sum12) ^ sum04, (~x4 | x3) ^ sum12,
      (x0 | sum34) ^ sum12,        (~sum04 & x1) ^ sum34,
  };
}

// One half of a lane rotated right by `amount`, which is neither 0 nor 32.
INLINE uint32_t rotated(uint32_t half, uint32_t other, unsigned amount) {
  return amount < 32 ? half >> amount ^ other << (32 - amount)
                     : other >> (amount - 32) ^ half << (64 - amount);
}

INLINE lane_t diffuse(uint32_t hi, uint32_t lo, unsigned first, unsigned second) {
  return (lane_t){hi ^ rotated(hi, lo, first) ^ rotated(hi, lo, second),
                  lo ^ rotated(lo, hi, first) ^ rotated(lo, hi, second)};
}

void ascon_rounds(state_t *state, unsigned rounds) {
  lane_t x0 = state->x[0], x1 = state->x[1], x2 = state->x[2], x3 = state->x[3], x4 = state->x[4];
  for (uint32_t constant = ASCON_FIRST_CONSTANT(rounds); constant != ASCON_FIRST_CONSTANT(0);
       constant -= 15) {
    DSE_PHASE(sbox);
    slice_t hi = substitute(x0.hi, x1.hi, x2.hi, x3.hi, x4.hi);
    slice_t lo = substitute(x0.lo, x1.lo, x2.lo ^ constant, x3.lo, x4.lo);
    DSE_PHASE(linear);
    x0 = diffuse(hi.x0, lo.x0, 19, 28);
    x1 = diffuse(hi.x1, lo.x1, 61, 39);
    x2 = diffuse(hi.x2, lo.x2, 1, 6);
    x3 = diffuse(hi.x3, lo.x3, 10, 17);
    x4 = diffuse(hi.x4, lo.x4, 7, 41);
  }
  DSE_PHASE(state);
  *state = (state_t){{x0, x1, x2, x3, x4}};
}

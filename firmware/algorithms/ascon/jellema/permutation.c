// Ascon-p on 64-bit numbers, with the specification's 22-operation S-box.
#include "../mode/parameters.h"
#include "dse.h"
#include "state.h"

#define ROTATE(x, amount) ((x) >> (amount) | (x) << (64 - (amount)))

static inline uint64_t get_lane(const state_t *s, int lane) {
#ifdef ASCON_NATIVE_LANES
  return s->lanes[lane];
#else
  uint64_t value = 0;
  for (int i = 0; i < 8; i++) value |= (uint64_t)s->bytes[8 * lane + i] << (56 - 8 * i);
  return value;
#endif
}

static inline void set_lane(state_t *s, int lane, uint64_t value) {
#ifdef ASCON_NATIVE_LANES
  s->lanes[lane] = value;
#else
  for (int i = 0; i < 8; i++) s->bytes[8 * lane + i] = (uint8_t)(value >> (56 - 8 * i));
#endif
}

void ascon_permute(state_t *s, unsigned rounds) {
  DSE_PHASE(state);
  uint64_t x0 = get_lane(s, 0), x1 = get_lane(s, 1), x2 = get_lane(s, 2), x3 = get_lane(s, 3),
           x4 = get_lane(s, 4);
  for (; rounds != 0; rounds--) {
    DSE_PHASE(sbox);
    x2 ^= ASCON_FIRST_CONSTANT(rounds);
    x0 ^= x4;
    x4 ^= x3;
    x2 ^= x1;
    uint64_t y0 = x0 ^ (~x1 & x2), y1 = x1 ^ (~x2 & x3), y2 = x2 ^ (~x3 & x4), y3 = x3 ^ (~x4 & x0),
             y4 = x4 ^ (~x0 & x1);
    y1 ^= y0;
    y0 ^= y4;
    y3 ^= y2;
    y2 = ~y2;
    DSE_PHASE(linear);
    x0 = y0 ^ ROTATE(y0, 19) ^ ROTATE(y0, 28);
    x1 = y1 ^ ROTATE(y1, 61) ^ ROTATE(y1, 39);
    x2 = y2 ^ ROTATE(y2, 1) ^ ROTATE(y2, 6);
    x3 = y3 ^ ROTATE(y3, 10) ^ ROTATE(y3, 17);
    x4 = y4 ^ ROTATE(y4, 7) ^ ROTATE(y4, 41);
  }
  DSE_PHASE(state);
  set_lane(s, 0, x0);
  set_lane(s, 1, x1);
  set_lane(s, 2, x2);
  set_lane(s, 3, x3);
  set_lane(s, 4, x4);
}

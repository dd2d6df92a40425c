// The kernel on the Ascon-p instruction. It can swap the bytes of its registers itself, so in
// both byte orders a lane is two words exactly as memory holds them.
#include <ext/xasconp.h>

#include "bind.h"

#define X0_HI x12
#define X0_LO x13
#define X1_HI x14
#define X1_LO x15
#define X2_HI x16
#define X2_LO x17
#define X3_HI x28
#define X3_LO x29
#define X4_HI x30
#define X4_LO x31

#if ASCON_BIG_ENDIAN
INLINE lane_t lane_from_bytes(bytes_t bytes) { return (lane_t){bytes.first, bytes.second}; }
INLINE bytes_t lane_to_bytes(lane_t lane) { return (bytes_t){lane.hi, lane.lo}; }
INLINE lane_t lane_constant(uint64_t value) {
  return (lane_t){swap_bytes(value >> 32), swap_bytes((uint32_t)value)};
}
#else
INLINE lane_t lane_from_bytes(bytes_t bytes) { return (lane_t){bytes.second, bytes.first}; }
INLINE bytes_t lane_to_bytes(lane_t lane) { return (bytes_t){lane.lo, lane.hi}; }
INLINE lane_t lane_constant(uint64_t value) { return (lane_t){value >> 32, (uint32_t)value}; }
#endif

// One instruction: 1 to 8 rounds (`count` modulo 8), starting `left` rounds before the end.
#define IMMEDIATE(left, count) (ASCON_BIG_ENDIAN << 11 | ((count)-1) % 8 << 8 | ASCON_FIRST_CONSTANT(left))
#define ASCON_P(s, left, count) \
  WITH_LANES(s, __asm__ __volatile__("ascon.p %10" : LANES : "i"(IMMEDIATE(left, count))))

#define permute(s, ROUNDS)              \
  do {                                  \
    if ((ROUNDS) > 8) {                 \
      ASCON_P(s, ROUNDS, 8);            \
      ASCON_P(s, (ROUNDS) % 8, ROUNDS); \
    } else {                            \
      ASCON_P(s, ROUNDS, ROUNDS);       \
    }                                   \
  } while (0)

#define PERMUTE_CASE(ROUNDS) \
  case ROUNDS:               \
    permute(&held, ROUNDS);  \
    break

// The round count is part of the instruction, so each has its own.
INLINE void permute_any(state_t *s, unsigned rounds) {
  state_t held = {{s->x[0], s->x[1], s->x[2], s->x[3], s->x[4]}};
  switch (rounds) {
    PERMUTE_CASE(1);
    PERMUTE_CASE(2);
    PERMUTE_CASE(3);
    PERMUTE_CASE(4);
    PERMUTE_CASE(5);
    PERMUTE_CASE(6);
    PERMUTE_CASE(7);
    PERMUTE_CASE(8);
    PERMUTE_CASE(9);
    PERMUTE_CASE(10);
    PERMUTE_CASE(11);
    PERMUTE_CASE(12);
    default:
      __builtin_unreachable();
  }
  *s = held;
}

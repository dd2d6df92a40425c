// The C side of the kernels in rounds.S.
#include "bind.h"
#include "registers.h"

#ifdef ASCON_ZBKB
#include <ext/zbkb.h>
#define reverse rev8
#else
#define reverse swap_bytes
#endif

#ifdef ASCON_INTERLEAVED

// `hi` holds the odd bits and `lo` the even bits, so a 64-bit rotation is two 32-bit rotations.
INLINE lane_t from_halves(uint32_t hi, uint32_t lo) {
  hi = unzip(hi);
  lo = unzip(lo);
  return (lane_t){pack(lo >> 16, hi >> 16), pack(lo, hi)};
}

INLINE lane_t to_halves(lane_t lane) {
  return (lane_t){zip(pack(lane.lo >> 16, lane.hi >> 16)), zip(pack(lane.lo, lane.hi))};
}

INLINE uint32_t even_bits(uint64_t x) {
  x &= 0x5555555555555555;
  x = (x | x >> 1) & 0x3333333333333333;
  x = (x | x >> 2) & 0x0f0f0f0f0f0f0f0f;
  x = (x | x >> 4) & 0x00ff00ff00ff00ff;
  x = (x | x >> 8) & 0x0000ffff0000ffff;
  return (uint32_t)(x | x >> 16);
}

INLINE lane_t lane_constant(uint64_t value) { return (lane_t){even_bits(value >> 1), even_bits(value)}; }

#else

INLINE lane_t from_halves(uint32_t hi, uint32_t lo) { return (lane_t){hi, lo}; }
INLINE lane_t to_halves(lane_t lane) { return lane; }
INLINE lane_t lane_constant(uint64_t value) { return (lane_t){value >> 32, (uint32_t)value}; }

#endif

#ifdef ASCON_CONVERSION_CALLS

// Calls a conversion in conversions.S, which spares all registers but these.
#define CONVERT(function, type, one, other)                                               \
  BIND(a, TEMP_0, one);                                                                   \
  BIND(b, TEMP_1, other);                                                                 \
  __asm__("call " #function : "+r"(a), "+r"(b) : : "ra", NAME(SPARE_HI), NAME(SPARE_LO)); \
  return (type) { a, b }

INLINE lane_t lane_from_bytes(bytes_t bytes) { CONVERT(ascon_from_bytes, lane_t, bytes.first, bytes.second); }
INLINE bytes_t lane_to_bytes(lane_t lane) { CONVERT(ascon_to_bytes, bytes_t, lane.hi, lane.lo); }

#else

INLINE lane_t lane_from_bytes(bytes_t bytes) {
  return ASCON_BIG_ENDIAN ? from_halves(reverse(bytes.first), reverse(bytes.second))
                          : from_halves(bytes.second, bytes.first);
}

INLINE bytes_t lane_to_bytes(lane_t lane) {
  lane = to_halves(lane);
  return ASCON_BIG_ENDIAN ? (bytes_t){reverse(lane.hi), reverse(lane.lo)} : (bytes_t){lane.lo, lane.hi};
}

#endif

#define SCRATCH "ra", NAME(TEMP_0), NAME(TEMP_1), NAME(SPARE_HI), NAME(SPARE_LO)

INLINE void permute_any(state_t *s, unsigned rounds) {
#if !defined(ASCON_LOOPED)
  uint32_t argument = rounds;
#elif defined(ASCON_INTERLEAVED)
  uint32_t argument = 2 * rounds;
#else
  uint32_t argument = ASCON_FIRST_CONSTANT(rounds);
#endif
  WITH_LANES(s, BIND(start, START, argument); __asm__ __volatile__("call ascon_rounds"
                                                                   : LANES, "+r"(start)
                                                                   :
                                                                   : SCRATCH, NAME(LOOP_END)));
}

#ifdef ASCON_LOOPED
#define permute permute_any
#else
#define permute(s, ROUNDS) \
  WITH_LANES(s, __asm__ __volatile__("call ascon_last_" NAME(ROUNDS) : LANES : : SCRATCH))
#endif

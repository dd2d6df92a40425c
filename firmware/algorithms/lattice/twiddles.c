// The compiler makes the table from the root of unity.
#include "poly.h"

#if ML_KEM
#define ROOT 17
#else
#define ROOT 1753
#endif

enum {
  POWER_1 = ROOT,
  POWER_2 = TIMES(POWER_1, POWER_1),
  POWER_4 = TIMES(POWER_2, POWER_2),
  POWER_8 = TIMES(POWER_4, POWER_4),
  POWER_16 = TIMES(POWER_8, POWER_8),
  POWER_32 = TIMES(POWER_16, POWER_16),
  POWER_64 = TIMES(POWER_32, POWER_32),
  POWER_128 = TIMES(POWER_64, POWER_64),
};

// The highest bit of an index is the lowest of the exponent. Each macro doubles the table by one bit.
#if ML_KEM
#define ENTRIES_2(w) TWIDDLE(w)
#define FIRST_TWIDDLE POWER_64
#else
#define ENTRIES_2(w) TWIDDLE(w), TWIDDLE(TIMES(w, POWER_128))
#define FIRST_TWIDDLE POWER_128
#endif
#define ENTRIES_4(w) ENTRIES_2(w), ENTRIES_2(TIMES(w, POWER_64))
#define ENTRIES_8(w) ENTRIES_4(w), ENTRIES_4(TIMES(w, POWER_32))
#define ENTRIES_16(w) ENTRIES_8(w), ENTRIES_8(TIMES(w, POWER_16))
#define ENTRIES_32(w) ENTRIES_16(w), ENTRIES_16(TIMES(w, POWER_8))
#define ENTRIES_64(w) ENTRIES_32(w), ENTRIES_32(TIMES(w, POWER_4))
#define ENTRIES_128(w) ENTRIES_64(w), ENTRIES_64(TIMES(w, POWER_2))

const Twiddle twiddles[1 << LAYERS] = {ENTRIES_128(1), ENTRIES_128(POWER_1)};

// Q - 1 is a multiple of 2^LAYERS, which gives that number's inverse.
enum { SCALE = TIMES(Q - ((Q - 1) >> LAYERS), RADIX) };

const Twiddle last_twiddles[2] = {TWIDDLE(SCALE), TWIDDLE(TIMES(SCALE, FIRST_TWIDDLE))};

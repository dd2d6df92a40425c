// On Xlattice every value is reduced. Only the second factor of a product may have all the bits of RADIX.
#include <ext/xlattice.h>

#if ML_KEM
#define LARGE 0
#define RADIX ((1u << 16) % Q)
#else
#define LARGE 1
#define RADIX ((1u << 24) % Q)
#endif

typedef Coefficient Twiddle;
#define TWIDDLE(w) TIMES(w, RADIX)

ALWAYS_INLINE uint32_t add(uint32_t x, uint32_t y) { return lattice_add(x, y, LARGE); }

ALWAYS_INLINE uint32_t subtract(uint32_t x, uint32_t y) { return lattice_sub(x, y, LARGE); }

typedef uint32_t Sum;

ALWAYS_INLINE Sum multiply_add(Sum sum, uint32_t x, uint32_t y) {
  lattice_mul(y, x, LARGE);
  return lattice_plus(sum, LARGE);
}

ALWAYS_INLINE uint32_t sum_value(Sum sum) { return sum; }

ALWAYS_INLINE uint32_t scaled(uint32_t x, Twiddle w) { return multiply_add(0, w, x); }

ALWAYS_INLINE uint32_t reduced(uint32_t x) { return x; }

ALWAYS_INLINE uint32_t as_factor(Twiddle w) { return w; }

ALWAYS_INLINE uint32_t entering(uint32_t x) { return x; }

ALWAYS_INLINE void butterfly(uint32_t *x, uint32_t *y, Twiddle w) {
  lattice_mul(*y, w, LARGE);
  *y = lattice_minus(*x, LARGE);
  *x = lattice_plus(*x, LARGE);
}

ALWAYS_INLINE void inverse_butterfly(uint32_t *x, uint32_t *y, Twiddle w) {
  const uint32_t difference = subtract(*y, *x);
  *x = add(*x, *y);
  *y = scaled(difference, w);
}

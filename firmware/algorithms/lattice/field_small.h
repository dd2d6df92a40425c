// Modulo 3329 with two multiplications and nothing else, after Plantard.
//
// For any x below 2^32, let p be x / Q modulo 2^32. Then pQ = x + k 2^32 for a k below Q, so the high word
// of pQ is k, and k = -x / 2^32 modulo Q. With a constant factor, its product with 1 / Q is made beforehand.
// No value may be negative, so multiples of Q are added where a subtraction follows.
#define Q_INVERSE 0x6ba8f301u  // modulo 2^32
#define RADIX (Q - TIMES(1 << 16, 1 << 16))

typedef uint32_t Twiddle;
#define TWIDDLE(w) (TIMES(w, RADIX) * Q_INVERSE)

// x must be below 2^32 / Q, which is 387 Q.
ALWAYS_INLINE uint32_t scaled(uint32_t x, Twiddle w) { return high_product(x * w, Q); }

ALWAYS_INLINE uint32_t reduced(uint32_t x) { return scaled(x, TWIDDLE(1)); }

// w times RADIX, as a reduced value.
ALWAYS_INLINE uint32_t as_factor(Twiddle w) { return w * modulus(); }

// Each of seven layers moves a value by less than Q, so the outputs are below 15 Q and fit 16 bits.
ALWAYS_INLINE uint32_t entering(uint32_t x) { return x + 7 * Q; }

ALWAYS_INLINE void butterfly(uint32_t *x, uint32_t *y, Twiddle w) {
  const uint32_t product = scaled(*y, w);
  *y = *x - product;
  *x += product;
}

// A sum doubles in each layer: four layers still fit 16 bits, and the inputs of the seventh are below 64 Q.
#define LARGEST_INPUT (64 * Q)

ALWAYS_INLINE void inverse_butterfly(uint32_t *x, uint32_t *y, Twiddle w) {
  const uint32_t difference = *y + LARGEST_INPUT - *x;
  *x += *y;
  *y = scaled(difference, w);
}

// Eight products of 12 bits and 15 Q fit.
typedef uint32_t Sum;

ALWAYS_INLINE Sum multiply_add(Sum sum, uint32_t x, uint32_t y) { return sum + x * y; }

ALWAYS_INLINE uint32_t sum_value(Sum sum) { return high_product(sum * Q_INVERSE, Q); }

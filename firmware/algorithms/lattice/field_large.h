// Modulo 8380417. A constant factor brings its own quotient by Q, after Shoup. Sums of products are reduced
// after Montgomery. No value may be negative, so multiples of Q are added where a subtraction follows.
#define Q_INVERSE 0x03802001u  // modulo 2^32
#define RADIX TIMES(1 << 16, 1 << 16)

typedef struct {
  uint32_t factor, quotient;
} Twiddle;
#define TWIDDLE(w) \
  { (w), ((uint64_t)(w) << 32) / Q }

// Below Q (1 + x / 2^32).
ALWAYS_INLINE uint32_t product_with(uint32_t x, Twiddle w) {
  return x * w.factor - high_product(x, w.quotient) * modulus();
}

ALWAYS_INLINE uint32_t scaled(uint32_t x, Twiddle w) { return made_positive(product_with(x, w) - Q); }

ALWAYS_INLINE uint32_t reduced(uint32_t x) { return scaled(x, (Twiddle)TWIDDLE(1)); }

// Each of eight layers moves a value by less than 1.04 Q, so the outputs are below 19 Q.
ALWAYS_INLINE uint32_t entering(uint32_t x) { return x + 9 * Q; }

ALWAYS_INLINE void butterfly(uint32_t *x, uint32_t *y, Twiddle w) {
  const uint32_t product = product_with(*y, w);
  *y = *x - product;
  *x += product;
}

// After n layers every value is below 2^n Q, and 256 Q fits a word.
#define LARGEST_INPUT (128 * Q)

ALWAYS_INLINE void inverse_butterfly(uint32_t *x, uint32_t *y, Twiddle w) {
  const uint32_t difference = *y + LARGEST_INPUT - *x;
  *x += *y;
  *y = product_with(difference, w);
}

// It must stay below 2^32 Q, which is 512 Q^2: that is room for one product of two transforms' outputs too.
typedef uint64_t Sum;

ALWAYS_INLINE Sum multiply_add(Sum sum, uint32_t x, uint32_t y) { return sum + (uint64_t)x * y; }

ALWAYS_INLINE uint32_t sum_value(Sum sum) {
  uint32_t inverse = Q_INVERSE;
  __asm__("" : "+r"(inverse));  // as for modulus()
  return made_positive((uint32_t)(sum >> 32) - high_product((uint32_t)sum * inverse, modulus()));
}

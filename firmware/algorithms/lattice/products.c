// Products of transforms.
#include "poly.h"

ALWAYS_INLINE void put(Coefficient *out, Sum sum, int adds) {
  *out = adds ? add(*out, sum_value(sum)) : sum_value(sum);
}

#if ML_KEM
// Each pair of coefficients is a polynomial modulo X^2 - gamma. `gamma` comes times RADIX.
ALWAYS_INLINE void pair(Coefficient *out, const Coefficient *a, const Coefficient *b, uint32_t gamma,
                        int terms, int adds) {
  Sum constant = 0, linear = 0, square = 0;
  UNROLLED for (int j = 0; j < terms; j++) {
    const uint32_t a0 = a[N * j], a1 = a[N * j + 1], b0 = b[N * j], b1 = b[N * j + 1];
    constant = multiply_add(constant, a0, b0);
    linear = multiply_add(multiply_add(linear, a0, b1), a1, b0);
    square = multiply_add(square, a1, b1);
  }
  put(out, multiply_add(constant, gamma, sum_value(square)), adds);
  put(out + 1, linear, adds);
}

ALWAYS_INLINE void products(Coefficient *out, const Coefficient *a, const Coefficient *b, int terms,
                            int adds) {
  DSE_PHASE(arithmetic);
  for (const Twiddle *w = twiddles + N / 4; w != twiddles + N / 2; w++, out += 4, a += 4, b += 4) {
    const uint32_t gamma = as_factor(*w);
    pair(out, a, b, gamma, terms, adds);
    pair(out + 2, a + 2, b + 2, Q - gamma, terms, adds);
  }
}
#else
ALWAYS_INLINE void products(Coefficient *out, const Coefficient *a, const Coefficient *b, int terms,
                            int adds) {
  DSE_PHASE(arithmetic);
  const int at_once = terms == 1 ? 8 : 2;
  for (const Coefficient *const end = out + N; out != end; out += at_once, a += at_once, b += at_once) {
    UNROLLED for (int i = 0; i < at_once; i++) {
      Sum sum = 0;
      UNROLLED for (int j = 0; j < terms; j++) sum = multiply_add(sum, a[N * j + i], b[N * j + i]);
      put(out + i, sum, adds);
    }
  }
}
#endif

void multiply(Poly *out, const Poly *a, const Poly *b) { products(out->c, a->c, b->c, 1, 0); }

void multiply_and_add(Poly *sum, const Poly *a, const Poly *b) { products(sum->c, a->c, b->c, 1, 1); }

void inner_product(Poly *out, const Poly a[COLUMNS], const Poly b[COLUMNS]) {
  products(out->c, (const Coefficient *)a, (const Coefficient *)b, COLUMNS, 0);
}

// Polynomials of 256 coefficients, which ML-KEM and ML-DSA treat alike.
#ifndef POLY_H
#define POLY_H

#include "../sha3/stream/sponge.h"
#include "field.h"

#define N 256
#define SEED_BYTES 32

// The size of the matrix. The algorithm defines ROWS, and for ML-DSA also COLUMNS.
#if ML_KEM
#define COLUMNS ROWS
#define LAYERS 7
#else
#define LAYERS 8
#endif

typedef struct {
  _Alignas(4) Coefficient c[N];
} Poly;

// The root of unity to the power of each index with its bits reversed.
extern const Twiddle twiddles[1 << LAYERS];
// What the inverse transform's last layer multiplies its sums by, and its differences.
extern const Twiddle last_twiddles[2];

// From reduced coefficients to ones that need not be.
void ntt(Poly *p);
// From reduced coefficients to reduced ones. It also multiplies by RADIX, which a product was divided by.
void inverse_ntt(Poly *p);

// Products of transforms, reduced and divided by RADIX. For ML-KEM, the first factor has 12-bit coefficients.
// `out` may be a factor.
void multiply(Poly *out, const Poly *a, const Poly *b);
void multiply_and_add(Poly *sum, const Poly *a, const Poly *b);
void inner_product(Poly *out, const Poly a[COLUMNS], const Poly b[COLUMNS]);

// An entry of the public matrix, which is sampled as a transform.
void sample_matrix(Poly *p, const uint8_t seed[SEED_BYTES], unsigned row, unsigned column);

#endif

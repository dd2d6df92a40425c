// Arithmetic modulo Q, which is 3329 for ML_KEM and 8380417 otherwise. A value is "reduced" if it is below Q.
//
// Each of the three field_*.h gives:
//
//   Twiddle, TWIDDLE(w)        A constant factor, in the form that multiplies fastest.
//   scaled(x, w)               x times w, reduced, for any x that the transforms make.
//   reduced(x)                 The same for w = 1.
//   add(x, y), subtract(x, y)  Of reduced values, and reduced.
//   entering(x)                A reduced value, made ready for the forward transform,
//   butterfly(x, y, w)         whose outputs x + wy and x - wy need not be reduced.
//   inverse_butterfly(x, y, w) x + y and w(y - x), for the inverse transform of reduced values.
//   Sum                        Of products of a reduced value and an output of the forward transform:
//   multiply_add(sum, x, y)    adds one,
//   sum_value(sum)             and gives the sum, reduced, and divided by the constant RADIX.
//
// Nothing here branches or divides.
#ifndef FIELD_H
#define FIELD_H

#include "bytes.h"
#include "dse.h"

#if ML_KEM
#define Q 3329u
typedef uint16_t Coefficient;
#else
#define Q 8380417u
typedef uint32_t Coefficient;
#endif

// For constants alone.
#define TIMES(a, b) ((uint32_t)((uint64_t)(a) * (b) % Q))

// Portable code leaves its loops to the compiler.
#if PORTABLE
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

// A function that names a phase must not join its caller, or the phase would go on there. Apart, two
// functions also share the stack that their polynomials take.
#define APART __attribute__((noinline))

ALWAYS_INLINE uint32_t high_product(uint32_t a, uint32_t b) { return (uint64_t)a * b >> 32; }

// All ones if x is negative. The compiler is not told so, or it might turn the mask's use into a branch.
ALWAYS_INLINE uint32_t sign_mask(uint32_t x) {
  uint32_t mask = (int32_t)x >> 31;
  __asm__("" : "+r"(mask));
  return mask;
}

// Q in a register, or the compiler would multiply by it with a longer run of shifts and additions.
ALWAYS_INLINE uint32_t modulus(void) {
  uint32_t q = Q;
  __asm__("" : "+r"(q));
  return q;
}

// A value from -Q to Q - 1, reduced.
ALWAYS_INLINE uint32_t made_positive(uint32_t x) { return x + (sign_mask(x) & Q); }

#if XLATTICE
#include "field_xlattice.h"
#else
ALWAYS_INLINE uint32_t add(uint32_t x, uint32_t y) { return made_positive(x + y - Q); }
ALWAYS_INLINE uint32_t subtract(uint32_t x, uint32_t y) { return made_positive(x - y); }
#if ML_KEM
#include "field_small.h"
#else
#include "field_large.h"
#endif
#endif

#endif

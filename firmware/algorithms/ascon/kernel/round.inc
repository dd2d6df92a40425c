// One Ascon round as assembler macros, for RV32I with or without Zbkb and Xascon.
// clang-format off
#include "dse.h"
#include "registers.h"
#ifdef ASCON_XASCON
#include <ext/xascon.h>
#endif

// 32 S-boxes in 17 operations, or 15 with Zbkb's inverting gates:
//
//   y0 = ((x2 ^ x0 ^ x4) | x1) ^ x3 ^ x4      left in x2
//   y1 = ((x3 ^ x1) | (x1 ^ x2)) ^ x0 ^ x4    left in x3
//   y2 = (~x4 | x3) ^ x1 ^ x2                 left in x4
//   y3 = (x0 | (x3 ^ x4)) ^ x1 ^ x2           left in x0
//   y4 = (~(x0 ^ x4) & x1) ^ x3 ^ x4          left in spare
.macro substitute x0, x1, x2, x3, x4, spare
  xor   \spare, \x0, \x4
  xor   TEMP_0, \x1, \x2
  xor   TEMP_1, \x3, \x4

  or    \x0, \x0, TEMP_1
  xor   \x0, \x0, TEMP_0

  xor   \x2, \x2, \spare
  or    \x2, \x2, \x1
  xor   \x2, \x2, TEMP_1

#ifdef ASCON_ZBKB
  orn   \x4, \x3, \x4
#else
  not   \x4, \x4
  or    \x4, \x4, \x3
#endif
  xor   \x4, \x4, TEMP_0

  xor   \x3, \x3, \x1
  or    TEMP_0, TEMP_0, \x3
  xor   \x3, TEMP_0, \spare

#ifdef ASCON_ZBKB
  andn  \x1, \x1, \spare
#else
  not   \spare, \spare
  and   \x1, \x1, \spare
#endif
  xor   \spare, \x1, TEMP_1
.endm

// diffuse: (to_hi, to_lo) = x ^ (x >>> first) ^ (x >>> second), where x = (hi, lo), first < second.
#if defined(ASCON_XASCON)

.macro diffuse to_hi, to_lo, hi, lo, lane, first, second
  ascon.sigma.hi \to_hi, \lo, \hi, \lane
  ascon.sigma.lo \to_lo, \lo, \hi, \lane
.endm

#elif defined(ASCON_INTERLEAVED)

// to = (from >>> amount) ^ term
.macro rotate_add to, from, amount, term
  .if \amount
    rori  \to, \from, \amount
    xor   \to, \to, \term
  .else
    xor   \to, \from, \term
  .endif
.endm

// The same on a lane. Rotating by an odd amount exchanges the odd bits and the even bits.
.macro rotate_add_lane to_odd, to_even, odd, even, amount, term_odd, term_even
  .if (\amount) % 2
    rotate_add \to_odd, \even, ((\amount)+1)/2, \term_odd
    rotate_add \to_even, \odd, ((\amount)-1)/2, \term_even
  .else
    rotate_add \to_odd, \odd, (\amount)/2, \term_odd
    rotate_add \to_even, \even, (\amount)/2, \term_even
  .endif
.endm

// As x ^ ((x ^ (x >>> (second - first))) >>> first).
.macro diffuse to_hi, to_lo, hi, lo, lane, first, second
  rotate_add_lane TEMP_0, TEMP_1, \hi, \lo, \second-\first, \hi, \lo
  rotate_add_lane \to_hi, \to_lo, TEMP_0, TEMP_1, \first, \hi, \lo
.endm

#else

// to = term ^ one half of the lane rotated right.
.macro rotate_add to, half, other, amount, term
  .if \amount > 32
    rotate_add \to, \other, \half, (\amount-32), \term
  .else
    srli  TEMP_0, \half, \amount
    slli  TEMP_1, \other, 32 - \amount
    xor   TEMP_0, TEMP_0, TEMP_1
    xor   \to, \term, TEMP_0
  .endif
.endm

.macro diffuse to_hi, to_lo, hi, lo, lane, first, second
  rotate_add \to_hi, \hi, \lo, \first, \hi
  rotate_add \to_hi, \hi, \lo, \second, \to_hi
  rotate_add \to_lo, \lo, \hi, \first, \lo
  rotate_add \to_lo, \lo, \hi, \second, \to_lo
.endm

#endif

// Each lane is diffused into the registers that the one before has just left, and those are its
// own. So a round ends with every lane where it began, without a move.
.macro substitute_and_diffuse
  DSE_PHASE(sbox)
  substitute X0_HI, X1_HI, X2_HI, X3_HI, X4_HI, SPARE_HI
  substitute X0_LO, X1_LO, X2_LO, X3_LO, X4_LO, SPARE_LO
  DSE_PHASE(linear)
  diffuse X1_HI, X1_LO, X3_HI, X3_LO, 1, 39, 61
  diffuse X3_HI, X3_LO, X0_HI, X0_LO, 3, 10, 17
  diffuse X0_HI, X0_LO, X2_HI, X2_LO, 0, 19, 28
  diffuse X2_HI, X2_LO, X4_HI, X4_LO, 2, 1, 6
  diffuse X4_HI, X4_LO, SPARE_HI, SPARE_LO, 4, 7, 41
  DSE_PHASE(round_control)
.endm

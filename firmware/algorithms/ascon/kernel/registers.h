// The calling convention of the assembly kernels, for both sides. The state never leaves these
// registers between blocks. Three lanes and both temporaries lie in x8 to x15, so that most of a
// round's additions have a compressed form.
#ifndef ASCON_REGISTERS_H
#define ASCON_REGISTERS_H

#include "../mode/parameters.h"

#define X0_HI a2
#define X0_LO a3
#define X1_HI a4
#define X1_LO a5
#define X2_HI s0
#define X2_LO s1
#define X3_HI a6
#define X3_LO a7
#define X4_HI t3
#define X4_LO t4

#define TEMP_0 a0
#define TEMP_1 a1
#define SPARE_HI t0
#define SPARE_LO t1

// Tells ascon_rounds where to start: a looped kernel takes the first round's constant (bit-
// interleaved: the round count, doubled), an unrolled one the round count.
#define START t2
#define LOOP_END t5

// With Xascon the linear layer wants plain halves, so only Zbkb alone interleaves.
#if defined(ASCON_ZBKB) && !defined(ASCON_XASCON)
#define ASCON_INTERLEAVED
#endif

// To save memory, a conversion between bytes and a lane that takes more than two instructions is a call.
#if defined(ASCON_COMPACT) && (defined(ASCON_INTERLEAVED) || (ASCON_BIG_ENDIAN && !defined(ASCON_ZBKB)))
#define ASCON_CONVERSION_CALLS
#endif

#endif

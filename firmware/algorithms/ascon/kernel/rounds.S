// Ascon-p on a state in registers; registers.h has the calling convention.
// clang-format off
#include "../mode/parameters.h"
#include "round.inc"

// Bits 0, 2, 4 and 6 of a round constant.
#define EVEN_BITS(c) (((c)&1)|((c)>>1&2)|((c)>>2&4)|((c)>>3&8))

#if !defined(ASCON_LOOPED)

// Twelve rounds in a row. ascon_last_N enters before the last N of them.
DSE_FUNCTION(ascon_unrolled_rounds)
.irp left, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1
  .globl ascon_last_\left
ascon_last_\left:
  DSE_PHASE(round_control)
#ifdef ASCON_INTERLEAVED
  xori  X2_HI, X2_HI, EVEN_BITS(ASCON_FIRST_CONSTANT(\left) >> 1)
  xori  X2_LO, X2_LO, EVEN_BITS(ASCON_FIRST_CONSTANT(\left))
#else
  xori  X2_LO, X2_LO, ASCON_FIRST_CONSTANT(\left)
#endif
  substitute_and_diffuse
.endr
  ret
DSE_END(ascon_unrolled_rounds)

// Any number of rounds, for the bare permutation.
DSE_FUNCTION(ascon_rounds)
  lui   TEMP_0, %hi(ascon_entries - 4)
  slli  START, START, 2
  add   TEMP_0, TEMP_0, START
  lw    TEMP_0, %lo(ascon_entries - 4)(TEMP_0)
  jr    TEMP_0
DSE_END(ascon_rounds)

DSE_TABLE(ascon_entries)
.irp left, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
  .word ascon_last_\left
.endr
DSE_END(ascon_entries)

#elif defined(ASCON_INTERLEAVED)

// Interleaved constants do not step evenly, so they come from a table.
DSE_FUNCTION(ascon_rounds)
  DSE_PHASE(round_control)
  la    LOOP_END, ascon_constants + 24
  sub   START, LOOP_END, START
1:
  lbu   TEMP_0, 0(START)
  lbu   TEMP_1, 1(START)
  xor   X2_HI, X2_HI, TEMP_0
  xor   X2_LO, X2_LO, TEMP_1
  substitute_and_diffuse
  addi  START, START, 2
  bne   START, LOOP_END, 1b
  ret
DSE_END(ascon_rounds)

DSE_TABLE(ascon_constants)
.irp left, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1
  .byte EVEN_BITS(ASCON_FIRST_CONSTANT(\left) >> 1), EVEN_BITS(ASCON_FIRST_CONSTANT(\left))
.endr
DSE_END(ascon_constants)

#else

// The round constant is the loop counter.
DSE_FUNCTION(ascon_rounds)
  DSE_PHASE(round_control)
  li    LOOP_END, ASCON_FIRST_CONSTANT(0)
1:
  xor   X2_LO, X2_LO, START
  substitute_and_diffuse
  addi  START, START, -15
  bne   START, LOOP_END, 1b
  ret
DSE_END(ascon_rounds)

#endif

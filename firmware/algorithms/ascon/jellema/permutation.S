// void ascon_permute(state_t *s, unsigned rounds): the round loop in assembly, on a state in memory.
// clang-format off
#include "../kernel/round.inc"
#include "../mode/parameters.h"

#define STATE t6

.macro each_half access
  .set offset, 0
  .irp half, X0_LO, X0_HI, X1_LO, X1_HI, X2_LO, X2_HI, X3_LO, X3_HI, X4_LO, X4_HI
    \access \half, offset(STATE)
    .set offset, offset + 4
  .endr
.endm

DSE_FUNCTION(ascon_permute)
  DSE_PHASE(state)
  addi  sp, sp, -16
  sw    s0, 0(sp)
  sw    s1, 4(sp)
  mv    STATE, a0
  each_half lw
  DSE_PHASE(round_control)
  li    LOOP_END, ASCON_FIRST_CONSTANT(0)
  slli  START, a1, 4
  sub   START, START, a1
  add   START, START, LOOP_END
1:
  xor   X2_LO, X2_LO, START
  substitute_and_diffuse
  addi  START, START, -15
  bne   START, LOOP_END, 1b
  DSE_PHASE(state)
  each_half sw
  lw    s0, 0(sp)
  lw    s1, 4(sp)
  addi  sp, sp, 16
  ret
DSE_END(ascon_permute)

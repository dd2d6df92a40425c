// From reset to the harness. The simulator loads .data in place and its RAM starts as zeros, so there is
// nothing to copy or clear.
#include "dse.h"

  .option norvc
  .section .dse_vectors, "ax", @progbits
  // The testbench reports a trap as it is taken, so the vectors only have to stop. The linker script
  // says where the timer's goes.
  .rept 7
  j dse_unhandled
  .endr
  j dse_timer_vector
  .rept 24
  j dse_unhandled
  .endr

  .globl dse_reset
  .type dse_reset, @function
dse_reset:
  // The latch register file has no reset.
  .irp index, 1, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  li x\index, 0
  .endr
#ifndef __riscv_32e
  .irp index, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
  li x\index, 0
  .endr
#endif
  lw sp, dse_stack_top
  la tp, __tls_base

  la s0, __init_array_start
  la s1, __init_array_end
1:
  beq s0, s1, 2f
  lw t0, 0(s0)
  addi s0, s0, 4
  .globl dse_setup_call
dse_setup_call:
  jalr t0
  j 1b
2:
  j dse_harness
DSE_END(dse_reset)

  // The C library's exit ends here too, with the status in a0.
  .globl _exit, dse_halt
  .type _exit, @function
_exit:
  li t0, DSE_HALT
  sw a0, 8(t0)
dse_halt:
  li t0, DSE_HALT
  li t1, 1
  sw t1, 0(t0)
1:
  wfi
  j 1b
DSE_END(_exit)

  // The testbench reports a call of these with its arguments, so the library's, which print, are not linked.
  .irp name, abort, __assert, __assert_func
  .weak \name
  .type \name, @function
\name:
  j dse_halt
DSE_END(\name)
  .endr

  .globl dse_unhandled
dse_unhandled:
  j dse_halt

  // The host writes this.
  .globl dse_stack_top
dse_stack_top:
  .word 0

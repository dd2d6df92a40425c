// Makes the calls that the host lists just above the stack. It knows no algorithm, so one build serves
// every workload. flow/simulation/harness.py writes the list:
//
//   word      the value for cpuctrlsts: cache, data-independent timing, dummy instructions
//   word      a seed for the dummy instructions, or 0
//   calls     each a function, 1 if it is the measured one, and ten arguments
//   word      0
#include "dse.h"

#define CPUCTRLSTS 0x7C0
#define SECURESEED 0x7C1
#define FUNCTION 0
#define MEASURED 4
#define ARGUMENTS 8
#define CALL_BYTES 48

.macro load_arguments
  .set offset, ARGUMENTS
#ifdef __riscv_32e
  .irp register, a0, a1, a2, a3, a4, a5
#else
  .irp register, a0, a1, a2, a3, a4, a5, a6, a7
#endif
  lw \register, offset(s0)
  .set offset, offset + 4
  .endr
  .set slot, 0
  .rept (CALL_BYTES - offset) / 4
  lw t0, offset + slot(s0)
  sw t0, slot(sp)
  .set slot, slot + 4
  .endr
  lw t1, FUNCTION(s0)
.endm

  .option norvc
  .section .runtime, "ax", @progbits
  .globl dse_harness, dse_measured_call
  .type dse_harness, @function
dse_harness:
  lw t0, 4(sp)
  beqz t0, 1f
  csrw SECURESEED, t0
1:
  nop  // keeps the measured call's place in a cache line
  addi s0, sp, 8
  addi sp, sp, -16

.Lnext:
  lw t0, FUNCTION(s0)
  beqz t0, dse_halt
  lw t0, MEASURED(s0)
  bnez t0, .Lmeasured
  load_arguments
  jalr t1
.Lreturned:
  addi s0, s0, CALL_BYTES
  j .Lnext

.Lmeasured:
  // The cache goes on only now, so that the calls before this one leave it cold. After reset it spends
  // 256 cycles clearing its tags, and caches nothing until then. Without a cache the bit reads as 0.
  lw t0, 16(sp)
  csrw CPUCTRLSTS, t0
  csrr t0, CPUCTRLSTS
  andi t0, t0, 1
  slli t0, t0, 7
1:
  addi t0, t0, -1
  bgez t0, 1b
  load_arguments
dse_measured_call:
  jalr t1
  li t0, DSE_HALT
  sw a0, 8(t0)
  j .Lreturned
DSE_END(dse_harness)

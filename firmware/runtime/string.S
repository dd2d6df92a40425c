// The C library's memory routines, a word at a time. picolibc's own are byte loops, built for size.
//
// Ibex splits a misaligned word into two transfers by itself, which is still faster than four bytes, so
// none of these looks at alignment, and the time of a copy depends on its length and offsets alone. They
// are weak, so an upload's own replace them, and they keep to the registers of RV32E.
#include "dse.h"

#define to t0
#define from a1
#define count a2
#define end t1
#define value t2

.macro library_function name
  .section .text.\name, "ax", @progbits
  .balign 4
  .weak \name
  .type \name, @function
\name:
.endm

// Repeats `step` for as many whole pieces of `bytes` as `count` has, with `to` at each in turn.
.macro for_each bytes, step
  andi end, count, -\bytes
  beqz end, 2f
  andi count, count, \bytes - 1
  add end, end, to
  .balign 4
1:
  \step \bytes
  addi to, to, \bytes
  bne to, end, 1b
2:
.endm

.macro copy bytes
  .if \bytes == 1
    lbu value, 0(from)
    sb value, 0(to)
  .else
    .set .Lat, 0
    .rept \bytes / 4
      lw value, .Lat(from)
      sw value, .Lat(to)
      .set .Lat, .Lat + 4
    .endr
  .endif
  addi from, from, \bytes
.endm

.macro fill bytes
  .if \bytes == 1
    sb a1, 0(to)
  .else
    .set .Lat, 0
    .rept \bytes / 4
      sw a1, .Lat(to)
      .set .Lat, .Lat + 4
    .endr
  .endif
.endm

library_function memcpy
.Lcopy_upwards:
  mv to, a0
  for_each 16, copy
  for_each 4, copy
  for_each 1, copy
  ret
DSE_END(memcpy)

library_function memset
  mv to, a0
  andi a1, a1, 0xff
  .irp bits, 8, 16
    slli value, a1, \bits
    or a1, a1, value
  .endr
  for_each 16, fill
  for_each 4, fill
  for_each 1, fill
  ret
DSE_END(memset)

// Copies downwards only if the destination starts inside the source.
library_function memmove
  sub value, a0, from
  bltu value, count, 1f
  j .Lcopy_upwards
1:
  add to, a0, count
  add end, from, count
  andi count, count, 3
  add count, count, from
  beq end, count, 3f
2:
  lw value, -4(end)
  addi end, end, -4
  sw value, -4(to)
  addi to, to, -4
  bne end, count, 2b
3:
  beq end, from, 5f
4:
  lbu value, -1(end)
  addi end, end, -1
  sb value, -1(to)
  addi to, to, -1
  bne end, from, 4b
5:
  ret
DSE_END(memmove)

// Passes over equal words, and leaves the rest to bytes.
library_function memcmp
  andi end, count, -4
  add end, end, a0
  add count, count, a0
  beq a0, end, 2f
1:
  lw a3, 0(a0)
  lw a4, 0(a1)
  bne a3, a4, 3f
  addi a0, a0, 4
  addi a1, a1, 4
  bne a0, end, 1b
2:
  beq a0, count, 4f
3:
  lbu a3, 0(a0)
  lbu a4, 0(a1)
  addi a0, a0, 1
  addi a1, a1, 1
  beq a3, a4, 2b
  sub a0, a3, a4
  ret
4:
  li a0, 0
  ret
DSE_END(memcmp)

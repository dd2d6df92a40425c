// What firmware can tell the testbench. For C and for assembly.
//
//   DSE_PHASE(name)       Names the phase that starts here, for the profile. It is a label and no
//                         instruction. A phase lasts until execution passes the next label; a
//                         called function starts in its caller's phase and gives it back on return.
//   DSE_FUNCTION(name)    Assembly: opens a global, word-aligned function in a section of its own,
//   DSE_END(name)         and closes it, or a table, so that it is sized and can be discarded.
//   DSE_TABLE(name)       Assembly: opens word-aligned, global, read-only data likewise.
//   dse_region_begin()    A program with `main` measures only what lies between these two.
//   dse_region_end()
//   DSE_PIN(variable)     C: the compiler must have computed this scalar by here, and may assume nothing
//                         about it afterwards. It keeps work on its own side of a marker.
//   dse_input             A program's input, which is also its standard input,
//   dse_input_bytes       and its length.
//   dse_secret(p, bytes)  For the timing check: this memory is secret from here on,
//   dse_public(p, bytes)  or public. Each is one instruction that does nothing.
#ifndef DSE_H
#define DSE_H

// Simple System's devices.
#define DSE_CHAR_OUT 0x20000
#define DSE_HALT 0x20008
#define DSE_TIMER 0x30000

// A word with the length of a program's input, then the input.
#define DSE_INPUT 0x1B0000

#ifdef __ASSEMBLER__
// clang-format off

.macro dse_phase name
dse_phase.\name\().\@:
.endm

.macro dse_function name
  .section .text.\name, "ax", @progbits
  .balign 4
  .globl \name
  .type \name, @function
\name:
.endm

.macro dse_table name
  .section .rodata.\name, "a", @progbits
  .balign 4
  .globl \name
  .type \name, @object
\name:
.endm

#define DSE_PHASE(name) dse_phase name
#define DSE_FUNCTION(name) dse_function name
#define DSE_TABLE(name) dse_table name
#define DSE_END(name) .size name, . - name
#define dse_region_begin() csrci mcountinhibit, 2
#define dse_region_end() csrsi mcountinhibit, 2
#define dse_secret(address, bytes) slt x0, address, bytes
#define dse_public(address, bytes) sltu x0, address, bytes

// clang-format on
#else

#define dse_input ((unsigned char *)(DSE_INPUT + 4))
#define dse_input_bytes (*(const unsigned *)DSE_INPUT)

// `inline` makes GCC weigh the statement as empty when it decides what to inline or unroll.
#define DSE_PHASE(name) __asm__ __volatile__ __inline__("dse_phase." #name ".%=:" ::)

// That bit is always 0, so the testbench sees these and the core's own counters run on.
#define dse_region_begin() __asm__ __volatile__("csrci mcountinhibit, 2" ::: "memory")
#define dse_region_end() __asm__ __volatile__("csrsi mcountinhibit, 2" ::: "memory")

#define DSE_PIN(variable) __asm__ __volatile__("" : "+r"(variable))

#define dse_secret(address, bytes) \
  __asm__ __volatile__("slt x0, %0, %1" ::"r"(address), "r"((unsigned)(bytes)) : "memory")
#define dse_public(address, bytes) \
  __asm__ __volatile__("sltu x0, %0, %1" ::"r"(address), "r"((unsigned)(bytes)) : "memory")

#endif
#endif

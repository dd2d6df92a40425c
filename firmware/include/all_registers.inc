// For assembly that needs every register but sp.
#define SAVED_BYTES 60

// `access` is sw on entry and lw before the return. The registers lie from `offset` above sp.
.macro all_saved_registers access, offset
  .set .Lsaved, \offset
  .irp register, ra, gp, tp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
    \access \register, .Lsaved(sp)
    .set .Lsaved, .Lsaved + 4
  .endr
.endm

// rd = the big-endian word at `offset` from `base`, at any alignment.
.macro load_big_endian rd, offset, base, temp
#if ZBKB
  lw \rd, \offset(\base)
  rev8 \rd, \rd
#else
  lbu \rd, \offset(\base)
  .irp byte, 1, 2, 3
    slli \rd, \rd, 8
    lbu \temp, \offset + \byte(\base)
    or \rd, \rd, \temp
  .endr
#endif
.endm

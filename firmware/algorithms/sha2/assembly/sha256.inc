// SHA-256 with the eight variables and the last sixteen words of the schedule all in registers. A round
// renames its registers and moves none, so the code is sixteen rounds that read the block, and sixteen
// that extend the schedule, which run three times.
#define VARIABLES a0, a1, a2, a3, s0, s1, s2, s3
#define SCHEDULE s4, s5, s6, s7, s8, s9, s10, s11, a6, a7, t0, t1, t2, t3, t4, t5
#define sum a4
#define term a5
#define constants t6
// Maj needs a ^ b and b ^ c, and the second is what the first was a round ago.
#define ab gp
#define bc tp
#define block ra

#define STATE 0
#define END 4
#define SAVED 8
#define FRAME 80

// sum = x rotated right by each of `first` and `second`, and by `third` or only shifted so, all XORed.
.macro sigma name, x, first, second, third, shifts=0
#if ZKNH
  sha256\name sum, \x
#elif ZBKB
  rori sum, \x, \first
  rori term, \x, \second
  xor sum, sum, term
  .if \shifts
    srli term, \x, \third
  .else
    rori term, \x, \third
  .endif
  xor sum, sum, term
#else
  srli sum, \x, \third
  .irp n, \first, \second
    srli term, \x, \n
    xor sum, sum, term
    slli term, \x, 32 - \n
    xor sum, sum, term
  .endr
  .if !\shifts
    slli term, \x, 32 - \third
    xor sum, sum, term
  .endif
#endif
.endm

// Leaves the new a in h, and the new e in d.
.macro round w, new_ab, old_ab, a, b, c, d, e, f, g, h
  lw sum, 4 * .Lround(constants)
  add \h, \h, \w
  add \h, \h, sum
  sigma sum1, \e, 6, 11, 25
  add \h, \h, sum
  xor sum, \f, \g
  and sum, sum, \e
  xor sum, sum, \g
  add \h, \h, sum
  add \d, \d, \h
  sigma sum0, \a, 2, 13, 22
  add \h, \h, sum
  xor \new_ab, \a, \b
  and sum, \new_ab, \old_ab
  xor sum, sum, \b
  add \h, \h, sum
.endm

// The first register holds W[t - 16], and the last W[t - 1].
.macro extend w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15
  sigma sig0, \w1, 7, 18, 3, shifts=1
  add \w0, \w0, sum
  sigma sig1, \w14, 17, 19, 10, shifts=1
  add \w0, \w0, sum
  add \w0, \w0, \w9
.endm

// The rounds from .Lround to the sixteenth.
.macro rounds reads, new_ab, old_ab, a, b, c, d, e, f, g, h, w, later:vararg
  DSE_PHASE(schedule)
  .if \reads
    load_big_endian \w, (4*.Lround), block, term
  .else
    extend \w, \later
  .endif
  DSE_PHASE(rounds)
  round \w, \new_ab, \old_ab, \a, \b, \c, \d, \e, \f, \g, \h
  .set .Lround, .Lround + 1
  .if .Lround < 16
    rounds \reads, \old_ab, \new_ab, \h, \a, \b, \c, \d, \e, \f, \g, \later, \w
  .endif
.endm

.macro sixteen_rounds reads
  .set .Lround, 0
  rounds \reads, ab, bc, VARIABLES, SCHEDULE
  addi constants, constants, 4 * 16
.endm

DSE_FUNCTION(sha2_compress)
  addi sp, sp, -FRAME
  all_saved_registers sw, SAVED
  add a2, a2, a1
  sw a0, STATE(sp)
  sw a2, END(sp)
  mv block, a1
  mv sum, a0
  .set .Lat, 0
  .irp variable, VARIABLES
    lw \variable, .Lat(sum)
    .set .Lat, .Lat + 4
  .endr

  .balign 4
.Lblock:
  la constants, sha2_round_constants
  xor bc, a1, a2
  sixteen_rounds reads=1
  .balign 4
.Lextend:
  sixteen_rounds reads=0
  la sum, sha2_round_constants + 4 * 64
  bne constants, sum, .Lextend

  DSE_PHASE(state)
  lw sum, STATE(sp)
  .set .Lat, 0
  .irp variable, VARIABLES
    lw term, .Lat(sum)
    add \variable, \variable, term
    sw \variable, .Lat(sum)
    .set .Lat, .Lat + 4
  .endr
  addi block, block, 64
  lw sum, END(sp)
  bne block, sum, .Lblock

  all_saved_registers lw, SAVED
  addi sp, sp, FRAME
  ret
DSE_END(sha2_compress)

// Keccak-f[1600] on the form of form.h, with Zbkb if ZBKB is set.
//
// A round loads each word once and stores it once, from one copy of the state into another. It makes five
// words of a row at a time, and sums the next round's column parities as they leave. Lane (x, y) is at x + 5y,
// and half 0 of a lane is its even bits.
#include "all_registers.inc"
#include "dse.h"
#include "form.h"

#define from a0
#define to a1
#define constant ra
#define last_constant gp
#define ROW a2, a3, a4, a5, s0
#define temp s1
// By column, and then by half.
#define PARITIES s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define THETAS t0, t1, t2, t3, t4, t5, t6, a6, a7, tp

#define ROUNDS 24
#define SAVED 200
#define FRAME 272

#define WORD(lane, half) (8*(lane)+4*(half))
#define IS_INVERTED(lane) ((INVERTED_LANES>>(lane))&1)
// A parity is inverted if an odd number of its lanes are.
#define COLUMN_INVERTED(x) \
  (IS_INVERTED(x)^IS_INVERTED((x)+5)^IS_INVERTED((x)+10)^IS_INVERTED((x)+15)^IS_INVERTED((x)+20))

// Pi brings lane (x + 3y, x) to (x, y). After theta, that lane is inverted or not as follows.
#define COLUMN(x, y) (((x)+3*(y))%5)
#define SOURCE(x, y) (COLUMN(x,y)+5*(x))
#define ARRIVES_INVERTED(x, y) \
  (IS_INVERTED(SOURCE(x,y))^COLUMN_INVERTED((COLUMN(x,y)+4)%5)^COLUMN_INVERTED((COLUMN(x,y)+1)%5))

// Runs `instruction rd, rs, X`, where X is the register at `index` of a list.
.macro with_nth instruction, rd, rs, index, registers:vararg
  .set .Lindex, 0
  .irp register, \registers
    .if .Lindex == \index
      \instruction \rd, \rs, \register
    .endif
    .set .Lindex, .Lindex + 1
  .endr
.endm

// Sets .Lrho to the rotation of a lane.
.macro find_rho lane
  .set .Lindex, 0
  .irp bits, 0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14
    .if .Lindex == \lane
      .set .Lrho, \bits
    .endif
    .set .Lindex, .Lindex + 1
  .endr
.endm

.macro rotate_left rd, rs, bits
#if ZBKB
  rori \rd, \rs, 32 - \bits
#else
  srli temp, \rs, 32 - \bits
  slli \rd, \rs, \bits
  or \rd, \rd, temp
#endif
.endm

// What theta adds to a column, from the parities of the columns before and after it. Rotating a lane by 1
// exchanges its halves, and rotates one of them.
.macro theta even, odd, before_even, before_odd, after_even, after_odd
  rotate_left \even, \after_odd, 1
  xor \even, \even, \before_even
  xor \odd, \after_even, \before_odd
.endm

.macro thetas d0, d1, d2, d3, d4, d5, d6, d7, d8, d9, c0, c1, c2, c3, c4, c5, c6, c7, c8, c9
  theta \d0, \d1, \c8, \c9, \c2, \c3
  theta \d2, \d3, \c0, \c1, \c4, \c5
  theta \d4, \d5, \c2, \c3, \c6, \c7
  theta \d6, \d7, \c4, \c5, \c8, \c9
  theta \d8, \d9, \c6, \c7, \c0, \c1
.endm

// rd = half .Lhalf of lane (x, .Ly) after theta, rho and pi. An odd rotation takes it from the other half.
.macro gather rd, x
  find_rho SOURCE(\x,.Ly)
  .set .Lfrom_half, (.Lhalf ^ .Lrho) & 1
  .set .Lbits, ((.Lrho + .Lfrom_half) / 2) % 32
  lw \rd, WORD(SOURCE(\x,.Ly),.Lfrom_half)(from)
  with_nth xor, \rd, \rd, (2*COLUMN(\x,.Ly)+.Lfrom_half), THETAS
  .if .Lbits
    rotate_left \rd, \rd, .Lbits
  .endif
.endm

// rd = b0 ^ (~b1 & b2) for lane (x, .Ly), with every word inverted or not as the form has it.
.macro chi rd, x, b0, b1, b2
#if ZBKB
  andn temp, \b2, \b1
#else
  .set .Lfirst, ARRIVES_INVERTED((\x+1)%5,.Ly)
  .set .Lsecond, ARRIVES_INVERTED((\x+2)%5,.Ly)
  // An AND of ~b1 and b2 gives the term, and an OR of b1 and ~b2 its inverse.
  .set .Lwant_inverse, ARRIVES_INVERTED(\x,.Ly) ^ IS_INVERTED(\x+5*.Ly)
  .if .Lfirst != .Lsecond
    .if .Lsecond
      or temp, \b1, \b2
    .else
      and temp, \b1, \b2
    .endif
    .if .Lsecond != .Lwant_inverse
      not temp, temp
    .endif
  .elseif .Lsecond == .Lwant_inverse
    not temp, \b1
    and_or .Lwant_inverse, \b2
  .else
    not temp, \b2
    and_or .Lwant_inverse, \b1
  .endif
#endif
  xor \rd, temp, \b0
.endm

.macro and_or is_or, other
  .if \is_or
    or temp, temp, \other
  .else
    and temp, temp, \other
  .endif
.endm

// Stores one word of the new state. The first row starts the parities, so it is made in their registers.
.macro put x, parity, b0, b1, b2
  .if .Ly == 0
    chi \parity, \x, \b0, \b1, \b2
    .if \x == 0
      lw temp, 4 * .Lhalf(constant)
      xor \parity, \parity, temp
    .endif
    sw \parity, WORD(\x,.Lhalf)(to)
  .else
    chi temp, \x, \b0, \b1, \b2
    sw temp, WORD(\x+5*.Ly,.Lhalf)(to)
    xor \parity, \parity, temp
  .endif
.endm

.macro half_row half, c0, c1, c2, c3, c4, b0, b1, b2, b3, b4
  .set .Lhalf, \half
  DSE_PHASE(rho_pi)
  gather \b0, 0
  gather \b1, 1
  gather \b2, 2
  gather \b3, 3
  gather \b4, 4
  DSE_PHASE(chi)
  put 0, \c0, \b0, \b1, \b2
  put 1, \c1, \b1, \b2, \b3
  put 2, \c2, \b2, \b3, \b4
  put 3, \c3, \b3, \b4, \b0
  put 4, \c4, \b4, \b0, \b1
.endm

.macro rows c0, c1, c2, c3, c4, c5, c6, c7, c8, c9
  .irp y, 0, 1, 2, 3, 4
    .set .Ly, \y
    half_row 0, \c0, \c2, \c4, \c6, \c8, ROW
    half_row 1, \c1, \c3, \c5, \c7, \c9, ROW
  .endr
.endm

DSE_FUNCTION(keccak_permute)
  addi sp, sp, -FRAME
  all_saved_registers sw, SAVED
  mv to, sp
  la constant, keccak_round_constants
  addi last_constant, constant, 8 * ROUNDS
  DSE_PHASE(theta)
  .set .Lat, 0
  .irp parity, PARITIES
    lw \parity, .Lat(from)
    .irp y, 1, 2, 3, 4
      lw temp, .Lat + WORD(5*\y,0)(from)
      xor \parity, \parity, temp
    .endr
    .set .Lat, .Lat + 4
  .endr

  .balign 4
.Lround:
  DSE_PHASE(theta)
  thetas THETAS, PARITIES
  rows PARITIES
  // After an even number of rounds the state is back in the caller's copy.
  mv temp, from
  mv from, to
  mv to, temp
  addi constant, constant, 8
  bne constant, last_constant, .Lround

  all_saved_registers lw, SAVED
  addi sp, sp, FRAME
  ret
DSE_END(keccak_permute)

// From the LFSR of FIPS 202, which gives bits 0, 1, 3, 7, 15, 31 and 63 of each. Only the first is even.
DSE_TABLE(keccak_round_constants)
  .set .Llfsr, 1
  .rept ROUNDS
    .set .Leven, .Llfsr & 1
    .set .Lodd, 0
    .irp bit, 1, 3, 7, 15, 31, 63
      .set .Llfsr, (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
      .set .Lodd, .Lodd | ((.Llfsr & 1) << (\bit / 2))
    .endr
    .set .Llfsr, (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
    .word .Leven, .Lodd
  .endr
DSE_END(keccak_round_constants)

// SHA-512 with the eight variables in sixteen registers, and the last sixteen words of the schedule on the
// stack. A round renames its registers and moves none, so the code is sixteen rounds that read the block,
// and sixteen that extend the schedule, which run four times.
//
// A 64-bit value is a pair of registers, the low half first: `al` and `ah` are the halves of a.
#define VARIABLES a0, a1, a2, a3, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
#define sum a4
#define term a5
#define loaded_low a6
#define loaded_high a7
#define constants t6
#define block ra
// Maj needs a ^ b and b ^ c, and the second is what the first was a round ago.
#define AB gp, tp
#define bc_low t0
#define bc_high t1
#define BC bc_low, bc_high
// W[t - 15] is loaded for one round, and is W[t - 16] in the next.
#define oldest_low t2
#define oldest_high t3
#define OLDEST oldest_low, oldest_high
#define NEXT_OLDEST t4, t5

#define WORD(t) (8*((t)&15))
#define STATE 128
#define END 132
#define SAVED 136
#define FRAME 208

// Adding 64 bits is adding `low` with its carry, and then the high half. `low` survives.
.macro add_low xl, xh, low
  add \xl, \xl, \low
  sltu term, \xl, \low
  add \xh, \xh, term
.endm

.macro add_pair xl, xh, yl, yh
  add_low \xl, \xh, \yl
  add \xh, \xh, \yh
.endm

.macro load_pair xl, xh, offset, base
  lw \xl, \offset(\base)
  lw \xh, \offset + 4(\base)
.endm

.macro store_pair xl, xh, offset, base
  sw \xl, \offset(\base)
  sw \xh, \offset + 4(\base)
.endm

.macro xor_shifted shift, x, n
  \shift term, \x, \n
  xor sum, sum, term
.endm

// sum ^= one half of a word rotated right. `own` is the same half of the word, and `other` the other.
.macro xor_rotated own, other, n
  .if \n < 32
    xor_shifted srli, \own, \n
    xor_shifted slli, \other, (32-\n)
  .else
    xor_shifted srli, \other, (\n-32)
    xor_shifted slli, \own, (64-\n)
  .endif
.endm

// sum = one half of a sigma function: rotations by `first` and `second`, and a move by `third`, which is
// below 32. With `shifted_in`, bits of the other half follow it in.
.macro half_sigma instruction, own, other, first, second, third, shifted_in
#if ZKNH
  sha512\instruction sum, \own, \other
#else
  srli sum, \own, \third
  .if \shifted_in
    xor_shifted slli, \other, (32-\third)
  .endif
  xor_rotated \own, \other, \first
  xor_rotated \own, \other, \second
#endif
.endm

// x += a sigma function of y. Only a rotation, and no shift, brings bits into the high half.
.macro add_sigma low, high, xl, xh, yl, yh, first, second, third, rotates
  half_sigma \low, \yl, \yh, \first, \second, \third, 1
  add_low \xl, \xh, sum
  half_sigma \high, \yh, \yl, \first, \second, \third, \rotates
  add \xh, \xh, sum
.endm

.macro choose e, f, g
  xor sum, \f, \g
  and sum, sum, \e
  xor sum, sum, \g
.endm

.macro majority new_ab, old_ab, a, b
  xor \new_ab, \a, \b
  and sum, \new_ab, \old_ab
  xor sum, sum, \b
.endm

// Leaves the new a in h, and the new e in d.
.macro round wl, wh, newl, newh, oldl, oldh, al, ah, bl, bh, cl, ch, dl, dh, el, eh, fl, fh, gl, gh, hl, hh
  load_pair loaded_low, loaded_high, (8*.Lround), constants
  add_pair \hl, \hh, \wl, \wh
  add_pair \hl, \hh, loaded_low, loaded_high
  add_sigma sum1r, sum1r, \hl, \hh, \el, \eh, 41, 18, 14, 1
  choose \el, \fl, \gl
  add_low \hl, \hh, sum
  choose \eh, \fh, \gh
  add \hh, \hh, sum
  add_pair \dl, \dh, \hl, \hh
  add_sigma sum0r, sum0r, \hl, \hh, \al, \ah, 39, 34, 28, 1
  majority \newl, \oldl, \al, \bl
  add_low \hl, \hh, sum
  majority \newh, \oldh, \ah, \bh
  add \hh, \hh, sum
.endm

// Turns w from W[t - 16] into W[t], and loads W[t - 15].
.macro extend wl, wh, nextl, nexth
  load_pair \nextl, \nexth, WORD(.Lround+1), sp
  load_pair loaded_low, loaded_high, WORD(.Lround+9), sp
  add_sigma sig0l, sig0h, \wl, \wh, \nextl, \nexth, 1, 8, 7, 0
  add_pair \wl, \wh, loaded_low, loaded_high
  load_pair loaded_low, loaded_high, WORD(.Lround+14), sp
  add_sigma sig1l, sig1h, \wl, \wh, loaded_low, loaded_high, 19, 61, 6, 0
.endm

// The rounds from .Lround to the sixteenth.
.macro rounds reads, wl, wh, nextl, nexth, newl, newh, oldl, oldh, al, ah, bl, bh, cl, ch, dl, dh, el, eh, \
    fl, fh, gl, gh, hl, hh
  DSE_PHASE(schedule)
  .if \reads
    load_big_endian \wh, (8*.Lround), block, term
    load_big_endian \wl, (8*.Lround+4), block, term
  .else
    extend \wl, \wh, \nextl, \nexth
  .endif
  store_pair \wl, \wh, WORD(.Lround), sp
  DSE_PHASE(rounds)
  round \wl, \wh, \newl, \newh, \oldl, \oldh, \al, \ah, \bl, \bh, \cl, \ch, \dl, \dh, \el, \eh, \
    \fl, \fh, \gl, \gh, \hl, \hh
  .set .Lround, .Lround + 1
  .if .Lround < 16
    rounds \reads, \nextl, \nexth, \wl, \wh, \oldl, \oldh, \newl, \newh, \hl, \hh, \al, \ah, \bl, \bh, \
      \cl, \ch, \dl, \dh, \el, \eh, \fl, \fh, \gl, \gh
  .endif
.endm

.macro sixteen_rounds reads
  .set .Lround, 0
  rounds \reads, OLDEST, NEXT_OLDEST, AB, BC, VARIABLES
  addi constants, constants, 8 * 16
.endm

// Adds each variable to the state at `sum`, from .Lat on.
.macro add_to_state low, high, rest:vararg
  load_pair loaded_low, loaded_high, .Lat, sum
  add_pair \low, \high, loaded_low, loaded_high
  store_pair \low, \high, .Lat, sum
  .set .Lat, .Lat + 8
  .ifnb \rest
    add_to_state \rest
  .endif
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
  .irp half, VARIABLES
    lw \half, .Lat(sum)
    .set .Lat, .Lat + 4
  .endr

  .balign 4
.Lblock:
  la constants, sha2_round_constants
  xor bc_low, a2, s0
  xor bc_high, a3, s1
  sixteen_rounds reads=1
  load_pair oldest_low, oldest_high, WORD(0), sp
  .balign 4
.Lextend:
  sixteen_rounds reads=0
  la sum, sha2_round_constants + 8 * 80
  bne constants, sum, .Lextend

  DSE_PHASE(state)
  lw sum, STATE(sp)
  .set .Lat, 0
  add_to_state VARIABLES
  addi block, block, 128
  lw sum, END(sp)
  bne block, sum, .Lblock

  all_saved_registers lw, SAVED
  addi sp, sp, FRAME
  ret
DSE_END(sha2_compress)

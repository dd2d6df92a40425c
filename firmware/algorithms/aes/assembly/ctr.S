// Counter mode. For 256 blocks at a time only the counter's last byte changes. It is in row 3 of
// column 3, so it reaches one lookup of round 1 and, through column 0, four of round 2.
// CACHE_ROUND_n keeps everything else of round n on the stack, in place of the round key.
#define NATIVE AES_ZKNE
#include "rounds.inc"

#define last_word chain
#define COUNTER 0
#define ROUND_0 16
#define ROUND_1 32
#define ROUND_2 48
#define LOCALS 64
#define KEY_STREAM ROUND_0

// rd = a cached part of a column ^ the lookup that was left out of it.
.macro finish_column rd, cached, source, row
  lw \rd, \cached(sp)
  mix e, \rd, \rd, \source, \row
.endm

.macro round_1_other_columns
  keyed_column mix, e, ALL_ROWS, y_1, 5, x_1, x_2, x_3, x_0
  keyed_column mix, e, ALL_ROWS, y_2, 6, x_2, x_3, x_0, x_1
  keyed_column mix, e, ALL_ROWS, y_3, 7, x_3, x_0, x_1, x_2
.endm

.macro fill_caches
#if CACHE_ROUND_0 || CACHE_ROUND_1 || CACHE_ROUND_2
  block lw, COUNTER, sp, X
  add_block 0, keys
#endif
#if CACHE_ROUND_0 && !CACHE_ROUND_1
  block sw, ROUND_0, sp, X
#endif
#if CACHE_ROUND_1 || CACHE_ROUND_2
  use_table aes_encrypt_tables+2048
  round_1_other_columns
#endif
#if CACHE_ROUND_1
  keyed_column mix, e, 0b0111, y_0, 4, X
  block sw, ROUND_1, sp, Y
#endif
#if CACHE_ROUND_2
  keyed_column mix, e, 0b1110, x_0, 8, y_0, y_1, y_2, y_3
  keyed_column mix, e, 0b0111, x_1, 9, y_1, y_2, y_3, y_0
  keyed_column mix, e, 0b1011, x_2, 10, y_2, y_3, y_0, y_1
  keyed_column mix, e, 0b1101, x_3, 11, y_3, y_0, y_1, y_2
  block sw, ROUND_2, sp, X
#endif
.endm

// Rounds 0 to 2, into x. What a later cache makes needless is left out.
.macro first_rounds
  use_table aes_encrypt_tables+2048
  lw x_3, 12(keys)
  xor x_3, x_3, last_word
#if CACHE_ROUND_1
  finish_column y_0, ROUND_1, x_3, 3
#else
  .set .Lat, 0
  .irp c, x_0, x_1, x_2
#if CACHE_ROUND_0
    lw \c, ROUND_0 + .Lat(sp)
#else
    lw \c, COUNTER + .Lat(sp)
    lw temp, .Lat(keys)
    xor \c, \c, temp
#endif
    .set .Lat, .Lat + 4
  .endr
  keyed_column mix, e, ALL_ROWS, y_0, 4, X
#endif

#if CACHE_ROUND_2
  finish_column x_0, ROUND_2, y_0, 0
  finish_column x_1, ROUND_2+4, y_0, 3
  finish_column x_2, ROUND_2+8, y_0, 2
  finish_column x_3, ROUND_2+12, y_0, 1
#else
#if CACHE_ROUND_1
  lw y_1, ROUND_1 + 4(sp)
  lw y_2, ROUND_1 + 8(sp)
  lw y_3, ROUND_1 + 12(sp)
#else
  round_1_other_columns
#endif
  round mix, e, 2, X, Y
#endif
.endm

DSE_FUNCTION(aes_ctr_keyed)
  bnez end, 1f
  ret
1:
  enter_mode LOCALS
  add end, end, in
  block lw, 0, chain, X
  block sw, COUNTER, sp, X
.Lrefill:
  lw last_word, COUNTER + 12(sp)
  fill_caches
  .balign 4
.Lblock:
  first_rounds
  rounds e, 3
  addi in, in, 16
  bgtu in, end, .Ltail
  add_block -16, in
  block sw, 0, out, X
  addi out, out, 16
  beq in, end, .Ldone
  lui temp, 0x01000
  add last_word, last_word, temp
  bgeu last_word, temp, .Lblock

  // The last byte has wrapped: carry into the other fifteen.
  sb zero, COUNTER + 15(sp)
  addi y_0, sp, COUNTER + 14
2:
  lbu temp, 0(y_0)
  addi temp, temp, 1
  sb temp, 0(y_0)
  srli temp, temp, 8
  beq y_0, sp, 3f
  addi y_0, y_0, -1
  bnez temp, 2b
3:
  j .Lrefill

.Ltail:
  block sw, KEY_STREAM, sp, X
  addi in, in, -16
  mv y_0, sp
4:
  lbu temp, 0(in)
  lbu y_1, KEY_STREAM(y_0)
  xor temp, temp, y_1
  sb temp, 0(out)
  addi in, in, 1
  addi out, out, 1
  addi y_0, y_0, 1
  bne in, end, 4b
.Ldone:
  leave_mode LOCALS
  ret
DSE_END(aes_ctr_keyed)

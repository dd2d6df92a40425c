// The key schedule, one block, and CBC, all unrolled.
#define NATIVE AES_ZKNE
#include "rounds.inc"

// rd ^= SubWord(rs), with RotWord first if `rotate`.
.macro add_sub_word rd, rs, rotate
#if NATIVE
  .if \rotate
    srli temp, \rs, 8
    slli table, \rs, 24
    column substitute, e, ALL_ROWS, \rd, \rd, temp, temp, temp, table
  .else
    column substitute, e, ALL_ROWS, \rd, \rd, \rs, \rs, \rs, \rs
  .endif
#else
  .irp row, 0, 1, 2, 3
    substitute_across \rd, \rd, \rs, ((\row+\rotate)&3), \row
  .endr
#endif
.endm

// Turns `word`, which holds w[i - Nk], into w[i], and goes on to the registers in `rest`.
.macro next_words previous, word, rest:vararg
  .if .Lword < AES_SCHEDULE_WORDS
    .if .Lword % AES_KEY_WORDS == 0
      add_sub_word \word, \previous, 1
      xori \word, \word, AES_ROUND_CONSTANT(.Lword / AES_KEY_WORDS - 1)
    .elseif AES_KEY_WORDS == 8 && .Lword % 8 == 4
      add_sub_word \word, \previous, 0
    .else
      xor \word, \word, \previous
    .endif
    sw \word, 4 * .Lword(keys)
    .set .Lword, .Lword + 1
    .ifnb \rest
      next_words \word, \rest
    .endif
  .endif
.endm

// `words` are Nk registers that hold the newest words of the schedule; `last` repeats the last.
.macro expand_key last, words:vararg
  .set .Lword, 0
  .irp word, \words
    lw \word, 4 * .Lword(a1)
    sw \word, 4 * .Lword(keys)
    .set .Lword, .Lword + 1
  .endr
  .rept AES_SCHEDULE_WORDS / AES_KEY_WORDS
    next_words \last, \words
  .endr
.endm

DSE_FUNCTION(aes_expand_key)
  use_table aes_sbox
#if AES_KEY_WORDS == 4
  expand_key a6, a2, a3, a4, a6
#elif AES_KEY_WORDS == 6
  expand_key t0, a2, a3, a4, a6, a7, t0
#else
  expand_key t2, a2, a3, a4, a6, a7, t0, t1, t2
#endif
  ret
DSE_END(aes_expand_key)

DSE_FUNCTION(aes_encrypt_keyed)
  block lw, 0, in, X
  encrypt_block
  block sw, 0, out, X
  ret
DSE_END(aes_encrypt_keyed)

DSE_FUNCTION(aes_cbc_encrypt_keyed)
  bnez end, 1f
  ret
1:
  enter_mode 0
  add end, end, in
  block lw, 0, chain, X
  .balign 4
2:
  add_block 0, in
  encrypt_block
  block sw, 0, out, X
  addi in, in, 16
  addi out, out, 16
  bne in, end, 2b
  leave_mode 0
  ret
DSE_END(aes_cbc_encrypt_keyed)

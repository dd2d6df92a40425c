// The equivalent inverse cipher: its key schedule, one block, and CBC.
#define NATIVE AES_ZKND
#include "rounds.inc"

#define sbox a4
#define ra_copy t5

// InvMixColumns of the word at an offset from `keys`. A decryption lookup has the inverse S-box built
// in, so each byte goes through the S-box first.
.macro unmix_word offset
#if AES_ZKNE && NATIVE
  lw a2, \offset(keys)
  column substitute, e, ALL_ROWS, a1, zero, a2, a2, a2, a2
  column mix, d, ALL_ROWS, a2, zero, a1, a1, a1, a1
#elif NATIVE
  li a2, 0
  .irp row, 0, 1, 2, 3
    lbu temp, \offset + \row(keys)
    add temp, temp, sbox
    lbu temp, 0(temp)
    .if \row != 0
      slli temp, temp, 8 * \row
    .endif
    mix d, a2, a2, temp, \row
  .endr
#else
  .irp row, 0, 1, 2, 3
    lbu temp, \offset + \row(keys)
    add temp, temp, sbox
    lbu temp, 0(temp)
    slli temp, temp, 2
    add temp, temp, table
    .if \row == 0
      lw a2, -2048(temp)
    .else
      lw temp, 1024 * \row - 2048(temp)
      xor a2, a2, temp
    .endif
  .endr
#endif
  sw a2, \offset(keys)
.endm

DSE_FUNCTION(aes_expand_decrypt_key)
  // aes_expand_key keeps `keys` and `ra_copy`, and without Zkne leaves the S-box in `table`.
  mv ra_copy, ra
  call aes_expand_key
  mv ra, ra_copy
#if !AES_ZKNE
  mv sbox, table
#endif
  use_table aes_decrypt_tables+2048
  addi end, keys, 16 * (AES_ROUNDS - 1)
  .balign 4
1:
  .irp offset, 16, 20, 24, 28
    unmix_word \offset
  .endr
  addi keys, keys, 16
  bne keys, end, 1b
  ret
DSE_END(aes_expand_decrypt_key)

DSE_FUNCTION(aes_decrypt_keyed)
  block lw, 0, in, X
  decrypt_block
  block sw, 0, out, X
  ret
DSE_END(aes_decrypt_keyed)

DSE_FUNCTION(aes_cbc_decrypt_keyed)
  bnez end, 1f
  ret
1:
  enter_mode 0
  add end, end, in
  .balign 4
2:
  block lw, 0, in, X
  decrypt_block
  add_block 0, chain
  block sw, 0, out, X
  mv chain, in
  addi in, in, 16
  addi out, out, 16
  bne in, end, 2b
  leave_mode 0
  ret
DSE_END(aes_cbc_decrypt_keyed)

// Every AES table, computed by the assembler from the definitions in FIPS 197. The linker keeps
// those that are used. A column is a little-endian word: row r is bits 8r to 8r + 7.
#include "dse.h"

#define TIMES_2(b) (((b) << 1) ^ (((b) >> 7) * 0x11b))
#define ROTATE_BYTE(b, n) ((((b) << (n)) | ((b) >> (8 - (n)))) & 0xff)
#define ROTATE_ROWS(w, n) ((((w) << (8 * (n))) | ((w) >> (32 - 8 * (n)))) & 0xffffffff)

// Calls `action` with the value of an expression as a decimal number, so that it can name a symbol.
.macro with_value action, expression
  .altmacro
  \action %(\expression)
  .noaltmacro
.endm

.macro set_sbox x
  .set .Lsbox_\x, .Ly
.endm

.macro set_inverse_sbox y
  .set .Linverse_sbox_\y, .Lx
.endm

// 3 generates the field's multiplicative group, so x = 3^i and its inverse 3^-i meet every byte but 0.
.set .Lsbox_0, 0x63
.set .Linverse_sbox_99, 0
.set .Lx, 1
.set .Lq, 1
.rept 255
  .set .Ly, .Lq ^ 0x63
  .irp n, 1, 2, 3, 4
    .set .Ly, .Ly ^ ROTATE_BYTE(.Lq, \n)
  .endr
  with_value set_sbox, .Lx
  with_value set_inverse_sbox, .Ly
  .set .Lx, .Lx ^ TIMES_2(.Lx)
  // Dividing by 3 is a running XOR, and a reduction if that does not come out even.
  .irp n, 1, 2, 4
    .set .Lq, (.Lq ^ (.Lq << \n)) & 0xff
  .endr
  .set .Lq, .Lq ^ ((.Lq >> 7) * 0x09)
.endr

.macro sbox_entry x
  .byte .Lsbox_\x
.endm

.macro inverse_sbox_entry x
  .byte .Linverse_sbox_\x
.endm

// What a byte in row 0 adds to its column, after SubBytes and MixColumns or their inverses.
.macro encrypt_column x
  .set .Ls, .Lsbox_\x
  .set .Ls2, TIMES_2(.Ls)
  .set .Lcolumn, .Ls2 | (.Ls << 8) | (.Ls << 16) | ((.Ls2 ^ .Ls) << 24)
.endm

.macro decrypt_column x
  .set .Ls, .Linverse_sbox_\x
  .set .Ls2, TIMES_2(.Ls)
  .set .Ls4, TIMES_2(.Ls2)
  .set .Ls9, TIMES_2(.Ls4) ^ .Ls
  .set .Ls14, .Ls9 ^ .Ls ^ .Ls4 ^ .Ls2
  .set .Lcolumn, .Ls14 | (.Ls9 << 8) | ((.Ls9 ^ .Ls4) << 16) | ((.Ls9 ^ .Ls2) << 24)
.endm

// For each byte: the entry, and then that column as each of the given rows sees it.
.macro each_byte entry, rows:vararg
  .set .Lbyte, 0
  .rept 256
    with_value \entry, .Lbyte
    .ifnb \rows
      .irp row, \rows
        .word ROTATE_ROWS(.Lcolumn, \row)
      .endr
    .endif
    .set .Lbyte, .Lbyte + 1
  .endr
.endm

DSE_TABLE(aes_sbox)
  each_byte sbox_entry
DSE_END(aes_sbox)

DSE_TABLE(aes_inverse_sbox)
  each_byte inverse_sbox_entry
DSE_END(aes_inverse_sbox)

// T-tables as [row][byte]. One register pointing at their middle reaches all four, and the mask
// for an index, 0x3fc, fits in an immediate.
DSE_TABLE(aes_encrypt_tables)
  .irp table, 0, 1, 2, 3
    each_byte encrypt_column, \table
  .endr
DSE_END(aes_encrypt_tables)

DSE_TABLE(aes_decrypt_tables)
  .irp table, 0, 1, 2, 3
    each_byte decrypt_column, \table
  .endr
DSE_END(aes_decrypt_tables)

// T-tables as [byte][row ^ 2], van Ooijen's layout. Row 2 leads because, when encrypting, its first
// byte is the S-box.
DSE_TABLE(aes_encrypt_interleaved)
  each_byte encrypt_column, 2, 3, 0, 1
DSE_END(aes_encrypt_interleaved)

DSE_TABLE(aes_decrypt_interleaved)
  each_byte decrypt_column, 2, 3, 0, 1
DSE_END(aes_decrypt_interleaved)

// AES rounds from two primitives, `mix` and `substitute`. If the including file sets NATIVE, each is one
// Zkne or Zknd instruction; if not, it is the table lookup that the instruction replaces.
#include "../common/aes.h"
#include "../common/tables.h"
#include "dse.h"

#define keys a0
#define out a1
#define in a2
#define end a3
#define chain a4
#define temp a5
#define table t6

// The state goes from x to y and back. There is an even number of rounds, so a block ends in x.
#define x_0 a6
#define x_1 a7
#define x_2 t0
#define x_3 t1
#define y_0 t2
#define y_1 t3
#define y_2 t4
#define y_3 t5
#define X x_0, x_1, x_2, x_3
#define Y y_0, y_1, y_2, y_3

#define ALL_ROWS 0b1111

// Set while s0 to s11 hold the keys of rounds 3 to 5, which pays from the fourth block on.
.set .Lresident, 0
#define RESIDENT_BYTES 48

#if NATIVE

.macro use_table symbol
.endm

// rd = rs1 ^ what the byte in `row` of rs2 adds to a column. `way` is e to encrypt, d to decrypt.
.macro mix way, rd, rs1, rs2, row
  aes32\way\()smi \rd, \rs1, \rs2, \row
.endm

// The same in the last round, which leaves out MixColumns.
.macro substitute way, rd, rs1, rs2, row
  aes32\way\()si \rd, \rs1, \rs2, \row
.endm

#else

.macro use_table symbol
  la table, \symbol
.endm

.macro mix way, rd, rs1, rs2, row
  .if \row == 0
    slli temp, \rs2, 2
  .else
    srli temp, \rs2, 8 * \row - 2
  .endif
  andi temp, temp, 0x3fc
  add temp, temp, table
  lw temp, 1024 * \row - 2048(temp)
  xor \rd, \rs1, temp
.endm

// rd = rs1 ^ the S-box of the byte in row `from` of rs2, placed in row `to`.
.macro substitute_across rd, rs1, rs2, from, to
  .if \from == 0
    andi temp, \rs2, 0xff
  .else
    srli temp, \rs2, 8 * \from
    .if \from != 3
      andi temp, temp, 0xff
    .endif
  .endif
  add temp, temp, table
  lbu temp, 0(temp)
  .if \to != 0
    slli temp, temp, 8 * \to
  .endif
  xor \rd, \rs1, temp
.endm

.macro substitute way, rd, rs1, rs2, row
  substitute_across \rd, \rs1, \rs2, \row, \row
.endm

#endif

// rd = start ^ the chosen rows' steps, row 0 taken from r0, row 1 from r1, and so on.
.macro column step, way, rows, rd, start, r0, r1, r2, r3
  .if \rows & 1
    \step \way, \rd, \start, \r0, 0
  .else
    .ifnc \rd, \start
      .error "a column without row 0 must start from its own register"
    .endif
  .endif
  .if \rows & 2
    \step \way, \rd, \rd, \r1, 1
  .endif
  .if \rows & 4
    \step \way, \rd, \rd, \r2, 2
  .endif
  .if \rows & 8
    \step \way, \rd, \rd, \r3, 3
  .endif
.endm

// A column that starts from word `word` of the key schedule.
.macro keyed_column step, way, rows, rd, word, sources:vararg
  .if .Lresident && (\word) >= 12 && (\word) < 24
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
      .if (\word) == 12 + \n
        column \step, \way, \rows, \rd, s\n, \sources
      .endif
    .endr
  .else
    lw \rd, 4 * (\word)(keys)
    column \step, \way, \rows, \rd, \rd, \sources
  .endif
.endm

.macro round step, way, key, d0, d1, d2, d3, c0, c1, c2, c3
  .ifc \way, e
    keyed_column \step, e, ALL_ROWS, \d0, (4*\key+0), \c0, \c1, \c2, \c3
    keyed_column \step, e, ALL_ROWS, \d1, (4*\key+1), \c1, \c2, \c3, \c0
    keyed_column \step, e, ALL_ROWS, \d2, (4*\key+2), \c2, \c3, \c0, \c1
    keyed_column \step, e, ALL_ROWS, \d3, (4*\key+3), \c3, \c0, \c1, \c2
  .else
    keyed_column \step, d, ALL_ROWS, \d0, (4*\key+0), \c0, \c3, \c2, \c1
    keyed_column \step, d, ALL_ROWS, \d1, (4*\key+1), \c1, \c0, \c3, \c2
    keyed_column \step, d, ALL_ROWS, \d2, (4*\key+2), \c2, \c1, \c0, \c3
    keyed_column \step, d, ALL_ROWS, \d3, (4*\key+3), \c3, \c2, \c1, \c0
  .endif
.endm

// The rounds from `first`, which is odd, to the last. `table` must point at the T-tables.
.macro rounds way, first
  .set .Lround, \first
  .rept AES_ROUNDS - \first
    .ifc \way, e
      .set .Lkey, .Lround
    .else
      .set .Lkey, AES_ROUNDS - .Lround
    .endif
    .if .Lround & 1
      round mix, \way, .Lkey, Y, X
    .else
      round mix, \way, .Lkey, X, Y
    .endif
    .set .Lround, .Lround + 1
  .endr
  .ifc \way, e
    use_table aes_sbox
    round substitute, e, AES_ROUNDS, X, Y
  .else
    use_table aes_inverse_sbox
    round substitute, d, 0, X, Y
  .endif
.endm

// Loads or stores four words.
.macro block access, offset, base, c0, c1, c2, c3
  \access \c0, \offset + 0(\base)
  \access \c1, \offset + 4(\base)
  \access \c2, \offset + 8(\base)
  \access \c3, \offset + 12(\base)
.endm

// x ^= the four words at an address.
.macro add_block offset, base
  .set .Lat, \offset
  .irp c, X
    lw temp, .Lat(\base)
    xor \c, \c, temp
    .set .Lat, .Lat + 4
  .endr
.endm

.macro encrypt_block
  add_block 0, keys
  use_table aes_encrypt_tables+2048
  rounds e, 1
.endm

.macro decrypt_block
  add_block (16*AES_ROUNDS), keys
  use_table aes_decrypt_tables+2048
  rounds d, 1
.endm

// Opens the frame of a mode, with `locals` bytes at sp, and makes round keys resident.
.macro enter_mode locals
  addi sp, sp, -(\locals + RESIDENT_BYTES)
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    sw s\n, \locals + 4 * \n(sp)
    lw s\n, 4 * (12 + \n)(keys)
  .endr
  .set .Lresident, 1
.endm

.macro leave_mode locals
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    lw s\n, \locals + 4 * \n(sp)
  .endr
  addi sp, sp, \locals + RESIDENT_BYTES
  .set .Lresident, 0
.endm

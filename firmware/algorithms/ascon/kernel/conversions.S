// Between two words as memory holds them and a lane, in TEMP_0 and TEMP_1, for the size-tuned builds.
// clang-format off
#include "dse.h"
#include "registers.h"

#if defined(ASCON_CONVERSION_CALLS) && defined(ASCON_INTERLEAVED)

// Sees two words as four halves, and exchanges the low half of the first with the high of the second.
.macro transpose hi, lo
  srli  SPARE_HI, \hi, 16
  srli  SPARE_LO, \lo, 16
  pack  TEMP_1, \lo, \hi
  pack  TEMP_0, SPARE_LO, SPARE_HI
.endm

DSE_FUNCTION(ascon_from_bytes)
#if ASCON_BIG_ENDIAN
  rev8  TEMP_0, TEMP_0
  rev8  TEMP_1, TEMP_1
#endif
  unzip TEMP_0, TEMP_0
  unzip TEMP_1, TEMP_1
#if ASCON_BIG_ENDIAN
  transpose TEMP_0, TEMP_1
#else
  transpose TEMP_1, TEMP_0
#endif
  ret
DSE_END(ascon_from_bytes)

DSE_FUNCTION(ascon_to_bytes)
  transpose TEMP_0, TEMP_1
  zip   SPARE_HI, TEMP_0
#if ASCON_BIG_ENDIAN
  zip   TEMP_1, TEMP_1
  rev8  TEMP_0, SPARE_HI
  rev8  TEMP_1, TEMP_1
#else
  zip   TEMP_0, TEMP_1
  mv    TEMP_1, SPARE_HI
#endif
  ret
DSE_END(ascon_to_bytes)

#elif defined(ASCON_CONVERSION_CALLS)

// Swapping bytes is its own inverse.
DSE_FUNCTION(ascon_from_bytes)
  .globl ascon_to_bytes
ascon_to_bytes:
  li    SPARE_LO, 0x00ff00ff
.irp word, TEMP_0, TEMP_1
  and   SPARE_HI, \word, SPARE_LO
  slli  SPARE_HI, SPARE_HI, 8
  srli  \word, \word, 8
  and   \word, \word, SPARE_LO
  or    SPARE_HI, SPARE_HI, \word
  slli  \word, SPARE_HI, 16
  srli  SPARE_HI, SPARE_HI, 16
  add   \word, \word, SPARE_HI
.endr
  ret
DSE_END(ascon_from_bytes)

#endif

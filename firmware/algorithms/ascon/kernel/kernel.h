// What the modes of Ascon and ISAP need from a kernel.
//
// A kernel decides how the 64 bits of a lane lie in two words. The modes only move and add lanes,
// so any order of bits will do. Each kernel defines:
//
//   lane_t lane_constant(uint64_t)        a number from the specification; folds at compile time
//   lane_t lane_from_bytes(bytes_t)       in the algorithm's byte order
//   bytes_t lane_to_bytes(lane_t)
//   lane_t lane_load(const uint8_t *)     the same from and to memory
//   void lane_store(uint8_t *, lane_t)
//   void permute(state_t *, ROUNDS)       ROUNDS is a literal
//   void permute_any(state_t *, unsigned rounds)
#ifndef ASCON_KERNEL_H
#define ASCON_KERNEL_H

#include "../mode/parameters.h"
#include "bytes.h"
#include "dse.h"

typedef struct {
  uint32_t hi, lo;
} lane_t;

typedef struct {
  lane_t x[5];
} state_t;

INLINE lane_t lane_xor(lane_t a, lane_t b) { return (lane_t){a.hi ^ b.hi, a.lo ^ b.lo}; }
INLINE void lane_add(lane_t *sum, lane_t term) { *sum = lane_xor(*sum, term); }

#if defined(ASCON_PORTABLE)
#include "portable.h"
#elif defined(ASCON_XASCONP)
#include "xasconp.h"
#else
#include "assembly.h"
#endif

#ifndef ASCON_PORTABLE
INLINE lane_t lane_load(const uint8_t *p) { return lane_from_bytes(bytes_load(p)); }
INLINE void lane_store(uint8_t *p, lane_t lane) { bytes_store(p, lane_to_bytes(lane)); }
#endif

// The first count % 8 bytes at p, padded with a one and zeros.
INLINE lane_t lane_load_padded(const uint8_t *p, size_t count) {
  return lane_from_bytes(bytes_load_padded(p, count, ASCON_BIG_ENDIAN ? 0x80 : 0x01));
}

// Of a lane, in the order of the specification's bit strings.
#define FIRST_BIT lane_constant(ASCON_BIG_ENDIAN ? (uint64_t)1 << 63 : 1)
#define LAST_BIT lane_constant(ASCON_BIG_ENDIAN ? 1 : (uint64_t)1 << 63)

#endif

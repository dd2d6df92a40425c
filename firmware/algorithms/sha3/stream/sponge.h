// A sponge that takes and gives its bytes in pieces. With XKECCAK its state is the unit's, so only one
// sponge may be in use at a time.
#ifndef SPONGE_H
#define SPONGE_H

#include "../mode/keccak.h"
#include "bytes.h"

#if XKECCAK
#include <ext/xkeccak.h>
#endif

enum { SHAKE128_RATE_BYTES = 168, SHAKE256_RATE_BYTES = 136 };
enum { SHA3_256_RATE_BYTES = 136, SHA3_384_RATE_BYTES = 104, SHA3_512_RATE_BYTES = 72 };
// The domain's bits, and the first bit of the padding.
enum { SHA3_SUFFIX = 0x06, SHAKE_SUFFIX = 0x1f };

typedef struct {
#if XKECCAK
  uint32_t lane[2];  // the bytes that do not yet fill a lane
#else
  uint64_t state[KECCAK_LANES];
#endif
  size_t rate, position;
} Sponge;

void sponge_start(Sponge *sponge, size_t rate);
void sponge_absorb(Sponge *sponge, const uint8_t *bytes, size_t count);
void sponge_finish(Sponge *sponge, uint8_t suffix);
// With XKECCAK, every call but the last must take whole words.
void sponge_squeeze(Sponge *sponge, uint8_t *bytes, size_t count);

// In place of sponge_squeeze: whole blocks, read a word at a time. The unit needs no copy of them.
#if XKECCAK
typedef struct {
  uint32_t words[1];
} Block;

ALWAYS_INLINE const uint32_t *sponge_next_block(Sponge *sponge, Block *block) {
  xkeccak_permute();
  return block->words;
}

ALWAYS_INLINE uint32_t sponge_next_word(const uint32_t **cursor) { return xkeccak_squeeze(); }
#else
typedef struct {
  uint32_t words[SHAKE128_RATE_BYTES / 4];
} Block;

ALWAYS_INLINE const uint32_t *sponge_next_block(Sponge *sponge, Block *block) {
  keccak_permute(sponge->state);
  keccak_extract((uint8_t *)block->words, sponge->state, sponge->rate);
  return block->words;
}

ALWAYS_INLINE uint32_t sponge_next_word(const uint32_t **cursor) { return *(*cursor)++; }
#endif

// A sponge that has absorbed two strings, and is ready to be squeezed.
static inline void sponge_of(Sponge *sponge, size_t rate, uint8_t suffix, const uint8_t *first,
                             size_t first_bytes, const uint8_t *second, size_t second_bytes) {
  sponge_start(sponge, rate);
  sponge_absorb(sponge, first, first_bytes);
  sponge_absorb(sponge, second, second_bytes);
  sponge_finish(sponge, suffix);
}

#endif

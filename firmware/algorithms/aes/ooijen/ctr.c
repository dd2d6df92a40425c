// Counter mode, with the three caches that the thesis takes from Park and Lee's FACE. Each holds what
// stays the same while only the counter's last byte changes:
//   CACHE_ROUND_0  columns 0 to 2 after the first key addition;
//   CACHE_ROUND_1  columns 1 to 3 after round 1;
//   CACHE_ROUND_2  each column after round 2, less its lookup from column 0.
#include "cipher.h"

#define CACHING (CACHE_ROUND_0 || CACHE_ROUND_1 || CACHE_ROUND_2)

typedef struct {
  any_word round_0[4], round_1[4], round_2[4];
} caches;

// The lookup that column c of round 2 makes in column 0.
ALWAYS_INLINE uint32_t from_column_0(uint32_t column_0, int c) { return lookup(ENCRYPT, column_0, -c & 3); }

// Rounds 0 to 2 in full, noting what later blocks can reuse.
ALWAYS_INLINE void fill_caches(caches *cache, any_word *state, const any_word *counter,
                               const any_word *keys) {
  xor_block(state, counter, keys);
  copy_block(cache->round_0, state);
  cipher_round(ENCRYPT, state, keys + 4, 0);
  copy_block(cache->round_1, state);
  cipher_round(ENCRYPT, state, keys + 8, 0);
  for (int c = 0; c < 4; c++) cache->round_2[c] = state[c] ^ from_column_0(cache->round_1[0], c);
}

// Rounds 0 to 2 from the caches. The compiler drops whatever a cache then overwrites.
ALWAYS_INLINE void use_caches(const caches *cache, any_word *state, const any_word *counter,
                              const any_word *keys) {
  xor_block(state, counter, keys);
  if (CACHE_ROUND_0)
    for (int c = 0; c < 3; c++) state[c] = cache->round_0[c];
  cipher_round(ENCRYPT, state, keys + 4, 0);
  if (CACHE_ROUND_1)
    for (int c = 1; c < 4; c++) state[c] = cache->round_1[c];
  uint32_t column_0 = state[0];
  cipher_round(ENCRYPT, state, keys + 8, 0);
  if (CACHE_ROUND_2)
    for (int c = 0; c < 4; c++) state[c] = cache->round_2[c] ^ from_column_0(column_0, c);
}

// Returns whether more than the last byte changed.
ALWAYS_INLINE int increment(uint8_t *counter) {
  if (++counter[15]) return 0;
#pragma GCC unroll 1
  for (int i = 14; i >= 0; i--)
    if (++counter[i]) break;
  return 1;
}

void aes_ctr_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                   const uint8_t *first_counter) {
  any_word counter[4];
  caches cache = {0};
  copy_block(counter, (const any_word *)first_counter);
  for (int stale = 1; bytes; bytes -= 16, in += 16, out += 16) {
    any_word state[4];
    if (CACHING && stale)
      fill_caches(&cache, state, counter, keys);
    else
      use_caches(&cache, state, counter, keys);
    rounds_from(ENCRYPT, state, keys, 3);
    if (bytes < 16) {
      any_word stream[4];
      copy_block(stream, state);
      xor_bytes(out, in, (const uint8_t *)stream, bytes);
      return;
    }
    xor_block((any_word *)out, (const any_word *)in, state);
    stale = increment((uint8_t *)counter);
  }
}

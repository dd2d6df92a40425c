// The public matrix, by rejection from SHAKE128. Three words hold a whole number of candidates.
#include "poly.h"

#if ML_KEM
enum { STRIDE_BITS = 12, MASK = 0xfff };
#else
enum { STRIDE_BITS = 24, MASK = 0x7fffff };
#endif

ALWAYS_INLINE uint32_t candidate(const uint32_t words[3], int index) {
  const int word = index * STRIDE_BITS / 32, bit = index * STRIDE_BITS % 32;
  const uint32_t above = bit + STRIDE_BITS > 32 ? words[word + 1] << (32 - bit) : 0;
  return (words[word] >> bit | above) & MASK;
}

void sample_matrix(Poly *p, const uint8_t seed[SEED_BYTES], unsigned row, unsigned column) {
  Sponge sponge;
  Block block;
  const uint8_t place[2] = {column, row};
  sponge_of(&sponge, SHAKE128_RATE_BYTES, SHAKE_SUFFIX, seed, SEED_BYTES, place, sizeof place);
  for (Coefficient *out = p->c, *const end = out + N;;) {
    DSE_PHASE(keccak);
    const uint32_t *cursor = sponge_next_block(&sponge, &block);
    DSE_PHASE(sampling);
    for (int left = SHAKE128_RATE_BYTES / 12; left; left--) {
      uint32_t words[3];
      UNROLLED for (int i = 0; i < 3; i++) words[i] = sponge_next_word(&cursor);
      UNROLLED for (int i = 0; i < 96 / STRIDE_BITS; i++) {
        const uint32_t value = candidate(words, i);
        if (__builtin_expect(value >= Q, 0)) continue;
        *out++ = value;
        if (__builtin_expect(out == end, 0)) return;
      }
    }
  }
}

// The secrets and the challenge, by rejection from SHAKE256.
#include <string.h>

#include "rounding.h"

// The lowest bit of each nibble that is too large.
ALWAYS_INLINE uint32_t rejected_nibbles(uint32_t word) {
#if ETA == 2
  return word & word >> 1 & word >> 2 & word >> 3 & 0x11111111;
#else
  return (word | word >> 1 | word >> 2) & word >> 3 & 0x11111111;
#endif
}

ALWAYS_INLINE uint32_t secret_from(uint32_t nibble) {
#if ETA == 2
  nibble -= 5 * (nibble * 13 >> 6);  // modulo 5
#endif
  return subtract(ETA, nibble);
}

void sample_secret(Poly *s, const uint8_t seed[DIGEST_BYTES], unsigned index) {
  Sponge sponge;
  Block block;
  const uint8_t nonce[2] = {index};
  sponge_of(&sponge, SHAKE256_RATE_BYTES, SHAKE_SUFFIX, seed, DIGEST_BYTES, nonce, sizeof nonce);
  for (Coefficient *out = s->c, *const end = out + N;;) {
    DSE_PHASE(keccak);
    const uint32_t *cursor = sponge_next_block(&sponge, &block);
    DSE_PHASE(sampling);
    for (int left = SHAKE256_RATE_BYTES / 4; left; left--) {
      // Which nibbles are thrown away says nothing of those that are kept.
      const uint32_t word = sponge_next_word(&cursor), rejected = revealed(rejected_nibbles(word));
      UNROLLED for (int bit = 0; bit < 32; bit += 4) {
        if (rejected >> bit & 1) continue;
        *out++ = secret_from(word >> bit & 15);
        if (__builtin_expect(out == end, 0)) return;
      }
    }
  }
}

void sample_challenge(Poly *c, const uint8_t commitment[COMMITMENT_BYTES]) {
  Sponge sponge;
  Block block;
  sponge_of(&sponge, SHAKE256_RATE_BYTES, SHAKE_SUFFIX, commitment, COMMITMENT_BYTES, NULL, 0);
  DSE_PHASE(keccak);
  const uint32_t *cursor = sponge_next_block(&sponge, &block);
  DSE_PHASE(sampling);
  memset(c, 0, sizeof *c);
  uint64_t signs = sponge_next_word(&cursor);
  signs |= (uint64_t)sponge_next_word(&cursor) << 32;
  uint32_t word = 0;
  for (unsigned i = N - TAU, used = 8; i < N; used++, word >>= 8) {
    if (used == SHAKE256_RATE_BYTES) {
      cursor = sponge_next_block(&sponge, &block);
      used = 0;
    }
    if (used % 4 == 0) word = sponge_next_word(&cursor);
    const unsigned j = word & 0xff;
    if (j > i) continue;
    c->c[i++] = c->c[j];
    c->c[j] = signs & 1 ? Q - 1 : 1;
    signs >>= 1;
  }
}

// The centred binomial distribution: a coefficient is the ones in eta bits, minus the ones in the next eta.
#include "kem.h"

APART static void from_pairs(Poly *p) {
  DSE_PHASE(sampling);
  Bits in = bits_at(tail_of(p, 4));
  for (Coefficient *c = p->c; c != p->c + N; c += 8) {
    const uint32_t word = next_word(&in), ones = (word & 0x55555555) + (word >> 1 & 0x55555555);
    // Eight differences at once, each raised by 2.
    const uint32_t raised = (ones & 0x33333333) + 0x22222222 - (ones >> 2 & 0x33333333);
    UNROLLED for (int i = 0; i < 8; i++) c[i] = subtract(raised >> 4 * i & 7, 2);
  }
}

void sample_eta2(Poly *p, const uint8_t seed[SEED_BYTES], uint8_t nonce) {
  SHAKE256(tail_of(p, 4), PACKED_BYTES(4), seed, SEED_BYTES, &nonce, 1);
  from_pairs(p);
}

#if ETA1 == 3
APART static void from_triples(Poly *p) {
  DSE_PHASE(sampling);
  Bits in = bits_at(tail_of(p, 6));
  for (Coefficient *c = p->c; c != p->c + N;) {
    START_GROUP(in, in, );
    UNROLLED for (int quarter = 0; quarter < 4; quarter++) {
      const uint32_t bits = take_field(&in, 24);
      const uint32_t ones = (bits & 0x249249) + (bits >> 1 & 0x249249) + (bits >> 2 & 0x249249);
      UNROLLED for (int i = 0; i < 4; i++) *c++ = subtract(ones >> 6 * i & 3, ones >> (6 * i + 3) & 3);
    }
  }
}

void sample_eta1(Poly *p, const uint8_t seed[SEED_BYTES], uint8_t nonce) {
  SHAKE256(tail_of(p, 6), PACKED_BYTES(6), seed, SEED_BYTES, &nonce, 1);
  from_triples(p);
}
#else
void sample_eta1(Poly *p, const uint8_t seed[SEED_BYTES], uint8_t nonce) { sample_eta2(p, seed, nonce); }
#endif

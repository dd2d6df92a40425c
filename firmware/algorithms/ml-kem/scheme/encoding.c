// Keys, ciphertexts and messages as bytes. The additions before an encoding are done in the same pass.
#include "kem.h"

// The nearest integer to x 2^width / Q, modulo 2^width. The reciprocal is exact for numbers below 2^23.
ALWAYS_INLINE uint32_t compress(uint32_t x, unsigned width) {
  return high_product((x << width) + Q / 2, (1ull << 35) / Q + 1) >> 3 & ((1u << width) - 1);
}

ALWAYS_INLINE uint32_t decompress(uint32_t field, unsigned width) {
  return (field * modulus() + (1u << (width - 1))) >> width;
}

void encode_secret(uint8_t *bytes, const Poly *s) {
  DSE_PHASE(packing);
  Bits out = bits_at(bytes);
  FOR_EACH_FIELD(i, 12, out) put_field(&out, 12, reduced(s->c[i]));
}

void encode_public(uint8_t *bytes, const Poly *product, const Poly *error) {
  DSE_PHASE(packing);
  Bits out = bits_at(bytes);
  FOR_EACH_FIELD(i, 12, out) {
    put_field(&out, 12, add(scaled(product->c[i], TWIDDLE(RADIX)), reduced(error->c[i])));
  }
}

void decode_12(Poly *p, const uint8_t *bytes) {
  DSE_PHASE(packing);
  Bits in = bits_at(bytes);
  FOR_EACH_FIELD(i, 12, in) p->c[i] = take_field(&in, 12);
}

ALWAYS_INLINE void compress_sum(uint8_t *bytes, const Poly *p, const Poly *error, unsigned width) {
  DSE_PHASE(packing);
  Bits out = bits_at(bytes);
  FOR_EACH_FIELD(i, width, out) put_field(&out, width, compress(add(p->c[i], error->c[i]), width));
}

void compress_u(uint8_t *bytes, const Poly *u, const Poly *error) { compress_sum(bytes, u, error, DU); }

void compress_v(uint8_t *bytes, const Poly *v, const Poly *error) { compress_sum(bytes, v, error, DV); }

void decompress_u(Poly *u, const uint8_t *bytes) {
  DSE_PHASE(packing);
  Bits in = bits_at(bytes);
  FOR_EACH_FIELD(i, DU, in) u->c[i] = decompress(take_field(&in, DU), DU);
}

void add_message(Poly *p, const uint8_t message[SEED_BYTES]) {
  DSE_PHASE(packing);
  for (Coefficient *c = p->c; c != p->c + N; c += 8, message++) {
    const uint32_t byte = *message;
    UNROLLED for (int i = 0; i < 8; i++) c[i] = add(c[i], sign_mask(byte << (31 - i)) & (Q + 1) / 2);
  }
}

void recover_message(uint8_t message[SEED_BYTES], const uint8_t *compressed_v, const Poly *product) {
  DSE_PHASE(packing);
  Bits in = bits_at(compressed_v);
  uint32_t byte = 0;
  FOR_EACH_FIELD(i, DV, in) {
    const uint32_t w = subtract(decompress(take_field(&in, DV), DV), product->c[i]);
    // The bit is 1 from a quarter of Q to three quarters.
    byte = byte >> 1 | ((Q / 4 - w) & (w - 3 * Q / 4 - 1)) >> 31 << 7;
    if (IN_GROUP % 8 == 7) *message++ = byte;
  }
}

// Keys and signatures as bytes. A signed coefficient is packed as its distance below the largest value.
#include "rounding.h"

#define T0_LARGEST (1u << (DROPPED_BITS - 1))

ALWAYS_INLINE void decode_signed(Poly *p, const uint8_t *bytes, unsigned width, uint32_t largest) {
  DSE_PHASE(packing);
  Bits in = bits_at(bytes);
  FOR_EACH_FIELD(i, width, in) p->c[i] = subtract(largest, take_field(&in, width));
}

void encode_s(uint8_t *bytes, const Poly *s) {
  DSE_PHASE(packing);
  Bits out = bits_at(bytes);
  FOR_EACH_FIELD(i, S_BITS, out) put_field(&out, S_BITS, subtract(ETA, s->c[i]));
}

APART void decode_s(Poly *s, const uint8_t *bytes) { decode_signed(s, bytes, S_BITS, ETA); }

void decode_t0(Poly *t0, const uint8_t *bytes) { decode_signed(t0, bytes, DROPPED_BITS, T0_LARGEST); }

APART void decode_z(Poly *z, const uint8_t *bytes) { decode_signed(z, bytes, Z_BITS, GAMMA1); }

void encode_t(uint8_t *t1, uint8_t *t0, const Poly *product, const Poly *s2) {
  DSE_PHASE(packing);
  Bits high = bits_at(t1), low = bits_at(t0);
  FOR_EACH_FIELD(i, DROPPED_BITS, high, low) {
    const uint32_t rounded = add(product->c[i], s2->c[i]) + T0_LARGEST - 1;
    put_field(&high, T1_BITS, rounded >> DROPPED_BITS);
    put_field(&low, DROPPED_BITS, ~rounded % (1u << DROPPED_BITS));
  }
}

void decode_minus_t1(Poly *p, const uint8_t *bytes) {
  DSE_PHASE(packing);
  Bits in = bits_at(bytes);
  FOR_EACH_FIELD(i, T1_BITS, in) p->c[i] = subtract(0, take_field(&in, T1_BITS) << DROPPED_BITS);
}

void encode_w1(uint8_t *bytes, const Poly *w) {
  DSE_PHASE(packing);
  Bits out = bits_at(bytes);
  FOR_EACH_FIELD(i, W1_BITS, out) put_field(&out, W1_BITS, decompose(w->c[i]).high);
}

void s_transform(Poly *p, const Source *secret_key, unsigned index) {
  decode_s(p, secret_key->bytes + SECRET_S1 + PACKED_BYTES(S_BITS) * index);
  ntt(p);
}

void z_transform(Poly *p, const Source *signature, unsigned index) {
  decode_z(p, signature->bytes + SIGNATURE_Z + PACKED_BYTES(Z_BITS) * index);
  ntt(p);
}

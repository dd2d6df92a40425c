// Algorithms 3 and 8 of FIPS 204. Nothing here is secret.
#include <string.h>

#include "rounding.h"

// Up to OMEGA places, rising within each row, and then for each row where its places end.
APART static int hints_are_well_formed(const uint8_t *hints) {
  DSE_PHASE(packing);
  unsigned next = 0;
  for (unsigned row = 0; row < ROWS; row++) {
    const unsigned first = next, end = hints[OMEGA + row];
    if (end < first || end > OMEGA) return 0;
    for (; next < end; next++) {
      if (next > first && hints[next] <= hints[next - 1]) return 0;
    }
  }
  for (; next < OMEGA; next++) {
    if (hints[next]) return 0;
  }
  return 1;
}

APART static int z_is_small(const uint8_t *bytes) {
  DSE_PHASE(packing);
  Bits in = bits_at(bytes);
  uint32_t large = 0;
  for (unsigned j = 0; j < COLUMNS; j++) {
    FOR_EACH_FIELD(i, Z_BITS, in) large |= reaches(GAMMA1 - take_field(&in, Z_BITS), GAMMA1 - BETA);
  }
  return !large;
}

// Moves each hinted coefficient to the middle of the neighbouring step.
APART static void use_hints(Poly *w, const uint8_t *hints, unsigned row) {
  DSE_PHASE(arithmetic);
  for (unsigned i = row ? hints[OMEGA + row - 1] : 0; i < hints[OMEGA + row]; i++) {
    Coefficient *const c = &w->c[hints[i]];
    const Parts parts = decompose(*c);
    const uint32_t above = parts.high == STEPS - 1 ? 0 : parts.high + 1;
    const uint32_t below = (parts.high ? parts.high : STEPS) - 1;
    *c = (parts.low > 0 ? above : below) * 2 * GAMMA2;
  }
}

static void challenge_transform(Poly *c, const uint8_t *signature) {
  sample_challenge(c, signature);
  ntt(c);
}

// With little stack `c` is NULL, and the challenge is made again.
APART static void subtract_c_t1(Poly *w, const Poly *c, const uint8_t *signature, const uint8_t *t1) {
  Poly t;
#if LITTLE_STACK
  Poly own;
  challenge_transform(&own, signature);
  c = &own;
#endif
  decode_minus_t1(&t, t1);
  ntt(&t);
  multiply_and_add(w, c, &t);
}

static int verify(const uint8_t *public_key, const String *context, String message,
                  const uint8_t *signature) {
  const uint8_t *const hints = signature + SIGNATURE_HINTS;
  if (!hints_are_well_formed(hints) || !z_is_small(signature + SIGNATURE_Z)) return -1;

  _Alignas(4) uint8_t w1[ROWS * PACKED_BYTES(W1_BITS)], digest[DIGEST_BYTES];
  Vector z;
  Poly w;
#if LITTLE_STACK
  const Poly *const c = NULL;
#else
  Poly c[1];
  challenge_transform(c, signature);
#endif
  vector_start(&z, (Source){z_transform, signature});
  for (unsigned i = 0; i < ROWS; i++) {
    row_times_vector(&w, matrix_row(public_key, i), &z);
    subtract_c_t1(&w, c, signature, public_key + PUBLIC_T1 + PACKED_BYTES(T1_BITS) * i);
    inverse_ntt(&w);
    use_hints(&w, hints, i);
    encode_w1(w1 + PACKED_BYTES(W1_BITS) * i, &w);
  }
  SHAKE256(digest, DIGEST_BYTES, public_key, PUBLIC_KEY_BYTES, NULL, 0);
  hash_message(digest, digest, context, message);
  SHAKE256(digest, COMMITMENT_BYTES, digest, DIGEST_BYTES, w1, sizeof w1);
  return memcmp(digest, signature, COMMITMENT_BYTES) ? -1 : 0;
}

int ml_dsa_verify(const uint8_t *public_key, const uint8_t *message, size_t message_bytes,
                  const uint8_t *context, size_t context_bytes, const uint8_t *signature) {
  return verify(public_key, &(String){context, context_bytes}, (String){message, message_bytes}, signature);
}

int ml_dsa_verify_internal(const uint8_t *public_key, const uint8_t *message, size_t message_bytes,
                           const uint8_t *signature) {
  return verify(public_key, NULL, (String){message, message_bytes}, signature);
}

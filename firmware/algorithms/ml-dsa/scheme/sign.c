// Algorithms 2 and 7 of FIPS 204.
//
// The mask y has the packing of z, so it is squeezed straight into the signature and becomes z there. Until
// the call returns, that buffer is as secret as the key.
//
// The time depends on how many attempts it takes, on the polynomial at which each fails, and on the
// challenges and the hints. None of these tells of the key.
#include <string.h>

#include "rounding.h"

// The key's polynomials, in its order.
enum { S1 = 0, S2 = COLUMNS, T0 = S2 + ROWS, SECRETS = T0 + ROWS };

#define FOR_EACH_COEFFICIENT(i) \
  for (int first_ = 0; first_ < N; first_ += 4) UNROLLED for (int k_ = 0, i = first_; k_ < 4; k_++, i++)

static void secret_transform(Poly *p, const uint8_t *secret_key, unsigned index) {
  if (index < T0) {
    s_transform(p, &(Source){.bytes = secret_key}, index);
  } else {
    decode_t0(p, secret_key + SECRET_T0 + PACKED_BYTES(DROPPED_BITS) * (index - T0));
    ntt(p);
  }
}

// Each gives Signer and Row, commit(), which sets w to Ay, and whole_row() and secret(), which may use
// `room`.
#if LITTLE_STACK
#include "signer_streamed.h"
#else
#include "signer_held.h"
#endif

APART static void hash_commitment(uint8_t *signature, const Signer *signer, const uint8_t *mu) {
  Sponge sponge;
  Poly room;
  sponge_start(&sponge, SHAKE256_RATE_BYTES);
  sponge_absorb(&sponge, mu, DIGEST_BYTES);
  for (unsigned i = 0; i < ROWS; i++) {
    encode_w1((uint8_t *)&room, whole_row(signer, i, &room));
    sponge_absorb(&sponge, (uint8_t *)&room, PACKED_BYTES(W1_BITS));
  }
  sponge_finish(&sponge, SHAKE_SUFFIX);
  sponge_squeeze(&sponge, signature, COMMITMENT_BYTES);
  dse_public(signature, COMMITMENT_BYTES);
}

// The three steps that may fail an attempt. Each gives 0 if it passes.

APART static uint32_t subtract_c_s2(Row *w, const Poly *product) {
  DSE_PHASE(arithmetic);
  uint32_t large = 0;
  FOR_EACH_COEFFICIENT(i) {
    const uint32_t r = subtract(row_get(w, i), product->c[i]);
    row_set(w, i, r);
    large |= reaches(decompose(r).low, GAMMA2 - BETA);
  }
  return revealed(large);
}

APART static uint32_t add_c_s1(uint8_t *y, const Poly *product) {
  DSE_PHASE(packing);
  Bits in = bits_at(y), out = bits_at(y);
  uint32_t large = 0;
  FOR_EACH_FIELD(i, Z_BITS, in, out) {
    const uint32_t field = take_field(&in, Z_BITS) - centred(product->c[i]);
    put_field(&out, Z_BITS, field);
    large |= reaches(GAMMA1 - field, GAMMA1 - BETA);
  }
  return revealed(large);
}

// Turns c t0 into values that are not 0 where a hint is needed.
APART static uint32_t find_hints(Poly *product, const Row *r) {
  DSE_PHASE(arithmetic);
  uint32_t large = 0;
  FOR_EACH_COEFFICIENT(i) {
    const uint32_t before = row_get(r, i), moved = product->c[i];
    large |= reaches(centred(moved), GAMMA2);
    product->c[i] = decompose(before).high != decompose(add(before, moved)).high;
  }
  dse_public(product, sizeof *product);
  return revealed(large);
}

// Gives the count of hints so far, which may pass OMEGA.
APART static unsigned list_hints(uint8_t *hints, unsigned count, const Poly *needed) {
  DSE_PHASE(packing);
  FOR_EACH_COEFFICIENT(i) {
    if (__builtin_expect(needed->c[i], 0) && count++ < OMEGA) hints[count - 1] = i;
  }
  return count;
}

static Poly *times_challenge(Poly *out, const Poly *c, const Signer *signer, unsigned index) {
  multiply(out, c, secret(signer, index, out));
  inverse_ntt(out);
  return out;
}

// The likeliest failure is looked for first.
APART static int respond(uint8_t *signature, Signer *signer) {
  Poly c, p;
  sample_challenge(&c, signature);
  ntt(&c);
  for (unsigned i = 0; i < ROWS; i++) {
    if (subtract_c_s2(&signer->w[i], times_challenge(&p, &c, signer, S2 + i))) return 0;
  }
  for (unsigned j = 0; j < COLUMNS; j++) {
    uint8_t *const y = signature + SIGNATURE_Z + PACKED_BYTES(Z_BITS) * j;
    if (add_c_s1(y, times_challenge(&p, &c, signer, S1 + j))) return 0;
  }
  uint8_t *const hints = memset(signature + SIGNATURE_HINTS, 0, OMEGA);
  for (unsigned i = 0, count = 0; i < ROWS; i++) {
    if (find_hints(times_challenge(&p, &c, signer, T0 + i), &signer->w[i])) return 0;
    count = list_hints(hints, count, &p);
    if (count > OMEGA) return 0;
    hints[OMEGA + i] = count;
  }
  return 1;
}

static void sign(uint8_t *signature, const uint8_t *secret_key, const String *context, String message,
                 const uint8_t randomness[SEED_BYTES]) {
  _Alignas(4) uint8_t mu[DIGEST_BYTES], seed[DIGEST_BYTES];
  hash_message(mu, secret_key + SECRET_KEY_HASH, context, message);
  memcpy(seed, secret_key + SECRET_SEED, SEED_BYTES);
  memcpy(seed + SEED_BYTES, randomness, SEED_BYTES);
  SHAKE256(seed, DIGEST_BYTES, seed, 2 * SEED_BYTES, mu, DIGEST_BYTES);

  Signer signer;
  signer_start(&signer, secret_key);
  unsigned masks = 0;
  do {
    for (unsigned j = 0; j < COLUMNS; j++, masks++) {
      const uint8_t nonce[2] = {masks, masks >> 8};
      uint8_t *const y = signature + SIGNATURE_Z + PACKED_BYTES(Z_BITS) * j;
      SHAKE256(y, PACKED_BYTES(Z_BITS), seed, DIGEST_BYTES, nonce, sizeof nonce);
    }
    commit(&signer, signature);
    hash_commitment(signature, &signer, mu);
  } while (!respond(signature, &signer));
}

void ml_dsa_sign(uint8_t *signature, const uint8_t *secret_key, const uint8_t *message, size_t message_bytes,
                 const uint8_t *context, size_t context_bytes, const uint8_t randomness[SEED_BYTES]) {
  sign(signature, secret_key, &(String){context, context_bytes}, (String){message, message_bytes},
       randomness);
}

void ml_dsa_sign_internal(uint8_t *signature, const uint8_t *secret_key, const uint8_t *message,
                          size_t message_bytes, const uint8_t randomness[SEED_BYTES]) {
  sign(signature, secret_key, NULL, (String){message, message_bytes}, randomness);
}

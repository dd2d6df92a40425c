// Algorithm 6 of FIPS 204.
#include <string.h>

#include "dsa.h"

static void make_secret(Poly *s, uint8_t *secret_key, const uint8_t *seed, unsigned index) {
  sample_secret(s, seed, index);
  encode_s(secret_key + SECRET_S1 + PACKED_BYTES(S_BITS) * index, s);
}

APART static void finish_row(uint8_t *public_key, uint8_t *secret_key, Poly *product, const uint8_t *seed,
                             unsigned row) {
  Poly s2;
  inverse_ntt(product);
  make_secret(&s2, secret_key, seed, COLUMNS + row);
  encode_t(public_key + PUBLIC_T1 + PACKED_BYTES(T1_BITS) * row,
           secret_key + SECRET_T0 + PACKED_BYTES(DROPPED_BITS) * row, product, &s2);
}

void ml_dsa_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[SEED_BYTES]) {
  _Alignas(4) uint8_t seeds[SEED_BYTES + DIGEST_BYTES + SEED_BYTES];
  const uint8_t *const rho = seeds, *const secrets_seed = seeds + SEED_BYTES, sizes[2] = {ROWS, COLUMNS};
  SHAKE256(seeds, sizeof seeds, seed, SEED_BYTES, sizes, sizeof sizes);
  dse_public(rho, SEED_BYTES);
  memcpy(public_key, rho, SEED_BYTES);
  memcpy(secret_key, rho, SEED_BYTES);
  memcpy(secret_key + SECRET_SEED, secrets_seed + DIGEST_BYTES, SEED_BYTES);

  Vector s1;
  Poly p;
  for (unsigned j = 0; j < COLUMNS; j++) make_secret(&p, secret_key, secrets_seed, j);
  vector_start(&s1, (Source){s_transform, secret_key});
  for (unsigned i = 0; i < ROWS; i++) {
    row_times_vector(&p, matrix_row(rho, i), &s1);
    finish_row(public_key, secret_key, &p, secrets_seed, i);
  }
  SHAKE256(secret_key + SECRET_KEY_HASH, DIGEST_BYTES, public_key, PUBLIC_KEY_BYTES, NULL, 0);
}

// K-PKE, the encryption inside ML-KEM.
#include <string.h>

#include "kem.h"

static void noise_transform(Poly *p, const Source *source, unsigned index) {
  sample_eta1(p, source->bytes, index);
  ntt(p);
}

static void encoded(Poly *p, const Source *source, unsigned index) {
  decode_12(p, source->bytes + POLY_BYTES * index);
}

static void ciphertext_transform(Poly *p, const Source *source, unsigned index) {
  decompress_u(p, source->bytes + PACKED_BYTES(DU) * index);
  ntt(p);
}

// The secret goes into the key, from where it is cheaper to make again than from its seed.
APART static void make_secret(Vector *s, uint8_t *secret_key, const uint8_t sigma[SEED_BYTES]) {
  const Source noise = {noise_transform, sigma};
#if LITTLE_STACK
  Poly p;
  for (unsigned j = 0; j < ROWS; j++) {
    noise_transform(&p, &noise, j);
    encode_secret(secret_key + POLY_BYTES * j, &p);
  }
  vector_start(s, (Source){encoded, secret_key});
#else
  vector_start(s, noise);
  for (unsigned j = 0; j < ROWS; j++) encode_secret(secret_key + POLY_BYTES * j, &s->held[j]);
#endif
}

APART static void finish_public(uint8_t *bytes, const Poly *product, const uint8_t *sigma, unsigned nonce) {
  Poly error;
  noise_transform(&error, &(Source){.bytes = sigma}, nonce);
  encode_public(bytes, product, &error);
}

void pke_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[SEED_BYTES]) {
  _Alignas(4) uint8_t seeds[2 * SEED_BYTES];
  const uint8_t *const rho = seeds, *const sigma = seeds + SEED_BYTES, rows = ROWS;
  SHA3_512(seeds, seed, SEED_BYTES, &rows, 1);
  dse_public(rho, SEED_BYTES);

  Vector s;
  Poly product;
  make_secret(&s, secret_key, sigma);
  for (unsigned i = 0; i < ROWS; i++) {
    row_times_vector(&product, matrix_row(rho, i), &s);
    finish_public(public_key + POLY_BYTES * i, &product, sigma, ROWS + i);
  }
  memcpy(public_key + VECTOR_BYTES, rho, SEED_BYTES);
}

// Leaves the compressed bytes at the start of `p`. Only v, which is row ROWS, has the message.
APART static void finish_row(Poly *p, unsigned row, const uint8_t *seed, const uint8_t *message) {
  Poly error;
  inverse_ntt(p);
  sample_eta2(&error, seed, ROWS + row);
  if (row < ROWS) {
    compress_u((uint8_t *)p, p, &error);
  } else {
    add_message(&error, message);
    compress_v((uint8_t *)p, p, &error);
  }
}

APART static uint32_t difference(const void *one, const void *other, size_t bytes) {
  DSE_PHASE(packing);
  Bits a = bits_at(one), b = bits_at(other);
  uint32_t found = 0;
  for (; bytes; bytes -= 16) {
    UNROLLED for (int i = 0; i < 4; i++) found |= next_word(&a) ^ next_word(&b);
  }
  return found;
}

uint32_t pke_encrypt(uint8_t *ciphertext, const uint8_t *received, const uint8_t *public_key,
                     const uint8_t message[SEED_BYTES], const uint8_t seed[SEED_BYTES]) {
  Vector y;
  Poly p;
  uint32_t found = 0;
  vector_start(&y, (Source){noise_transform, seed});
  for (unsigned i = 0; i <= ROWS; i++) {
    const Source t = {encoded, public_key};
    row_times_vector(&p, i < ROWS ? matrix_column(public_key + VECTOR_BYTES, i) : t, &y);
    finish_row(&p, i, seed, message);
    const size_t start = PACKED_BYTES(DU) * i, bytes = i < ROWS ? PACKED_BYTES(DU) : PACKED_BYTES(DV);
    if (ciphertext) {
      memcpy(ciphertext + start, &p, bytes);
    } else {
      found |= difference(&p, received + start, bytes);
    }
  }
  return found;
}

void pke_decrypt(uint8_t message[SEED_BYTES], const uint8_t *secret_key, const uint8_t *ciphertext) {
  Vector u;
  Poly product;
  vector_start(&u, (Source){ciphertext_transform, ciphertext});
  row_times_vector(&product, (Source){encoded, secret_key}, &u);
  inverse_ntt(&product);
  recover_message(message, ciphertext + ROWS * PACKED_BYTES(DU), &product);
}

// ML-KEM (FIPS 203). The algorithm defines ROWS (the standard's k), ETA1, DU and DV.
#ifndef KEM_H
#define KEM_H

#include "../../lattice/bits.h"
#include "../../lattice/hash.h"
#include "../../lattice/vector.h"

#define ETA2 2
#define POLY_BYTES PACKED_BYTES(12)
#define VECTOR_BYTES (ROWS * POLY_BYTES)
#define PUBLIC_KEY_BYTES (VECTOR_BYTES + SEED_BYTES)
#define CIPHERTEXT_BYTES (ROWS * PACKED_BYTES(DU) + PACKED_BYTES(DV))

// noise.c. Each gives reduced coefficients.
void sample_eta1(Poly *p, const uint8_t seed[SEED_BYTES], uint8_t nonce);
void sample_eta2(Poly *p, const uint8_t seed[SEED_BYTES], uint8_t nonce);

// encoding.c. What is written may overlap the start of the polynomial that is read.
void encode_secret(uint8_t *bytes, const Poly *s);
// A row's product with the secret, plus the transform of its error.
void encode_public(uint8_t *bytes, const Poly *product, const Poly *error);
void decode_12(Poly *p, const uint8_t *bytes);
void compress_u(uint8_t *bytes, const Poly *u, const Poly *error);
void decompress_u(Poly *u, const uint8_t *bytes);
void add_message(Poly *p, const uint8_t message[SEED_BYTES]);
void compress_v(uint8_t *bytes, const Poly *v, const Poly *error);
// The message in v minus `product`.
void recover_message(uint8_t message[SEED_BYTES], const uint8_t *compressed_v, const Poly *product);

// pke.c
void pke_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[SEED_BYTES]);
// Writes `ciphertext`. If that is NULL, it compares with `received` instead, and gives 0 if they are equal.
uint32_t pke_encrypt(uint8_t *ciphertext, const uint8_t *received, const uint8_t *public_key,
                     const uint8_t message[SEED_BYTES], const uint8_t seed[SEED_BYTES]);
void pke_decrypt(uint8_t message[SEED_BYTES], const uint8_t *secret_key, const uint8_t *ciphertext);

#endif

// ML-DSA (FIPS 204). The algorithm defines ROWS and COLUMNS (the standard's k and l), ETA, TAU, OMEGA,
// GAMMA1_BITS, STEPS (the values that a coefficient's high bits take) and COMMITMENT_BYTES.
#ifndef DSA_H
#define DSA_H

#include "../../lattice/bits.h"
#include "../../lattice/hash.h"
#include "../../lattice/vector.h"

#define BETA (TAU * ETA)
#define GAMMA1 (1u << GAMMA1_BITS)
#define GAMMA2 ((Q - 1) / (2 * STEPS))
#define DROPPED_BITS 13
#define DIGEST_BYTES 64

// The bits of a packed coefficient.
#define S_BITS (ETA == 2 ? 3 : 4)
#define T1_BITS 10
#define Z_BITS (GAMMA1_BITS + 1)
#define W1_BITS (STEPS == 16 ? 4 : 6)

// Where things lie in the keys and in a signature. Both keys start with the matrix's seed.
enum {
  PUBLIC_T1 = SEED_BYTES,
  PUBLIC_KEY_BYTES = PUBLIC_T1 + ROWS * PACKED_BYTES(T1_BITS),

  SECRET_SEED = SEED_BYTES,
  SECRET_KEY_HASH = SECRET_SEED + SEED_BYTES,
  SECRET_S1 = SECRET_KEY_HASH + DIGEST_BYTES,
  SECRET_T0 = SECRET_S1 + (COLUMNS + ROWS) * PACKED_BYTES(S_BITS),

  SIGNATURE_Z = COMMITMENT_BYTES,
  SIGNATURE_HINTS = SIGNATURE_Z + COLUMNS * PACKED_BYTES(Z_BITS),
};

// sampling.c. Both give reduced coefficients.
void sample_secret(Poly *s, const uint8_t seed[DIGEST_BYTES], unsigned index);
void sample_challenge(Poly *c, const uint8_t commitment[COMMITMENT_BYTES]);

// encoding.c. A polynomial's coefficients are reduced.
void encode_s(uint8_t *bytes, const Poly *s);
void decode_s(Poly *s, const uint8_t *bytes);
// Splits product + s2.
void encode_t(uint8_t *t1, uint8_t *t0, const Poly *product, const Poly *s2);
void decode_t0(Poly *t0, const uint8_t *bytes);
// Gives -t1 2^DROPPED_BITS.
void decode_minus_t1(Poly *p, const uint8_t *bytes);
// Of y too.
void decode_z(Poly *z, const uint8_t *bytes);
void encode_w1(uint8_t *bytes, const Poly *w);

// Transforms of polynomials of a secret key, counted from the start of s1, and of a signature's z or y.
void s_transform(Poly *p, const Source *secret_key, unsigned index);
void z_transform(Poly *p, const Source *signature, unsigned index);

// message.c. Without `context`, the message is taken as it is.
typedef struct {
  const uint8_t *bytes;
  size_t count;
} String;
void hash_message(uint8_t mu[DIGEST_BYTES], const uint8_t key_hash[DIGEST_BYTES], const String *context,
                  String message);

#endif

// Algorithms 16 to 18 of FIPS 203. Like those, they take keys that have been checked already.
#include "kem.h"

#include <string.h>

// The secret key is K-PKE's, then the public key, its hash, and the secret of the implicit rejection.
enum {
  PUBLIC_KEY = VECTOR_BYTES,
  KEY_HASH = PUBLIC_KEY + PUBLIC_KEY_BYTES,
  REJECTION_SECRET = KEY_HASH + SEED_BYTES,
};

void ml_kem_keygen(uint8_t *public_key, uint8_t *secret_key, const uint8_t seed[2 * SEED_BYTES]) {
  pke_keygen(public_key, secret_key, seed);
  memcpy(secret_key + PUBLIC_KEY, public_key, PUBLIC_KEY_BYTES);
  SHA3_256(secret_key + KEY_HASH, public_key, PUBLIC_KEY_BYTES, NULL, 0);
  memcpy(secret_key + REJECTION_SECRET, seed + SEED_BYTES, SEED_BYTES);
}

void ml_kem_encaps(uint8_t *ciphertext, uint8_t *shared_secret, const uint8_t *public_key,
                   const uint8_t message[SEED_BYTES]) {
  _Alignas(4) uint8_t derived[2 * SEED_BYTES];
  SHA3_256(derived, public_key, PUBLIC_KEY_BYTES, NULL, 0);
  SHA3_512(derived, message, SEED_BYTES, derived, SEED_BYTES);
  pke_encrypt(ciphertext, NULL, public_key, message, derived + SEED_BYTES);
  memcpy(shared_secret, derived, SEED_BYTES);
}

void ml_kem_decaps(uint8_t *shared_secret, const uint8_t *secret_key, const uint8_t *ciphertext) {
  _Alignas(4) uint8_t message[SEED_BYTES], derived[2 * SEED_BYTES];
  pke_decrypt(message, secret_key, ciphertext);
  SHA3_512(derived, message, SEED_BYTES, secret_key + KEY_HASH, SEED_BYTES);
  const uint32_t differs =
      pke_encrypt(NULL, ciphertext, secret_key + PUBLIC_KEY, message, derived + SEED_BYTES);

  uint8_t *const rejection = message;
  SHAKE256(rejection, SEED_BYTES, secret_key + REJECTION_SECRET, SEED_BYTES, ciphertext, CIPHERTEXT_BYTES);
  const uint32_t rejects = sign_mask(differs | -differs);
  for (int i = 0; i < SEED_BYTES; i++)
    shared_secret[i] = derived[i] ^ (rejects & (derived[i] ^ rejection[i]));
}

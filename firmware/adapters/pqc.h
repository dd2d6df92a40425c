// The operations of a package with NIST's post-quantum interface, in one form. Each returns 0 on success.
#include <stddef.h>

typedef unsigned char byte;

// Of the last signature.
extern size_t dse_output_length;

int dse_pqc_keygen(byte *public_key, byte *secret_key, const byte *seed, size_t seed_bytes);
int dse_pqc_encaps(byte *ciphertext, byte *shared_secret, const byte *public_key, const byte *randomness,
                   size_t randomness_bytes);
int dse_pqc_decaps(byte *shared_secret, const byte *secret_key, const byte *ciphertext);
int dse_pqc_sign(byte *signature, const byte *secret_key, const byte *message, size_t message_bytes,
                 const byte *context, size_t context_bytes, const byte *randomness, size_t randomness_bytes);
int dse_pqc_verify(const byte *public_key, const byte *message, size_t message_bytes, const byte *context,
                   size_t context_bytes, const byte *signature, size_t signature_bytes);

// Told of each request for random bytes, if a program defines it.
__attribute__((weak)) void dse_drawn(size_t count);

// Lets the harness call a package with NIST's post-quantum interface. Only the inner call is measured.
//
// catalog/uploads/pqc.py names the package's functions in DSE_KEYGEN, and for a signature in DSE_SIGN and
// DSE_VERIFY. It also says which form those two have:
//
//   DSE_ATTACHED      They make and open a signed message,
//   DSE_WHOLE         and all of that counts as the signature, not only its start.
//   DSE_CONTEXT       They take a context.
//   DSE_LONG_LENGTHS  Their lengths are unsigned long long.
#include "pqc.h"

#include <stdint.h>
#include <string.h>

#include "status.h"

size_t dse_output_length;

// Random bytes are those of the call's input, and after them a stream that the input seeds. This lies on
// the adapter's stack, so that drawing them changes no variable, as code that sets itself up would.
typedef struct {
  const byte *next;
  size_t left;
  uint32_t state;
} Source;

static Source *source;

static void draw_from(Source *own, const byte *input, size_t count) {
  uint32_t hash = 1;
  for (size_t i = 0; i < count; i++) hash = (hash << 5) + hash + input[i];
  *own = (Source){input, count, hash | 1};
  source = own;
}

__attribute__((noinline)) int dse_random_bytes(byte *out, size_t count) {
  Source *const own = source;
  if (dse_drawn) dse_drawn(count);
  const size_t given = count < own->left ? count : own->left;
  memcpy(out, own->next, given);
  own->next += given, own->left -= given;
  for (size_t i = given; i < count; i++) {
    own->state ^= own->state << 13;
    own->state ^= own->state >> 17;
    own->state ^= own->state << 5;
    out[i] = own->state >> 24;
  }
  return 0;
}

// A length of 64 bits has its low half in the same register, so these serve every declaration.
int randombytes(byte *out, size_t count) { return dse_random_bytes(out, count); }
int PQCLEAN_randombytes(byte *out, size_t count) { return dse_random_bytes(out, count); }

int DSE_KEYGEN(byte *public_key, byte *secret_key);

int dse_pqc_keygen(byte *public_key, byte *secret_key, const byte *seed, size_t seed_bytes) {
  Source own;
  draw_from(&own, seed, seed_bytes);
  return DSE_KEYGEN(public_key, secret_key);
}

#ifndef DSE_SIGN
int crypto_kem_enc(byte *ciphertext, byte *shared_secret, const byte *public_key);
int crypto_kem_dec(byte *shared_secret, const byte *ciphertext, const byte *secret_key);

int dse_pqc_encaps(byte *ciphertext, byte *shared_secret, const byte *public_key, const byte *randomness,
                   size_t randomness_bytes) {
  Source own;
  draw_from(&own, randomness, randomness_bytes);
  return crypto_kem_enc(ciphertext, shared_secret, public_key);
}

int dse_pqc_decaps(byte *shared_secret, const byte *secret_key, const byte *ciphertext) {
  Source own;
  draw_from(&own, NULL, 0);
  return crypto_kem_dec(shared_secret, ciphertext, secret_key);
}
#else

#if DSE_LONG_LENGTHS
typedef unsigned long long Length;
#else
typedef size_t Length;
#endif

#if DSE_CONTEXT
#define CONTEXT(bytes, count) bytes, count,
#else
#define CONTEXT(bytes, count)
#endif

int DSE_SIGN(byte *, Length *, const byte *, Length, CONTEXT(const byte *, Length) const byte *);

int dse_pqc_sign(byte *signature, const byte *secret_key, const byte *message, size_t message_bytes,
                 const byte *context, size_t context_bytes, const byte *randomness, size_t randomness_bytes) {
  Source own;
  Length length = -1;
  draw_from(&own, randomness, randomness_bytes);
  const int status =
      DSE_SIGN(signature, &length, message, message_bytes, CONTEXT(context, context_bytes) secret_key);
  if (status) return status;
  if (DSE_ATTACHED && !DSE_WHOLE) length -= message_bytes;
  dse_output_length = length;
  return length <= DSE_SIGNATURE_BYTES + (DSE_WHOLE ? message_bytes : 0) ? 0 : WRONG_LENGTH;
}

#if DSE_ATTACHED
int DSE_VERIFY(byte *, Length *, const byte *, Length, CONTEXT(const byte *, Length) const byte *);

int dse_pqc_verify(const byte *public_key, const byte *message, size_t message_bytes, const byte *context,
                   size_t context_bytes, const byte *signature, size_t signature_bytes) {
  const size_t signed_bytes = signature_bytes + (DSE_WHOLE ? 0 : message_bytes);
  byte signed_message[signed_bytes + 1], opened[signed_bytes + 1];
  memcpy(signed_message, signature, signature_bytes);
  memcpy(signed_message + signature_bytes, message, signed_bytes - signature_bytes);
  Source own;
  Length length = -1;
  draw_from(&own, NULL, 0);
  const int status =
      DSE_VERIFY(opened, &length, signed_message, signed_bytes, CONTEXT(context, context_bytes) public_key);
  if (status) return status;
  if (length == message_bytes && !memcmp(opened, message, message_bytes)) return 0;
  return DSE_WHOLE ? -1 : OTHER_MESSAGE;
}
#else
int DSE_VERIFY(const byte *, Length, const byte *, Length, CONTEXT(const byte *, Length) const byte *);

int dse_pqc_verify(const byte *public_key, const byte *message, size_t message_bytes, const byte *context,
                   size_t context_bytes, const byte *signature, size_t signature_bytes) {
  Source own;
  draw_from(&own, NULL, 0);
  return DSE_VERIFY(signature, signature_bytes, message, message_bytes,
                    CONTEXT(context, context_bytes) public_key);
}
#endif
#endif

// The operations of a reference implementation with NIST's post-quantum interface. It also saves `draws`,
// the length of each request for random bytes.
#include <stdint.h>

#include "pqc.h"
#include "reference.h"

enum { MOST_DRAWS = 256 };

static buffer key_seed, public_key, secret_key, randomness, ciphertext, message, context, signature, output;
static uint32_t draws[MOST_DRAWS], drawn;

void dse_drawn(size_t count) {
  if (drawn < MOST_DRAWS) draws[drawn++] = count;
}

static int perform(void) {
  byte *const out = output.data;
  if (dse_is("keygen")) {
    output.size = DSE_PUBLIC_KEY_BYTES + DSE_SECRET_KEY_BYTES;
    return dse_pqc_keygen(out, out + DSE_PUBLIC_KEY_BYTES, key_seed.data, key_seed.size);
  }
#ifdef DSE_SIGN
  if (dse_is("verify")) {
    return dse_pqc_verify(public_key.data, message.data, message.size, context.data, context.size,
                          signature.data, signature.size);
  }
  const int status = dse_pqc_sign(out, secret_key.data, message.data, message.size, context.data,
                                  context.size, randomness.data, randomness.size);
  output.size = dse_output_length;
  return status;
#else
  if (dse_is("encaps")) {
    output.size = DSE_CIPHERTEXT_BYTES + DSE_SHARED_SECRET_BYTES;
    return dse_pqc_encaps(out, out + DSE_CIPHERTEXT_BYTES, public_key.data, randomness.data, randomness.size);
  }
  output.size = DSE_SHARED_SECRET_BYTES;
  return dse_pqc_decaps(out, secret_key.data, ciphertext.data);
#endif
}

void dse_perform(void) {
  dse_load(&key_seed, "key_seed");
  dse_load(&public_key, "public_key");
  dse_load(&secret_key, "secret_key");
  dse_load(&randomness, "randomness");
  dse_load(&ciphertext, "ciphertext");
  dse_load(&message, "message");
  dse_load(&context, "context");
  dse_load(&signature, "signature");
  if (!perform()) dse_save("output", output.data, output.size);
  dse_save("draws", draws, drawn * sizeof *draws);
}

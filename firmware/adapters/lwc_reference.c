// The operations of a reference implementation with the LWC interface.
#include <stdio.h>
#include <unistd.h>

#include "lwc.h"
#include "reference.h"

// A package has only some of the three.
#pragma weak crypto_aead_encrypt
#pragma weak crypto_aead_decrypt
#pragma weak crypto_hash

static buffer key, nonce, ad, message, output;

static int perform(void) {
#ifdef DSE_CRYPTO_KEYBYTES
  secret_number number;
  if (dse_is("encrypt") && crypto_aead_encrypt) {
    return crypto_aead_encrypt(output.data, &output.size, message.data, message.size, ad.data, ad.size,
                               counting(number), nonce.data, key.data);
  }
  if (dse_is("decrypt") && crypto_aead_decrypt) {
    return crypto_aead_decrypt(output.data, &output.size, counting(number), message.data, message.size,
                               ad.data, ad.size, nonce.data, key.data);
  }
#endif
#ifdef DSE_CRYPTO_BYTES
  output.size = DSE_CRYPTO_BYTES;
  if (dse_is("hash") && crypto_hash) return crypto_hash(output.data, message.data, message.size);
#endif
  fputs("error: it has no function for this operation\n", stderr);
  _exit(1);
}

void dse_perform(void) {
  dse_load(&key, "key");
  dse_load(&nonce, "nonce");
  dse_load(&ad, "ad");
  dse_load(&message, "message");
  if (!perform()) dse_save("output", output.data, output.size);
}

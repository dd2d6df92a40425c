// Runs a user's reference implementation on the host: `reference OPERATION FOLDER OUTPUT_BYTES`.
// The folder holds the files key, nonce, ad and message. It gets the file output, unless the call refuses.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "crypto_aead.h"
#include "crypto_hash.h"

// A package has only some of the three.
#pragma weak crypto_aead_encrypt
#pragma weak crypto_aead_decrypt
#pragma weak crypto_hash

enum { CAPACITY = 1 << 20 };

typedef struct {
  unsigned char data[CAPACITY];
  unsigned long long size;
} buffer;

static buffer key, nonce, ad, message, output;

static void load(buffer *into, const char *name) {
  FILE *file = fopen(name, "rb");
  if (!file) exit(2);
  into->size = fread(into->data, 1, CAPACITY, file);
  fclose(file);
}

static int perform(const char *operation) {
  if (!strcmp(operation, "encrypt") && crypto_aead_encrypt) {
    return crypto_aead_encrypt(output.data, &output.size, message.data, message.size, ad.data, ad.size, NULL,
                               nonce.data, key.data);
  }
  if (!strcmp(operation, "decrypt") && crypto_aead_decrypt) {
    return crypto_aead_decrypt(output.data, &output.size, NULL, message.data, message.size, ad.data, ad.size,
                               nonce.data, key.data);
  }
  if (!strcmp(operation, "hash") && crypto_hash) return crypto_hash(output.data, message.data, message.size);
  fprintf(stderr, "error: it has no function to %s\n", operation);
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 4 || chdir(argv[2])) return 2;
  load(&key, "key");
  load(&nonce, "nonce");
  load(&ad, "ad");
  load(&message, "message");
  output.size = strtoull(argv[3], NULL, 10);
  if (perform(argv[1])) return 0;
  FILE *file = fopen("output", "wb");
  if (!file || output.size > CAPACITY) return 2;
  return fwrite(output.data, 1, output.size, file) != output.size || fclose(file);
}

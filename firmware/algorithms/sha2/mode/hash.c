// Padding, and the digest.
#include <string.h>

#include "big_endian.h"
#include "dse.h"
#include "sha2.h"

#define LENGTH_BYTES (2 * sizeof(word))

void sha2_start(word state[8]) {
  for (int i = 0; i < 8; i++) state[i] = sha2_initial_state[i];
}

void sha2_store_state(uint8_t *out, const word state[8]) {
  for (int i = 0; i < 8; i++) {
#if SHA_256
    store_be32(out + 4 * i, state[i]);
#else
    store_be64(out + 8 * i, state[i]);
#endif
  }
}

void sha2_hash(uint8_t *out, const uint8_t *message, size_t bytes) {
  const size_t rest = bytes % BLOCK_BYTES, whole = bytes - rest;
  word state[8];
  sha2_start(state);
  DSE_PHASE(message);
  if (whole) sha2_compress(state, message, whole);

  DSE_PHASE(padding);
  _Alignas(4) uint8_t block[BLOCK_BYTES];
  memset(block, 0, BLOCK_BYTES);
  memcpy(block, message + whole, rest);
  block[rest] = 0x80;
  if (rest >= BLOCK_BYTES - LENGTH_BYTES) {
    sha2_compress(state, block, BLOCK_BYTES);
    memset(block, 0, BLOCK_BYTES);
  }
  block[BLOCK_BYTES - 5] = bytes >> 29;
  store_be32(block + BLOCK_BYTES - 4, bytes << 3);
  sha2_compress(state, block, BLOCK_BYTES);

  DSE_PHASE(digest);
  sha2_store_state(out, state);
}

// A whole hash whose state never leaves the unit.
#include "../stream/sponge.h"

void sha3_hash(uint8_t *out, size_t out_bytes, const uint8_t *message, size_t bytes) {
  Sponge sponge;
  sponge_start(&sponge, RATE_BYTES);
  sponge_absorb(&sponge, message, bytes);
  sponge_finish(&sponge, SUFFIX);
  sponge_squeeze(&sponge, out, out_bytes);
}

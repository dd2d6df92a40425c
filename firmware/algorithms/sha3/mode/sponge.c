// The sponge of FIPS 202. The algorithm defines RATE_BYTES, and SUFFIX: its domain bits with the first
// bit of the padding.
#include "dse.h"
#include "keccak.h"

void sha3_hash(uint8_t *out, size_t out_bytes, const uint8_t *message, size_t bytes) {
  uint64_t state[KECCAK_LANES];
  DSE_PHASE(absorb);
  keccak_clear(state);
  for (; bytes >= RATE_BYTES; message += RATE_BYTES, bytes -= RATE_BYTES) {
    keccak_add(state, message, RATE_BYTES);
    keccak_permute(state);
  }
  keccak_add(state, message, bytes);
  keccak_add_byte(state, SUFFIX, bytes);
  keccak_add_byte(state, 0x80, RATE_BYTES - 1);

  DSE_PHASE(squeeze);
  while (out_bytes) {
    const size_t count = out_bytes < RATE_BYTES ? out_bytes : RATE_BYTES;
    keccak_permute(state);
    keccak_extract(out, state, count);
    out += count;
    out_bytes -= count;
  }
}

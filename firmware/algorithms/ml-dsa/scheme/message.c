#include "dsa.h"

APART void hash_message(uint8_t mu[DIGEST_BYTES], const uint8_t key_hash[DIGEST_BYTES], const String *context,
                        String message) {
  Sponge sponge;
  sponge_start(&sponge, SHAKE256_RATE_BYTES);
  sponge_absorb(&sponge, key_hash, DIGEST_BYTES);
  if (context) {
    const uint8_t prefix[2] = {0, context->count};
    sponge_absorb(&sponge, prefix, sizeof prefix);
    sponge_absorb(&sponge, context->bytes, context->count);
  }
  sponge_absorb(&sponge, message.bytes, message.count);
  sponge_finish(&sponge, SHAKE_SUFFIX);
  sponge_squeeze(&sponge, mu, DIGEST_BYTES);
}

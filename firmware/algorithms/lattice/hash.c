#include "hash.h"

APART void hash(size_t rate, uint8_t suffix, uint8_t *out, size_t out_bytes, const uint8_t *first,
                size_t first_bytes, const uint8_t *second, size_t second_bytes) {
  Sponge sponge;
  sponge_of(&sponge, rate, suffix, first, first_bytes, second, second_bytes);
  sponge_squeeze(&sponge, out, out_bytes);
}

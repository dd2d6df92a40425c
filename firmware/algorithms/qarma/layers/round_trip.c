#include "qarma.h"

void qarma_encrypt_decrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key,
                           unsigned r) {
  qarma_encrypt(out, in, tweak, key, r);
  qarma_decrypt(out + 8, out, tweak, key, r);
}

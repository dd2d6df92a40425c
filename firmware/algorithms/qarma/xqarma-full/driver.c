#include <ext/xqarma-full.h>

#include "../layers/qarma.h"
#include "bytes.h"

// The direction and the round count are immediates, hence a macro.
#define CIPHER(decrypt)                                       \
  qarma_set_tweak(load_word(tweak), load_word(tweak + 4));    \
  qarma_set_w0(load_word(key), load_word(key + 4));           \
  qarma_set_k0(load_word(key + 8), load_word(key + 12));      \
  uint32_t first = load_word(in), second = load_word(in + 4); \
  if (__builtin_expect(r == 6, 1)) {                          \
    qarma_set_block(first, second, decrypt, 1);               \
  } else if (r == 5) {                                        \
    qarma_set_block(first, second, decrypt, 0);               \
  } else {                                                    \
    qarma_set_block(first, second, decrypt, 2);               \
  }                                                           \
  qarma_forward(0);                                           \
  qarma_forward(1);                                           \
  qarma_backward(1);                                          \
  qarma_backward(0);                                          \
  store_word(out, qarma_get(0));                              \
  store_word(out + 4, qarma_get(1))

void qarma_encrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r) {
  CIPHER(0);
}

void qarma_decrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r) {
  CIPHER(1);
}

// The end of every decryption.
#ifndef ASCON_VERDICT_H
#define ASCON_VERDICT_H

#include <stddef.h>
#include <stdint.h>

// `difference` is the OR of all bits in which the two tags differ, so the time taken tells nothing
// about where they do. Forged plaintext is wiped.
static inline int verdict(uint32_t difference, volatile uint8_t *plaintext, size_t bytes) {
  if (difference == 0) return 0;
  while (bytes != 0) plaintext[--bytes] = 0;
  return -1;
}

#endif

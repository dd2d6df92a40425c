// SUPERCOP's crypto_verify: 0 if the bytes are equal and else -1, in a time that does not depend on them.
#ifndef DSE_VERIFY_H
#define DSE_VERIFY_H

static __inline__ int dse_verify(const unsigned char *x, const unsigned char *y, int bytes) {
  int difference = 0;
  while (bytes--) difference |= x[bytes] ^ y[bytes];
  return -difference >> 8;
}

#endif

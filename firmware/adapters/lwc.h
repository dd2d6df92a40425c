// What both the firmware's adapter and the reference's give a package.
#include <stddef.h>

#include "../conventions/crypto_aead.h"
#include "../conventions/crypto_hash.h"

#ifdef DSE_CRYPTO_NSECBYTES
// No workload has a secret message number, so a cipher that takes one gets the bytes 0, 1, 2 and so on.
typedef unsigned char secret_number[DSE_CRYPTO_NSECBYTES + 1];

static __inline__ unsigned char *counting(secret_number number) {
  int i;
  for (i = 0; i != DSE_CRYPTO_NSECBYTES; i++) number[i] = i;
  return DSE_CRYPTO_NSECBYTES ? number : NULL;
}
#endif

// The interface of SUPERCOP and NIST's lightweight cryptography project, for a package without this file.
#ifndef DSE_CRYPTO_HASH_H
#define DSE_CRYPTO_HASH_H

// SUPERCOP's name for the size in api.h.
#define crypto_hash_BYTES DSE_CRYPTO_BYTES

#ifndef __ASSEMBLER__
int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long inlen);
#endif

#endif

// The interface of NIST's lightweight cryptography project, for packages that leave this file to the host.
#ifndef DSE_CRYPTO_HASH_H
#define DSE_CRYPTO_HASH_H

int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long inlen);

#endif

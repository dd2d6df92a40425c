// The interface of SUPERCOP and NIST's lightweight cryptography project, for a package without this file.
#ifndef DSE_CRYPTO_AEAD_H
#define DSE_CRYPTO_AEAD_H

// SUPERCOP's names for the sizes in api.h.
#define crypto_aead_KEYBYTES DSE_CRYPTO_KEYBYTES
#define crypto_aead_NSECBYTES DSE_CRYPTO_NSECBYTES
#define crypto_aead_NPUBBYTES DSE_CRYPTO_NPUBBYTES
#define crypto_aead_ABYTES DSE_CRYPTO_ABYTES

#ifndef __ASSEMBLER__
int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub, const unsigned char *k);

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub, const unsigned char *k);
#endif

#endif

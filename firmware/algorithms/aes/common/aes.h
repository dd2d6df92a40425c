// What an AES implementation provides, for the key size AES_KEY_BYTES.
//
// Round keys are the words of FIPS 197 in order, as bytes: w for encryption, and dw of the
// equivalent inverse cipher for decryption. Buffers may have any alignment and must not overlap.
#ifndef AES_H
#define AES_H

#define AES_KEY_WORDS (AES_KEY_BYTES / 4)
#define AES_ROUNDS (AES_KEY_WORDS + 6)
#define AES_SCHEDULE_WORDS (4 * (AES_ROUNDS + 1))

#ifndef __ASSEMBLER__
#include "bytes.h"

void aes_expand_key(any_word *keys, const uint8_t *key);
void aes_expand_decrypt_key(any_word *keys, const uint8_t *key);

void aes_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in);
void aes_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in);

// `bytes` is a multiple of 16.
void aes_cbc_encrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                           const uint8_t *iv);
void aes_cbc_decrypt_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                           const uint8_t *iv);

// The whole of the first counter block counts up, big-endian. `bytes` is any number.
void aes_ctr_keyed(const any_word *keys, uint8_t *out, const uint8_t *in, size_t bytes,
                   const uint8_t *counter);
#endif

#endif

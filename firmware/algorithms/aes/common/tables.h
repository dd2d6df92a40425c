// The tables of tables.S, and the round constants.
#ifndef AES_TABLES_H
#define AES_TABLES_H

// The constant of key expansion step 0 to 9.
#define AES_ROUND_CONSTANT(step) (((1 << (step)) & 0xff) | (((step) >> 3) * (0x1b << ((step)&1))))

#ifndef __ASSEMBLER__
#include <stdint.h>

extern const uint8_t aes_sbox[256], aes_inverse_sbox[256];
extern const uint32_t aes_encrypt_tables[4][256], aes_decrypt_tables[4][256];
extern const uint32_t aes_encrypt_interleaved[256 * 4], aes_decrypt_interleaved[256 * 4];
#endif

#endif

// The entry points, and the constants that every implementation shares.
#ifndef QARMA_H
#define QARMA_H

#include <stdint.h>

// Sixteen cells, or a table of sixteen entries; the first is the most significant nibble.
#define SIGMA 0xade6f735980cb124u
#define TAU 0x0b6da1c75e38f492u
#define TAU_INVERSE 0x05fad827be41639cu
#define TWEAK_ORDER 0x65ef01237cd489abu
#define LFSR_CELLS 0xff0ff000f00f0f00u
#define CELL(cells, i) ((cells) >> (60 - 4 * (i)) & 15)

void qarma_encrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r);
void qarma_decrypt(uint8_t *out, const uint8_t *in, const uint8_t *tweak, const uint8_t *key, unsigned r);

#endif

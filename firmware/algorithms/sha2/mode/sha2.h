// What SHA-256 and SHA-512 share. The algorithm defines SHA_256 or SHA_512, and an implementation brings
// sha2_compress.
#ifndef SHA2_H
#define SHA2_H

#include <stddef.h>
#include <stdint.h>

#if SHA_256
typedef uint32_t word;
#define ROUNDS 64
#else
typedef uint64_t word;
#define ROUNDS 80
#endif

#define BLOCK_BYTES (16 * sizeof(word))

extern const word sha2_round_constants[ROUNDS], sha2_initial_state[8];

// `bytes` is a multiple of the block, and not 0. The blocks may have any alignment.
void sha2_compress(word state[8], const uint8_t *blocks, size_t bytes);

#endif

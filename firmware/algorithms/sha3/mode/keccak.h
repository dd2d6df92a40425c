// What an implementation of Keccak-f[1600] provides. The state is in a form of its own, which only these
// functions know. Byte strings may have any alignment.
#ifndef KECCAK_H
#define KECCAK_H

#include <stddef.h>
#include <stdint.h>

#define KECCAK_LANES 25

void keccak_clear(uint64_t *state);
void keccak_permute(uint64_t *state);

// XORs `count` bytes into the state from its start,
void keccak_add(uint64_t *state, const uint8_t *bytes, size_t count);
// or one byte at any place.
void keccak_add_byte(uint64_t *state, uint8_t byte, size_t place);

// The first `count` bytes of the state,
void keccak_extract(uint8_t *bytes, const uint64_t *state, size_t count);
// or those from the start of a lane.
void keccak_extract_from(uint8_t *bytes, const uint64_t *state, size_t lane, size_t count);

#endif

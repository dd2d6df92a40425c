// The sponge on a state in memory, for any implementation of keccak.h.
#include "dse.h"
#include "sponge.h"

void sponge_start(Sponge *sponge, size_t rate) {
  DSE_PHASE(keccak);
  keccak_clear(sponge->state);
  sponge->rate = rate;
  sponge->position = 0;
}

// As many bytes as the block has left, or fewer.
ALWAYS_INLINE size_t piece(const Sponge *sponge, size_t count) {
  const size_t left = sponge->rate - sponge->position;
  return count < left ? count : left;
}

void sponge_absorb(Sponge *sponge, const uint8_t *bytes, size_t count) {
  DSE_PHASE(keccak);
  while (count) {
    size_t taken = 1;
    if (sponge->position % 8) {
      keccak_add_byte(sponge->state, *bytes, sponge->position);
    } else {
      taken = piece(sponge, count);
      keccak_add(sponge->state + sponge->position / 8, bytes, taken);
    }
    bytes += taken, count -= taken, sponge->position += taken;
    if (sponge->position == sponge->rate) {
      keccak_permute(sponge->state);
      sponge->position = 0;
    }
  }
}

void sponge_finish(Sponge *sponge, uint8_t suffix) {
  DSE_PHASE(keccak);
  keccak_add_byte(sponge->state, suffix, sponge->position);
  keccak_add_byte(sponge->state, 0x80, sponge->rate - 1);
  sponge->position = sponge->rate;
}

void sponge_squeeze(Sponge *sponge, uint8_t *bytes, size_t count) {
  DSE_PHASE(keccak);
  while (count) {
    if (sponge->position == sponge->rate) {
      keccak_permute(sponge->state);
      sponge->position = 0;
    }
    const size_t lane = sponge->position / 8, skipped = sponge->position % 8;
    size_t given = piece(sponge, count);
    if (skipped) {
      uint8_t whole[8];
      keccak_extract_from(whole, sponge->state, lane, 8);
      given = given < 8 - skipped ? given : 8 - skipped;
      for (size_t i = 0; i < given; i++) bytes[i] = whole[skipped + i];
    } else {
      keccak_extract_from(bytes, sponge->state, lane, given);
    }
    bytes += given, count -= given, sponge->position += given;
  }
}

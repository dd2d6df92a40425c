// Keccak-f[1600] in place and with no table: the constants come from their definitions in FIPS 202.
#include "../mode/keccak.h"

#define ROUNDS 24

static uint64_t rotate_left(uint64_t lane, unsigned bits) { return lane << bits % 64 | lane >> -bits % 64; }

void keccak_permute(uint64_t *state) {
  uint64_t *const end = state + KECCAK_LANES;
  uint8_t lfsr = 1;
  for (int round = 0; round < ROUNDS; round++) {
    // Twice over, so that no index has to wrap.
    uint64_t row[10];

    for (int x = 0; x < 5; x++) {
      uint64_t parity = 0;
      for (uint64_t *lane = state + x; lane < end; lane += 5) parity ^= *lane;
      row[x] = row[x + 5] = parity;
    }
    for (int x = 0; x < 5; x++) {
      const uint64_t theta = row[x + 4] ^ (row[x + 1] << 1 | row[x + 1] >> 63);
      for (uint64_t *lane = state + x; lane < end; lane += 5) *lane ^= theta;
    }

    // Pi moves all lanes but the first in one cycle, and rho turns each by the next triangular number.
    uint64_t carried = state[1];
    for (unsigned step = 1, bits = 0, x = 1, y = 0; step < KECCAK_LANES; step++) {
      unsigned next_y = 2 * x + 3 * y;
      while (next_y >= 5) next_y -= 5;
      x = y, y = next_y, bits += step;
      const uint64_t displaced = state[x + 5 * y];
      state[x + 5 * y] = rotate_left(carried, bits);
      carried = displaced;
    }

    for (uint64_t *plane = state; plane < end; plane += 5) {
      for (int x = 0; x < 5; x++) row[x] = row[x + 5] = plane[x];
      for (int x = 0; x < 5; x++) plane[x] ^= ~row[x + 1] & row[x + 2];
    }

    for (unsigned bit = 0; bit < 64; bit = 2 * bit + 1) {
      ((uint8_t *)state)[bit / 8] ^= (lfsr & 1) << bit % 8;
      lfsr = lfsr << 1 ^ (lfsr & 0x80 ? 0x71 : 0);
    }
  }
}

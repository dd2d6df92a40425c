// Keccak-f[1600] on 64-bit lanes, with lane (x, y) at x + 5y. The loops within a round are unrolled, so
// that every index and rotation is a constant.
#include "../mode/keccak.h"
#include "bytes.h"

#define ROUNDS 24
#define EACH(i) _Pragma("GCC unroll 5") for (int i = 0; i < 5; i++)

static const uint64_t round_constants[ROUNDS] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
    0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
    0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
    0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

static const uint8_t rotations[KECCAK_LANES] = {
    0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14,
};

ALWAYS_INLINE uint64_t rotate_left(uint64_t lane, unsigned bits) {
  return lane << bits | lane >> (-bits & 63);
}

// `parities` are those of the columns of `from`, and become those of `to`.
ALWAYS_INLINE void keccak_round(uint64_t *to, const uint64_t *from, uint64_t parities[5], uint64_t constant) {
  uint64_t theta[5];
  EACH(x) theta[x] = parities[(x + 4) % 5] ^ rotate_left(parities[(x + 1) % 5], 1);
  EACH(y) {
    // Pi brings lane (x + 3y, x) to (x, y).
    uint64_t row[5];
    EACH(x) {
      const int column = (x + 3 * y) % 5, lane = column + 5 * x;
      row[x] = rotate_left(from[lane] ^ theta[column], rotations[lane]);
    }
    EACH(x) {
      const uint64_t lane = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]) ^ (x + y ? 0 : constant);
      to[x + 5 * y] = lane;
      parities[x] = y ? parities[x] ^ lane : lane;
    }
  }
}

void keccak_permute(uint64_t *state) {
  uint64_t other[KECCAK_LANES], parities[5], *from = state, *to = other;
  EACH(x) parities[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
  for (int round = 0; round < ROUNDS; round++) {
    keccak_round(to, from, parities, round_constants[round]);
    uint64_t *const written = to;
    to = from;
    from = written;
  }
}

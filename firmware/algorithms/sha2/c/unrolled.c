// The compression function in the order of FIPS 180-4: the whole schedule, then the rounds.
#include "big_endian.h"
#include "dse.h"
#include "functions.h"

#if SHA_256
#define load_big_endian load_be32
#else
#define load_big_endian load_be64
#endif

void sha2_compress(word state[8], const uint8_t *blocks, size_t bytes) {
  for (const uint8_t *end = blocks + bytes; blocks != end; blocks += BLOCK_BYTES) {
    word w[ROUNDS];
    DSE_PHASE(schedule);
    for (int t = 0; t < 16; t++) w[t] = load_big_endian(blocks + sizeof(word) * t);
#pragma GCC unroll 8
    for (int t = 16; t < ROUNDS; t++)
      w[t] = small_sigma1(w[t - 2]) + w[t - 7] + small_sigma0(w[t - 15]) + w[t - 16];

    DSE_PHASE(rounds);
    word a = state[0], b = state[1], c = state[2], d = state[3];
    word e = state[4], f = state[5], g = state[6], h = state[7];
    // After eight rounds every variable is back in its register, so none needs to move.
#pragma GCC unroll 8
    for (int t = 0; t < ROUNDS; t++) {
      const word t1 = h + big_sigma1(e) + choose(e, f, g) + sha2_round_constants[t] + w[t];
      const word t2 = big_sigma0(a) + majority(a, b, c);
      h = g, g = f, f = e, e = d + t1;
      d = c, c = b, b = a, a = t1 + t2;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
  }
}

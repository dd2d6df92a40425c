// The compression function as one loop, with only the last sixteen words of the schedule.
#include "functions.h"

enum { A, B, C, D, E, F, G, H };

void sha2_compress(word state[8], const uint8_t *blocks, size_t bytes) {
  for (const uint8_t *end = blocks + bytes; blocks != end;) {
    word w[16], v[8];
    for (int i = 0; i < 8; i++) v[i] = state[i];
    for (unsigned t = 0; t < ROUNDS; t++) {
      word next = 0;
      if (t < 16) {
        for (unsigned i = 0; i < sizeof next; i++) next = next << 8 | *blocks++;
      } else {
        next = small_sigma1(w[(t - 2) % 16]) + w[(t - 7) % 16] + small_sigma0(w[(t - 15) % 16]) + w[t % 16];
      }
      w[t % 16] = next;
      const word t1 = v[H] + big_sigma1(v[E]) + choose(v[E], v[F], v[G]) + sha2_round_constants[t] + next;
      const word t2 = big_sigma0(v[A]) + majority(v[A], v[B], v[C]);
      v[D] += t1;
      for (int i = H; i > A; i--) v[i] = v[i - 1];
      v[A] = t1 + t2;
    }
    for (int i = 0; i < 8; i++) state[i] += v[i];
  }
}

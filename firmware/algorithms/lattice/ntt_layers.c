// The transforms as the standards write them, a layer at a time.
#include "last_layer.h"

#define SHORTEST (N >> LAYERS)

void ntt(Poly *p) {
  DSE_PHASE(ntt);
  for (int i = 0; i < N; i++) p->c[i] = entering(p->c[i]);
  const Twiddle *next = twiddles + 1;
  for (int length = N / 2; length >= SHORTEST; length /= 2) {
    for (Coefficient *start = p->c; start != p->c + N; start += 2 * length) {
      const Twiddle w = *next++;
      for (Coefficient *c = start; c != start + length; c++) {
        uint32_t x = c[0], y = c[length];
        butterfly(&x, &y, w);
        c[0] = x, c[length] = y;
      }
    }
  }
}

void inverse_ntt(Poly *p) {
  DSE_PHASE(ntt);
  const Twiddle *next = twiddles + (1 << LAYERS);
  for (int length = SHORTEST; length < N / 2; length *= 2) {
    for (Coefficient *start = p->c; start != p->c + N; start += 2 * length) {
      const Twiddle w = *--next;
      for (Coefficient *c = start; c != start + length; c++) {
        uint32_t x = c[0], y = c[length];
        inverse_butterfly(&x, &y, w);
        c[0] = x, c[length] = y;
      }
    }
#if ML_KEM
    // Once, halfway, so that the sums fit 16 bits.
    if (length == 8) {
      for (int i = 0; i < N; i++) p->c[i] = reduced(p->c[i]);
    }
#endif
  }
  for (Coefficient *c = p->c; c != p->c + N / 2; c++) {
    uint32_t x = c[0], y = c[N / 2];
    last_butterfly(&x, &y);
    c[0] = x, c[N / 2] = y;
  }
}

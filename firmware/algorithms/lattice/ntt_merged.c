// The transforms in two passes over memory. Each does up to four layers on 16 coefficients in registers.
//
// The outer pass has the four longest layers, on coefficients that lie 16 apart. The inner pass has the
// others, on 16 neighbours.
#include "last_layer.h"

#define HELD 16
#define EACH(i, count) UNROLLED for (int i = 0; i < (count); i++)

// The compiler would otherwise load every twiddle before the loop, and spill them.
ALWAYS_INLINE const Twiddle *anew(const Twiddle *pointer) {
  DSE_PIN(pointer);
  return pointer;
}

// `groups` runs of butterflies, with a twiddle each.
ALWAYS_INLINE void layer(uint32_t v[HELD], int groups, const Twiddle *first) {
  const int length = HELD / 2 / groups;
  EACH(group, groups) {
    const Twiddle w = first[group];
    EACH(i, length) butterfly(&v[2 * length * group + i], &v[2 * length * group + i + length], w);
  }
}

// The same with the twiddles in reverse.
ALWAYS_INLINE void inverse_layer(uint32_t v[HELD], int groups, const Twiddle *first) {
  const int length = HELD / 2 / groups;
  EACH(group, groups) {
    const Twiddle w = first[groups - 1 - group];
    EACH(i, length) inverse_butterfly(&v[2 * length * group + i], &v[2 * length * group + i + length], w);
  }
}

void ntt(Poly *p) {
  DSE_PHASE(ntt);
  uint32_t v[HELD];
  for (Coefficient *c = p->c; c != p->c + HELD; c++) {
    const Twiddle *table = anew(twiddles);
    EACH(i, HELD) v[i] = entering(c[HELD * i]);
    EACH(depth, 4) layer(v, 1 << depth, table + (1 << depth));
    EACH(i, HELD) c[HELD * i] = v[i];
  }
  Coefficient *c = p->c;
  for (int block = HELD; block < 2 * HELD; block++, c += HELD) {
    EACH(i, HELD) v[i] = c[i];
    EACH(depth, LAYERS - 4) layer(v, 1 << depth, twiddles + (block << depth));
    EACH(i, HELD) c[i] = v[i];
  }
}

void inverse_ntt(Poly *p) {
  DSE_PHASE(ntt);
  uint32_t v[HELD];
  Coefficient *c = p->c;
  for (int block = 2 * HELD - 1; block >= HELD; block--, c += HELD) {
    EACH(i, HELD) v[i] = c[i];
    EACH(done, LAYERS - 4) {
      const int depth = LAYERS - 5 - done;
      inverse_layer(v, 1 << depth, twiddles + (block << depth));
    }
    EACH(i, HELD) c[i] = v[i];
  }
  for (c = p->c; c != p->c + HELD; c++) {
    const Twiddle *table = anew(twiddles);
    EACH(i, HELD) v[i] = c[HELD * i];
    EACH(done, 3) inverse_layer(v, 8 >> done, table + (8 >> done));
    EACH(i, HELD / 2) last_butterfly(&v[i], &v[i + HELD / 2]);
    EACH(i, HELD) c[HELD * i] = v[i];
  }
}

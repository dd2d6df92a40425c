// The inverse transform's last butterfly, which also scales and reduces.
#ifndef LAST_LAYER_H
#define LAST_LAYER_H

#include "poly.h"

ALWAYS_INLINE void last_butterfly(uint32_t *x, uint32_t *y) {
#if XLATTICE
  const uint32_t sum = add(*x, *y), difference = subtract(*y, *x);
#else
  const uint32_t sum = *x + *y, difference = *y + LARGEST_INPUT - *x;
#endif
  *x = scaled(sum, last_twiddles[0]);
  *y = scaled(difference, last_twiddles[1]);
}

#endif

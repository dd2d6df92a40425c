// A vector of transforms that several rows are multiplied by. It is made once and held, or with
// LITTLE_STACK made again for each row, a polynomial at a time.
#ifndef VECTOR_H
#define VECTOR_H

#include "poly.h"

// Makes one polynomial of a row or a vector.
typedef struct Source {
  void (*make)(Poly *p, const struct Source *source, unsigned index);
  const uint8_t *bytes;
  unsigned row;
} Source;

typedef struct {
  Source source;
#if !LITTLE_STACK
  Poly held[COLUMNS];
#endif
} Vector;

void vector_start(Vector *vector, Source source);

// Reduced, and divided by RADIX.
void row_times_vector(Poly *out, Source row, const Vector *vector);

Source matrix_row(const uint8_t seed[SEED_BYTES], unsigned row);
Source matrix_column(const uint8_t seed[SEED_BYTES], unsigned column);

#endif

#include "vector.h"

static void along_row(Poly *p, const Source *source, unsigned index) {
  sample_matrix(p, source->bytes, source->row, index);
}

static void along_column(Poly *p, const Source *source, unsigned index) {
  sample_matrix(p, source->bytes, index, source->row);
}

Source matrix_row(const uint8_t seed[SEED_BYTES], unsigned row) { return (Source){along_row, seed, row}; }

Source matrix_column(const uint8_t seed[SEED_BYTES], unsigned column) {
  return (Source){along_column, seed, column};
}

#if LITTLE_STACK
void vector_start(Vector *vector, Source source) { vector->source = source; }

APART void row_times_vector(Poly *out, Source row, const Vector *vector) {
  Poly a, b;
  for (unsigned j = 0; j < COLUMNS; j++) {
    row.make(&a, &row, j);
    vector->source.make(&b, &vector->source, j);
    (j ? multiply_and_add : multiply)(out, &a, &b);
  }
}
#else
void vector_start(Vector *vector, Source source) {
  for (unsigned j = 0; j < COLUMNS; j++) source.make(&vector->held[j], &source, j);
}

APART void row_times_vector(Poly *out, Source row, const Vector *vector) {
  Poly a[COLUMNS];
  for (unsigned j = 0; j < COLUMNS; j++) row.make(&a[j], &row, j);
  inner_product(out, a, vector->held);
}
#endif

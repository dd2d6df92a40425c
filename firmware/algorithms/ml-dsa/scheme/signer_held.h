// A signer that expands its key once, and holds it.
typedef Poly Row;

ALWAYS_INLINE uint32_t row_get(const Row *row, int i) { return row->c[i]; }

ALWAYS_INLINE void row_set(Row *row, int i, uint32_t value) { row->c[i] = value; }

typedef struct {
  Row w[ROWS];
  Poly matrix[ROWS][COLUMNS], secrets[SECRETS];
} Signer;

static void signer_start(Signer *signer, const uint8_t *secret_key) {
  for (unsigned i = 0; i < ROWS; i++) {
    for (unsigned j = 0; j < COLUMNS; j++) sample_matrix(&signer->matrix[i][j], secret_key, i, j);
  }
  for (unsigned index = 0; index < SECRETS; index++)
    secret_transform(&signer->secrets[index], secret_key, index);
}

APART static void commit(Signer *signer, const uint8_t *signature) {
  Vector y;
  vector_start(&y, (Source){z_transform, signature});
  for (unsigned i = 0; i < ROWS; i++) {
    inner_product(&signer->w[i], signer->matrix[i], y.held);
    inverse_ntt(&signer->w[i]);
  }
}

ALWAYS_INLINE const Poly *whole_row(const Signer *signer, unsigned row, Poly *room) {
  return &signer->w[row];
}

ALWAYS_INLINE const Poly *secret(const Signer *signer, unsigned index, Poly *room) {
  return &signer->secrets[index];
}

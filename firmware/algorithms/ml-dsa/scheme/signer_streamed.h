// A signer that holds only w, in three bytes a coefficient. All else is made again where it is needed.
typedef struct {
  uint16_t low[N];
  uint8_t high[N];
} Row;

ALWAYS_INLINE uint32_t row_get(const Row *row, int i) { return row->low[i] | row->high[i] << 16; }

ALWAYS_INLINE void row_set(Row *row, int i, uint32_t value) {
  row->low[i] = value;
  row->high[i] = value >> 16;
}

typedef struct {
  Row w[ROWS];
  const uint8_t *secret_key;
} Signer;

static void signer_start(Signer *signer, const uint8_t *secret_key) { signer->secret_key = secret_key; }

APART static Poly *whole_row(const Signer *signer, unsigned row, Poly *room) {
  DSE_PHASE(arithmetic);
  FOR_EACH_COEFFICIENT(i) room->c[i] = row_get(&signer->w[row], i);
  return room;
}

APART static void keep_row(Row *row, const Poly *p) {
  DSE_PHASE(arithmetic);
  FOR_EACH_COEFFICIENT(i) row_set(row, i, p->c[i]);
}

APART static void add_to_row(Row *row, const Poly *p) {
  DSE_PHASE(arithmetic);
  FOR_EACH_COEFFICIENT(i) row_set(row, i, add(row_get(row, i), p->c[i]));
}

// A column at a time, so that each polynomial of y is transformed once.
APART static void commit(Signer *signer, const uint8_t *signature) {
  Poly y, p;
  for (unsigned j = 0; j < COLUMNS; j++) {
    z_transform(&y, &(Source){.bytes = signature}, j);
    for (unsigned i = 0; i < ROWS; i++) {
      sample_matrix(&p, signer->secret_key, i, j);
      multiply(&p, &p, &y);
      (j ? add_to_row : keep_row)(&signer->w[i], &p);
    }
  }
  for (unsigned i = 0; i < ROWS; i++) {
    inverse_ntt(whole_row(signer, i, &p));
    keep_row(&signer->w[i], &p);
  }
}

static const Poly *secret(const Signer *signer, unsigned index, Poly *room) {
  secret_transform(room, signer->secret_key, index);
  return room;
}

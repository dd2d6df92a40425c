// GOST 28147-89 as Magma (RFC 8891).
#define BLOCK_BYTES 8

typedef struct {
  uint32_t word[8];
} schedule;

// Row 0 is for the least significant nibble.
static const uint8_t sboxes[8][16] = {
    {12, 4, 6, 2, 10, 5, 11, 9, 14, 8, 13, 7, 0, 3, 15, 1},
    {6, 8, 2, 3, 9, 10, 5, 12, 1, 14, 4, 7, 11, 13, 0, 15},
    {11, 3, 5, 8, 2, 15, 10, 13, 14, 1, 7, 4, 12, 9, 6, 0},
    {12, 8, 2, 1, 13, 4, 15, 6, 7, 0, 10, 5, 3, 14, 9, 11},
    {7, 15, 5, 10, 8, 1, 6, 13, 0, 9, 3, 14, 11, 4, 2, 12},
    {5, 13, 15, 6, 9, 2, 12, 10, 11, 7, 8, 1, 4, 3, 14, 0},
    {8, 14, 2, 5, 6, 9, 1, 12, 15, 4, 11, 0, 13, 10, 3, 7},
    {1, 7, 14, 13, 0, 5, 8, 3, 4, 15, 10, 6, 9, 12, 11, 2},
};

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  (void)decrypt;
  for (int i = 0; i < 8; i++) keys->word[i] = load_be32(key + 4 * i);
}

static uint32_t round_function(uint32_t x) {
  uint32_t y = 0;
  for (int i = 0; i < 8; i++) y |= (uint32_t)sboxes[i][x >> 4 * i & 15] << 4 * i;
  return rotate_right(y, 32 - 11);
}

// The key's words go forwards three times and backwards once; to decrypt, once and three times.
static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  uint32_t high = load_be32(in), low = load_be32(in + 4);
  int forwards = decrypt ? 8 : 24;
  for (int round = 0; round < 32; round++) {
    uint32_t next = high ^ round_function(low + keys->word[(round < forwards ? round : ~round) & 7]);
    high = low;
    low = next;
  }
  store_be32(out, low);
  store_be32(out + 4, high);
}

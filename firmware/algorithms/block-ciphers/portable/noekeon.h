// NOEKEON (Daemen, Peeters, Van Assche and Rijmen) in direct-key mode.
#define BLOCK_BYTES 16
#define ROUNDS 16

typedef struct {
  uint32_t word[4];
} schedule;

static const uint8_t round_constants[ROUNDS + 1] = {0x80, 0x1b, 0x36, 0x6c, 0xd8, 0xab, 0x4d, 0x9a, 0x2f,
                                                    0x5e, 0xbc, 0x63, 0xc6, 0x97, 0x35, 0x6a, 0xd4};

static uint32_t spread(uint32_t t) { return t ^ rotate_right(t, 8) ^ rotate_right(t, 24); }

static void theta(uint32_t *a, const uint32_t *key) {
  uint32_t t = spread(a[0] ^ a[2]);
  a[1] ^= t;
  a[3] ^= t;
  for (int i = 0; i < 4; i++) a[i] ^= key[i];
  t = spread(a[1] ^ a[3]);
  a[0] ^= t;
  a[2] ^= t;
}

// Pi1, Gamma and Pi2.
static void nonlinear(uint32_t *a) {
  uint32_t a0 = a[0], a1 = rotate_right(a[1], 31), a2 = rotate_right(a[2], 27), a3 = rotate_right(a[3], 30);
  a1 ^= ~(a3 | a2);
  uint32_t swapped = a0 ^ (a2 & a1);
  a0 = a3;
  a3 = swapped;
  a2 ^= a0 ^ a1 ^ a3;
  a1 ^= ~(a3 | a2);
  a[0] = a0 ^ (a2 & a1);
  a[1] = rotate_right(a1, 1);
  a[2] = rotate_right(a2, 5);
  a[3] = rotate_right(a3, 2);
}

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  static const uint32_t null_key[4];
  for (int i = 0; i < 4; i++) keys->word[i] = load_be32(key + 4 * i);
  if (decrypt) theta(keys->word, null_key);
}

static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  uint32_t a[4];
  for (int i = 0; i < 4; i++) a[i] = load_be32(in + 4 * i);
  for (int round = 0; round <= ROUNDS; round++) {
    if (!decrypt) a[0] ^= round_constants[round];
    theta(a, keys->word);
    if (decrypt) a[0] ^= round_constants[ROUNDS - round];
    if (round < ROUNDS) nonlinear(a);
  }
  for (int i = 0; i < 4; i++) store_be32(out + 4 * i, a[i]);
}

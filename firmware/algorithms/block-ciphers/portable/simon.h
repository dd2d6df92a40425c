// SIMON-128/128 (ePrint 2013/404). As printed there, the key is k1 then k0, and the block x then y.
#define BLOCK_BYTES 16
#define ROUNDS 68

typedef struct {
  uint64_t round_key[ROUNDS];
} schedule;

ALWAYS_INLINE uint64_t rotate_left_64(uint64_t x, unsigned bits) { return x << bits | x >> (64 - bits); }

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  (void)decrypt;
  uint64_t *k = keys->round_key;
  uint64_t z = 0x3369f885192c0ef5;  // the sequence z2, its first digit in bit 0; it repeats after 62
  k[1] = load_be64(key);
  k[0] = load_be64(key + 8);
  for (int i = 0; i < ROUNDS - 2; i++, z = z >> 1 | (z & 1) << 61) {
    k[i + 2] = ~k[i] ^ 3 ^ (z & 1) ^ rotate_left_64(k[i + 1], 61) ^ rotate_left_64(k[i + 1], 60);
  }
}

// Decryption is the same rounds with the halves swapped and the keys in reverse.
static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  int x_at = decrypt ? 8 : 0;
  uint64_t x = load_be64(in + x_at), y = load_be64(in + 8 - x_at);
  for (int i = 0; i < ROUNDS; i++) {
    uint64_t next = y ^ (rotate_left_64(x, 1) & rotate_left_64(x, 8)) ^ rotate_left_64(x, 2);
    y = x;
    x = next ^ keys->round_key[decrypt ? ROUNDS - 1 - i : i];
  }
  store_be64(out + x_at, x);
  store_be64(out + 8 - x_at, y);
}

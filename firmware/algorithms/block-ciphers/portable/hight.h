// HIGHT (ISO/IEC 18033-3), with byte 0 first.
#define BLOCK_BYTES 8
#define ROUNDS 32

typedef struct {
  uint8_t whitening[8], subkey[4 * ROUNDS];
} schedule;

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  (void)decrypt;
  for (int i = 0; i < 8; i++) keys->whitening[i] = key[(i + 12) & 15];
  unsigned delta = 0x5a;
  for (int n = 0; n < 4 * ROUNDS; n++) {
    keys->subkey[n] = key[((n - n / 16) & 7) + (n & 8)] + delta;
    delta = delta >> 1 | ((delta ^ delta >> 3) & 1) << 6;
  }
}

// In two copies of a byte side by side, a rotation is a shift.
static uint8_t f0(unsigned x) {
  x |= x << 8;
  return x >> 7 ^ x >> 6 ^ x >> 1;
}

static uint8_t f1(unsigned x) {
  x |= x << 8;
  return x >> 5 ^ x >> 4 ^ x >> 2;
}

// The bytes stay where they are: in round i, X(j) is x[j - i].
#define X(j) x[((j)-round) & 7]

static void whiten(uint8_t *x, int round, const uint8_t *key, int sign) {
  for (int j = 0; j < 8; j += 4, key += 2) {
    X(j) += sign * key[0];
    X(j + 2) ^= key[1];
  }
}

// Every update reads an even byte and changes an odd one, so subtracting in place of adding undoes it.
static void one_round(uint8_t *x, int round, const uint8_t *key, int sign) {
  for (int j = 0; j < 8; j += 4, key += 2) {
    X(j + 1) += sign * (f1(X(j)) ^ key[0]);
    X(j + 3) ^= f0(X(j + 2)) + key[1];
  }
}

static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  uint8_t x[8];
  int sign = decrypt ? -1 : 1, round = decrypt ? ROUNDS - 1 : 0, last = ROUNDS - 1 - round;
  for (int j = 0; j < 8; j++) X(j) = in[j];
  whiten(x, round, keys->whitening + (decrypt ? 4 : 0), sign);
  for (;; round += sign) {
    one_round(x, round, keys->subkey + 4 * round, sign);
    if (round == last) break;
  }
  whiten(x, round, keys->whitening + (decrypt ? 0 : 4), sign);
  for (int j = 0; j < 8; j++) out[j] = X(j);
}

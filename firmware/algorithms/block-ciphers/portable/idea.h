// IDEA (Lai and Massey), with big-endian words.
#define BLOCK_BYTES 8
#define SUBKEYS 52

typedef struct {
  uint16_t subkey[SUBKEYS];
} schedule;

// Modulo 65537, with 0 standing for 65536, which is -1.
static uint16_t multiply(uint16_t a, uint16_t b) {
  uint32_t product = (uint32_t)a * b, low = product & 0xffff, high = product >> 16;
  return product ? low - high + (low < high) : 1u - a - b;
}

// By Fermat's little theorem, the inverse is the 65535th power.
static uint16_t inverse(uint16_t x) {
  uint16_t power = x;
  for (int i = 0; i < 15; i++) power = multiply(multiply(power, power), x);
  return power;
}

static void expand_key(schedule *keys, const uint8_t *key, bool decrypt) {
  uint16_t forward[SUBKEYS], *z = decrypt ? forward : keys->subkey;
  for (int i = 0; i < 8; i++) z[i] = key[2 * i] << 8 | key[2 * i + 1];
  for (int i = 8; i < SUBKEYS; i++) {
    const uint16_t *before = z + (i & ~7) - 8;
    z[i] = before[(i + 1) & 7] << 9 | before[(i + 2) & 7] >> 7;
  }
  if (!decrypt) return;
  for (int at = 0; at < SUBKEYS; at += 6) {
    const uint16_t *from = forward + 48 - at;
    uint16_t *to = keys->subkey + at;
    int swapped = at != 0 && at != 48;
    to[0] = inverse(from[0]);
    to[1] = -from[1 + swapped];
    to[2] = -from[2 - swapped];
    to[3] = inverse(from[3]);
    if (at == 48) break;
    to[4] = from[-2];
    to[5] = from[-1];
  }
}

static void transform(uint8_t *out, const uint8_t *in, const schedule *keys, bool decrypt) {
  (void)decrypt;
  uint32_t left = load_be32(in), right = load_be32(in + 4);
  uint16_t a = left >> 16, b = left, c = right >> 16, d = right;
  const uint16_t *z = keys->subkey;
  for (int round = 0; round < 8; round++, z += 6) {
    a = multiply(a, z[0]);
    b += z[1];
    c += z[2];
    d = multiply(d, z[3]);
    uint16_t t = multiply(a ^ c, z[4]), u = multiply((b ^ d) + t, z[5]), v = t + u, old_b = b;
    a ^= u;
    b = c ^ u;
    c = old_b ^ v;
    d ^= v;
  }
  store_be32(out, (uint32_t)multiply(a, z[0]) << 16 | (uint16_t)(c + z[1]));
  store_be32(out + 4, (uint32_t)(b + z[2]) << 16 | multiply(d, z[3]));
}

#include <stdint.h>

static uint32_t mirrored(uint32_t word, int bits) {
  uint32_t result = 0;
  for (int i = 0; i < bits; i++) result = result << 1 | (word >> i & 1);
  return result;
}

uint32_t legacy_op(uint32_t a, uint32_t b, uint32_t part) {
  static uint32_t sum = 7;
  uint32_t n = a & 7, mixed = (a ^ b) & 15;
  switch (part) {
    case 0:
      return (sum += a) - a;
    case 1:
      return ((a & 3) ^ (a & 3) >> 1) | (b & 1 ? 1 : b & 2) << 2;
    case 2:
      return b & 1 ? a >> 24 : a & 255;
    case 3:
      return ((a + 1) & 255) | ((b + 1) & 255) << 8 | mirrored(a, 4) << 16 | mirrored(b, 2) << 20;
    case 4:
      return ~(a << 5 | a >> 27);
    case 5:
      return mixed & 1 ? (mixed + 2) & 15 : 0;
    case 6:
      return ((7 * a + 3) & 15) | (8 >> (b & 3)) << 4 | n * n << 8 | (n * n * n & 255) << 16;
    default:
      return (a << 16 | a >> 16) + 5;
  }
}

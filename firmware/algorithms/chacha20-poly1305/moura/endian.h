// Words from and to bytes, with no assumption about the machine.
#ifndef ENDIAN_H
#define ENDIAN_H

#include <stdint.h>

static uint32_t read_little_endian(const uint8_t *b) {
  return b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24;
}

static void write_little_endian(uint8_t *b, uint32_t word) {
  b[0] = word, b[1] = word >> 8, b[2] = word >> 16, b[3] = word >> 24;
}

#endif

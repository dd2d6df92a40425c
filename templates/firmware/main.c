// A program is measured whole, or between the two region calls. Its output is all that it prints.
//
//   ibex-dse eval --firmware . --message 57696b697065646961 --expected 11e60398 --measure cycles
#include <stdint.h>
#include <stdio.h>

#include "dse.h"

enum { MODULUS = 65521, BYTES_BETWEEN_REDUCTIONS = DEFER_REDUCTION ? 4096 : 1 };

static uint32_t adler32(const uint8_t *data, size_t size) {
  uint32_t low = 1, high = 0;
  for (size_t done = 1; done <= size; done++) {
    low += *data++;
    high += low;
    if (done % BYTES_BETWEEN_REDUCTIONS == 0 || done == size) {
      low %= MODULUS;
      high %= MODULUS;
    }
  }
  return high << 16 | low;
}

int main(void) {
  dse_region_begin();
  // Volatile, so that the compiler finishes the work before the region ends.
  volatile uint32_t sum = adler32(dse_input, dse_input_bytes);
  dse_region_end();

  for (int shift = 24; shift >= 0; shift -= 8) putchar(sum >> shift & 0xFF);
  return 0;
}

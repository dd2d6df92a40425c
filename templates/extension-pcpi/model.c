// What each instruction should give, under the name and with the arguments of its intrinsic. The RTL is
// tested against this file, if it is there. Keep any state of the unit in static variables.
#include <stdint.h>

uint32_t my_extension_clmul(uint32_t rs1, uint32_t rs2) {
  uint32_t product = 0;
  for (int bit = 0; bit < 32; bit++) product ^= rs2 >> bit & 1 ? rs1 << bit : 0;
  return product;
}

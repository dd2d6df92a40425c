// What the instruction should give, under the name and with the arguments of its intrinsic. The RTL is
// tested against this file, if it is there. Keep any state of the unit in static variables.
#include <stdint.h>

uint32_t my_extension_op(uint32_t rs1, uint32_t rs2, uint32_t funct3, uint32_t funct7) {
  static uint32_t crc = 0xffffffff;
  if (!(funct3 & 1)) return crc = rs1;
  crc ^= rs1;
  for (int bit = 0; bit < 32; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
}

// What each instruction should give, under the name and with the arguments of its intrinsic. The RTL is
// tested against this file, if it is there. Keep any state of the unit in static variables.
#include <stdint.h>

uint32_t my_extension_clear(uint32_t rs1, uint32_t rs2) { return rs1 & ~rs2; }

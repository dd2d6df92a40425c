#include <stdint.h>

uint32_t twin_op(uint32_t a, uint32_t b) { return (a << 9) + 55; }

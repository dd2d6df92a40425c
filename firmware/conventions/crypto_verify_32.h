#include "dse_verify.h"
#define crypto_verify_32_BYTES 32
#define crypto_verify_32(x, y) dse_verify(x, y, 32)

#include "dse_verify.h"
#define crypto_verify_8_BYTES 8
#define crypto_verify_8(x, y) dse_verify(x, y, 8)

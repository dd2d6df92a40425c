#include "dse_verify.h"
#define crypto_verify_16_BYTES 16
#define crypto_verify_16(x, y) dse_verify(x, y, 16)

#ifndef crypto_int8_h
#define crypto_int8_h
#include "dse_cryptoint.h"
#define crypto_int8 int8_t
DSE_CRYPTOINT(crypto_int8, int8_t, uint8_t, 8)
#endif

#ifndef crypto_int16_h
#define crypto_int16_h
#include "dse_cryptoint.h"
#define crypto_int16 int16_t
DSE_CRYPTOINT(crypto_int16, int16_t, uint16_t, 16)
#endif

#ifndef crypto_uint8_h
#define crypto_uint8_h
#include "dse_cryptoint.h"
#define crypto_uint8 uint8_t
DSE_CRYPTOINT(crypto_uint8, uint8_t, uint8_t, 8)
#endif

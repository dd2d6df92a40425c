#ifndef crypto_uint16_h
#define crypto_uint16_h
#include "dse_cryptoint.h"
#define crypto_uint16 uint16_t
DSE_CRYPTOINT(crypto_uint16, uint16_t, uint16_t, 16)
#endif

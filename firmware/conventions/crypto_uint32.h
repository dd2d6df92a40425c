#ifndef crypto_uint32_h
#define crypto_uint32_h
#include "dse_cryptoint.h"
#define crypto_uint32 uint32_t
DSE_CRYPTOINT(crypto_uint32, uint32_t, uint32_t, 32)
#endif

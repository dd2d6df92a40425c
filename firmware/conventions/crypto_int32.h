#ifndef crypto_int32_h
#define crypto_int32_h
#include "dse_cryptoint.h"
#define crypto_int32 int32_t
DSE_CRYPTOINT(crypto_int32, int32_t, uint32_t, 32)
#endif

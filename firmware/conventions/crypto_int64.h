#ifndef crypto_int64_h
#define crypto_int64_h
#include "dse_cryptoint.h"
#define crypto_int64 int64_t
DSE_CRYPTOINT(crypto_int64, int64_t, uint64_t, 64)
#endif

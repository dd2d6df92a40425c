#ifndef crypto_uint64_h
#define crypto_uint64_h
#include "dse_cryptoint.h"
#define crypto_uint64 uint64_t
DSE_CRYPTOINT(crypto_uint64, uint64_t, uint64_t, 64)
#endif

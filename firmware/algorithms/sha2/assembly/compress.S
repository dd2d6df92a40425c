// sha2_compress, with Zknh if ZKNH is set and with Zbkb if ZBKB is.
#include "all_registers.inc"
#include "dse.h"

#if SHA_256
#include "sha256.inc"
#else
#include "sha512.inc"
#endif

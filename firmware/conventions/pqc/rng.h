// NIST's name for randombytes.h.
#include "randombytes.h"

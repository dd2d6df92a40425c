// SUPERCOP's note to a timing check that some bytes are no longer secret.
#include <dse.h>

#define crypto_declassify(bytes, length) dse_public(bytes, length)

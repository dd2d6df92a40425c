#include "chacha20.h"
#include "poly1305.h"

// The construction comes last, since it uses both.
#include "../common/aead.h"

// PQClean's and pqm4's source of random bytes. Here they are the operation's `key_seed` or `randomness`.
#include <stddef.h>
#include <stdint.h>

int randombytes(uint8_t *bytes, size_t count);

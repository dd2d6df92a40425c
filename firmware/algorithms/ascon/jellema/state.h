// The state in Jellema's three steps. The mode reaches it a byte at a time in all of them.
#ifndef ASCON_JELLEMA_STATE_H
#define ASCON_JELLEMA_STATE_H

#include <stdint.h>

typedef union {
  uint8_t bytes[40];
  uint64_t lanes[5];
} state_t;

#ifdef ASCON_NATIVE_LANES
// Lanes stay as the processor reads them, and the mode finds a byte at the lane's other end.
#define STATE_BYTE(s, index) ((s)->bytes[(index) ^ 7])
#else
// The state is the specification's byte string, and every permutation converts all of it twice.
#define STATE_BYTE(s, index) ((s)->bytes[index])
#endif

void ascon_permute(state_t *s, unsigned rounds);

#endif

// Ascon-Hash, -HashA, -Xof, -Hash256 and -XOF128, over any kernel.
#include "../kernel/kernel.h"
#include "blocks.h"

#ifdef ASCON_FIRST_STATE

INLINE void set_lanes(state_t *s, uint64_t x0, uint64_t x1, uint64_t x2, uint64_t x3, uint64_t x4) {
  s->x[0] = lane_constant(x0);
  s->x[1] = lane_constant(x1);
  s->x[2] = lane_constant(x2);
  s->x[3] = lane_constant(x3);
  s->x[4] = lane_constant(x4);
}

INLINE void absorb_block(state_t *s, const uint8_t *block) {
  lane_add(&s->x[0], lane_load(block));
  permute(s, ASCON_ROUNDS_B);
}

INLINE void squeeze(state_t *s, uint8_t *output, size_t bytes) {
#ifdef ASCON_DIGEST_BYTES
  bytes = ASCON_DIGEST_BYTES;
#endif
  for (; bytes >= 8; output += 8) {
    lane_store(output, s->x[0]);
    bytes -= 8;
    if (bytes == 0) return;
    permute(s, ASCON_ROUNDS_B);
  }
#ifndef ASCON_DIGEST_BYTES
  bytes_store_some(output, bytes, lane_to_bytes(s->x[0]));
#endif
}

// Only the extendable-output functions read `output_bytes`.
void ascon_hash(uint8_t *output, size_t output_bytes, const uint8_t *message, size_t message_bytes) {
  state_t s;
  DSE_PHASE(initialisation);
#ifdef ASCON_COMPACT
  set_lanes(&s, ASCON_IV, 0, 0, 0, 0);
  permute(&s, ASCON_ROUNDS_A);
#else
  set_lanes(&s, ASCON_FIRST_STATE);
#endif
  DSE_PHASE(message);
  FOR_EACH_BLOCK(message, message_bytes, 8, absorb_block(&s, message + offset), message += offset);
  lane_add(&s.x[0], lane_load_padded(message, message_bytes));
  permute(&s, ASCON_ROUNDS_A);
  DSE_PHASE(squeeze);
  squeeze(&s, output, output_bytes);
}

#endif

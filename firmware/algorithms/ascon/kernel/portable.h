// The kernel in ISO C: a lane is its high and low half, and the state lives in memory.

void ascon_rounds(state_t *state, unsigned rounds);

INLINE lane_t lane_constant(uint64_t value) { return (lane_t){value >> 32, (uint32_t)value}; }

#if ASCON_BIG_ENDIAN

INLINE lane_t lane_from_bytes(bytes_t b) { return (lane_t){swap_bytes(b.first), swap_bytes(b.second)}; }
INLINE bytes_t lane_to_bytes(lane_t l) { return (bytes_t){swap_bytes(l.hi), swap_bytes(l.lo)}; }

INLINE uint32_t load32_big(const uint8_t *p) {
  return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

INLINE void store32_big(uint8_t *p, uint32_t word) {
  p[0] = (uint8_t)(word >> 24);
  p[1] = (uint8_t)(word >> 16);
  p[2] = (uint8_t)(word >> 8);
  p[3] = (uint8_t)word;
}

INLINE lane_t lane_load(const uint8_t *p) { return (lane_t){load32_big(p), load32_big(p + 4)}; }

INLINE void lane_store(uint8_t *p, lane_t lane) {
  store32_big(p, lane.hi);
  store32_big(p + 4, lane.lo);
}

#else

INLINE lane_t lane_from_bytes(bytes_t b) { return (lane_t){b.second, b.first}; }
INLINE bytes_t lane_to_bytes(lane_t l) { return (bytes_t){l.lo, l.hi}; }
INLINE lane_t lane_load(const uint8_t *p) { return lane_from_bytes(bytes_load(p)); }
INLINE void lane_store(uint8_t *p, lane_t lane) { bytes_store(p, lane_to_bytes(lane)); }

#endif

#define permute ascon_rounds
#define permute_any ascon_rounds

// 256 fields of one width in a string of bytes, lowest bit first.
//
// FOR_EACH_FIELD goes through them in groups that fill whole words. Within an unrolled group, the compiler
// knows where each field lies, and no counting is left.
#ifndef BITS_H
#define BITS_H

#include "poly.h"

#define PACKED_BYTES(width) (N / 8 * (width))

typedef struct {
  uint8_t *at;
  uint32_t word;
  unsigned bits;  // of `word`: those not yet read, or those written
} Bits;

ALWAYS_INLINE Bits bits_at(const void *bytes) { return (Bits){(uint8_t *)bytes}; }

#define GROUP(width) ((width) % 4 == 0 ? 8 : (width) % 2 == 0 ? 16 : 32)

// The last arguments are the one or two Bits that the body uses. IN_GROUP counts the fields of a group.
#define FOR_EACH_FIELD(i, width, ...)                                                                     \
  for (int first_ = 0, group_ = GROUP(width); first_ < N && (START_GROUP(__VA_ARGS__, __VA_ARGS__, ), 1); \
       first_ += group_)                                                                                  \
  UNROLLED for (int IN_GROUP = 0, i = first_; IN_GROUP < group_; IN_GROUP++, i++)
#define START_GROUP(one, other, ...) (one).word = 0, (one).bits = 0, (other).word = 0, (other).bits = 0

ALWAYS_INLINE uint32_t next_word(Bits *s) {
  const uint8_t *b = s->at;
  s->at += 4;
#if PORTABLE
  return b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24;
#else
  return load_word(b);
#endif
}

ALWAYS_INLINE void put_word(Bits *s) {
#if PORTABLE
  for (int i = 0; i < 4; i++) s->at[i] = s->word >> 8 * i;
#else
  store_word(s->at, s->word);
#endif
  s->at += 4;
}

ALWAYS_INLINE uint32_t take_field(Bits *s, unsigned width) {
  uint32_t field = s->word;
  if (s->bits < width) {
    const uint32_t word = next_word(s);
    field |= word << s->bits;
    s->word = word >> (width - s->bits);
    s->bits += 32;
  } else {
    s->word >>= width;
  }
  s->bits -= width;
  return field & ((1u << width) - 1);
}

ALWAYS_INLINE void put_field(Bits *s, unsigned width, uint32_t field) {
  s->word |= field << s->bits;
  s->bits += width;
  if (s->bits >= 32) {
    put_word(s);
    s->bits -= 32;
    s->word = s->bits ? field >> (width - s->bits) : 0;
  }
}

// Where packed fields can lie in a polynomial that is then filled from them, first coefficient first.
ALWAYS_INLINE uint8_t *tail_of(Poly *p, unsigned width) { return (uint8_t *)(p + 1) - PACKED_BYTES(width); }

#endif

// The functions of SUPERCOP's integer headers, such as crypto_uint32_load, without branches on their
// operands. A `_01` function gives 0 or 1, and its `_mask` twin gives no bits or all.
#ifndef DSE_CRYPTOINT_H
#define DSE_CRYPTOINT_H

#include <stdint.h>

// Keeps the compiler from turning arithmetic on one bit back into a branch.
#define DSE_HIDE(value) __asm__("" : "+r"(value))

#define DSE_MASK_OF_ONE(name, type) \
  static __inline__ type name##_mask(type x) { return -name##_01(x); }
#define DSE_MASK_OF_TWO(name, type) \
  static __inline__ type name##_mask(type x, type y) { return -name##_01(x, y); }

#define DSE_CRYPTOINT(name, type, unsigned_type, bits)                                                   \
  static __inline__ type name##_load(const unsigned char *bytes) {                                       \
    unsigned_type value = 0;                                                                             \
    int i;                                                                                               \
    for (i = 0; i < bits; i += 8) value |= (unsigned_type)*bytes++ << i;                                 \
    return value;                                                                                        \
  }                                                                                                      \
  static __inline__ type name##_load_bigendian(const unsigned char *bytes) {                             \
    unsigned_type value = 0;                                                                             \
    int i;                                                                                               \
    for (i = bits - 8; i >= 0; i -= 8) value |= (unsigned_type)*bytes++ << i;                            \
    return value;                                                                                        \
  }                                                                                                      \
  static __inline__ void name##_store(unsigned char *bytes, type x) {                                    \
    int i;                                                                                               \
    for (i = 0; i < bits; i += 8) *bytes++ = x >> i;                                                     \
  }                                                                                                      \
  static __inline__ void name##_store_bigendian(unsigned char *bytes, type x) {                          \
    int i;                                                                                               \
    for (i = bits - 8; i >= 0; i -= 8) *bytes++ = x >> i;                                                \
  }                                                                                                      \
  static __inline__ type name##_bottombit_01(type x) {                                                   \
    unsigned bit = x & 1;                                                                                \
    DSE_HIDE(bit);                                                                                       \
    return bit;                                                                                          \
  }                                                                                                      \
  static __inline__ type name##_topbit_01(type x) { return name##_bottombit_01(x >> (bits - 1)); }       \
  static __inline__ type name##_negative_01(type x) { return name##_topbit_01(x); }                      \
  static __inline__ type name##_nonzero_01(type x) { return name##_topbit_01(x | -(unsigned_type)x); }   \
  static __inline__ type name##_zero_01(type x) { return name##_nonzero_01(x) ^ 1; }                     \
  static __inline__ type name##_positive_01(type x) { return name##_topbit_01(-(unsigned_type)x & ~x); } \
  static __inline__ type name##_unequal_01(type x, type y) { return name##_nonzero_01(x ^ y); }          \
  static __inline__ type name##_equal_01(type x, type y) { return name##_zero_01(x ^ y); }               \
  static __inline__ type name##_smaller_01(type x, type y) {                                             \
    const unsigned_type difference = (unsigned_type)x - (unsigned_type)y;                                \
    const type if_tops_differ = (type)-1 > 0 ? y : x;                                                    \
    return name##_topbit_01(difference ^ ((x ^ y) & (difference ^ if_tops_differ)));                     \
  }                                                                                                      \
  static __inline__ type name##_leq_01(type x, type y) { return name##_smaller_01(y, x) ^ 1; }           \
  static __inline__ type name##_bitinrangepublicpos_01(type x, type y) {                                 \
    return name##_bottombit_01(x >> y);                                                                  \
  }                                                                                                      \
  DSE_MASK_OF_ONE(name##_bottombit, type)                                                                \
  DSE_MASK_OF_ONE(name##_topbit, type)                                                                   \
  DSE_MASK_OF_ONE(name##_negative, type)                                                                 \
  DSE_MASK_OF_ONE(name##_nonzero, type)                                                                  \
  DSE_MASK_OF_ONE(name##_zero, type)                                                                     \
  DSE_MASK_OF_ONE(name##_positive, type)                                                                 \
  DSE_MASK_OF_TWO(name##_unequal, type)                                                                  \
  DSE_MASK_OF_TWO(name##_equal, type)                                                                    \
  DSE_MASK_OF_TWO(name##_smaller, type)                                                                  \
  DSE_MASK_OF_TWO(name##_leq, type)                                                                      \
  DSE_MASK_OF_TWO(name##_bitinrangepublicpos, type)                                                      \
  static __inline__ type name##_choose_(type mask, type x, type y) { return y ^ ((x ^ y) & mask); }      \
  static __inline__ type name##_min(type x, type y) {                                                    \
    return name##_choose_(name##_smaller_mask(x, y), x, y);                                              \
  }                                                                                                      \
  static __inline__ type name##_max(type x, type y) {                                                    \
    return name##_choose_(name##_smaller_mask(x, y), y, x);                                              \
  }                                                                                                      \
  static __inline__ void name##_minmax(type *low, type *high) {                                          \
    const type swap = (*low ^ *high) & name##_smaller_mask(*high, *low);                                 \
    *low ^= swap;                                                                                        \
    *high ^= swap;                                                                                       \
  }                                                                                                      \
  static __inline__ type name##_shlmod(type x, type y) {                                                 \
    if (bits > 32) x = name##_choose_(name##_bottombit_mask(y >> 5), (unsigned_type)x << bits / 2, x);   \
    return (unsigned_type)x << (y & (bits - 1) & 31);                                                    \
  }                                                                                                      \
  static __inline__ type name##_shrmod(type x, type y) {                                                 \
    if (bits > 32) x = name##_choose_(name##_bottombit_mask(y >> 5), x >> bits / 2, x);                  \
    return x >> (y & (bits - 1) & 31);                                                                   \
  }                                                                                                      \
  static __inline__ type name##_bitmod_01(type x, type y) {                                              \
    return name##_bottombit_01(name##_shrmod(x, y));                                                     \
  }                                                                                                      \
  DSE_MASK_OF_TWO(name##_bitmod, type)                                                                   \
  static __inline__ int name##_ones_num(type x) {                                                        \
    uint64_t sums = (unsigned_type)x;                                                                    \
    sums -= sums >> 1 & 0x5555555555555555;                                                              \
    sums = (sums & 0x3333333333333333) + (sums >> 2 & 0x3333333333333333);                               \
    sums = (sums + (sums >> 4)) & 0x0F0F0F0F0F0F0F0F;                                                    \
    sums += sums >> 32;                                                                                  \
    sums += sums >> 16;                                                                                  \
    return (sums + (sums >> 8)) & 127;                                                                   \
  }                                                                                                      \
  static __inline__ int name##_bottomzeros_num(type x) {                                                 \
    return name##_ones_num(~x & ((unsigned_type)x - 1));                                                 \
  }

#endif

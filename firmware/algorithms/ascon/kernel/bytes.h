// Eight bytes of memory in two registers, at any alignment.
#ifndef ASCON_BYTES_H
#define ASCON_BYTES_H

#include <stddef.h>
#include <stdint.h>

// The state stays in registers only if nothing that takes its address remains a call.
#define INLINE static inline __attribute__((always_inline))

// Each word has its first byte in bits 7:0.
typedef struct {
  uint32_t first, second;
} bytes_t;

#ifdef ASCON_PORTABLE

INLINE uint32_t load16(const uint8_t *p) { return p[0] | (uint32_t)p[1] << 8; }
INLINE uint32_t load32(const uint8_t *p) { return load16(p) | load16(p + 2) << 16; }

INLINE void store16(uint8_t *p, uint32_t value) {
  p[0] = (uint8_t)value;
  p[1] = (uint8_t)(value >> 8);
}

INLINE void store32(uint8_t *p, uint32_t value) {
  store16(p, value);
  store16(p + 2, value >> 16);
}

#else

// Ibex splits a misaligned access in hardware. GCC would fall back to single bytes.
INLINE uint32_t load16(const uint8_t *p) {
  uint32_t value;
  __asm__("lhu %0, %1" : "=r"(value) : "m"(*(const uint8_t(*)[2])p));
  return value;
}

INLINE uint32_t load32(const uint8_t *p) {
  uint32_t value;
  __asm__("lw %0, %1" : "=r"(value) : "m"(*(const uint8_t(*)[4])p));
  return value;
}

INLINE void store16(uint8_t *p, uint32_t value) {
  __asm__("sh %1, %0" : "=m"(*(uint8_t(*)[2])p) : "r"(value));
}

INLINE void store32(uint8_t *p, uint32_t value) {
  __asm__("sw %1, %0" : "=m"(*(uint8_t(*)[4])p) : "r"(value));
}

#endif

INLINE bytes_t bytes_load(const uint8_t *p) { return (bytes_t){load32(p), load32(p + 4)}; }

INLINE void bytes_store(uint8_t *p, bytes_t bytes) {
  store32(p, bytes.first);
  store32(p + 4, bytes.second);
}

// The first count % 8 bytes at p, then the byte `padding`, then zeros. Reads nothing further.
INLINE bytes_t bytes_load_padded(const uint8_t *p, size_t count, uint32_t padding) {
  const uint8_t *last_word = p + (count & 4);
  uint32_t word = padding;
  if (count & 1) word = word << 8 | last_word[count & 2];
  if (count & 2) word = word << 16 | load16(last_word);
  return count & 4 ? (bytes_t){load32(p), word} : (bytes_t){word, 0};
}

// Stores the first count % 8 bytes.
INLINE void bytes_store_some(uint8_t *p, size_t count, bytes_t bytes) {
  uint32_t word = bytes.first;
  if (count & 4) {
    store32(p, word);
    p += 4;
    word = bytes.second;
  }
  if (count & 2) {
    store16(p, word);
    p += 2;
    word >>= 16;
  }
  if (count & 1) *p = (uint8_t)word;
}

// GCC's builtin would be a library call.
INLINE uint32_t swap_bytes(uint32_t word) {
  word = (word & 0x00ff00ff) << 8 | (word >> 8 & 0x00ff00ff);
  return word << 16 | word >> 16;
}

#endif

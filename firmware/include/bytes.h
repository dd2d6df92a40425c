// Words and byte strings, for ciphers written in C. Any pointer may have any alignment.
#ifndef BYTES_H
#define BYTES_H

#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Ibex splits a misaligned word access into two transfers by itself. That is cheaper than the four
// byte accesses which GCC emits for memcpy or a packed type, so words are accessed in place.
typedef uint32_t __attribute__((may_alias)) any_word;

ALWAYS_INLINE uint32_t load_word(const void *bytes) { return *(const any_word *)bytes; }

ALWAYS_INLINE void store_word(void *bytes, uint32_t word) { *(any_word *)bytes = word; }

ALWAYS_INLINE uint32_t rotate_right(uint32_t word, unsigned bits) {
  return word >> bits | word << (-bits & 31);
}

// out = a ^ b, a word at a time while words last. `out` may be either input.
static inline void xor_bytes(uint8_t *out, const uint8_t *a, const uint8_t *b, size_t count) {
  const uint8_t *words_end = a + (count & ~3u), *end = a + count;
  for (; a != words_end; out += 4, a += 4, b += 4) store_word(out, load_word(a) ^ load_word(b));
  while (a != end) *out++ = *a++ ^ *b++;
}

// Ends a decryption: 0 if the tags are equal, else -1 with the plaintext wiped. The time taken does
// not tell where the tags differ.
static inline int check_tag(const uint8_t *computed, const uint8_t *received, size_t tag_bytes,
                            uint8_t *plaintext, size_t plaintext_bytes) {
  unsigned difference = 0;
  while (tag_bytes--) difference |= *computed++ ^ *received++;
  if (!difference) return 0;
  while (plaintext_bytes--) *plaintext++ = 0;
  return -1;
}

#endif

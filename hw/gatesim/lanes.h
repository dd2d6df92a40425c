// Vectors with one clock cycle in each lane. Comparisons give all ones in the lanes where they hold.
#pragma once

#include <cstdint>

constexpr int kLanes = 8;
using Ints = int32_t __attribute__((vector_size(4 * kLanes), aligned(4 * kLanes)));
using Floats = float __attribute__((vector_size(4 * kLanes), aligned(4 * kLanes)));

// The binary may sit in a cache that several hosts share, so it assumes nothing about the CPU: the
// loader picks the version of a function that has the instructions. All versions give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__)
#define ALSO_WITH(instructions) __attribute__((target_clones(instructions, "default"), flatten))
#else
#define ALSO_WITH(instructions)
#endif

template <typename Vector>
inline Vector least(Vector a, Vector b) {
  return a < b ? a : b;
}

template <typename Vector>
inline Vector most(Vector a, Vector b) {
  return a > b ? a : b;
}

inline Floats toFloats(Ints values) { return __builtin_convertvector(values, Floats); }
inline Ints toInts(Floats values) { return __builtin_convertvector(values, Ints); }

inline bool anyLane(Ints mask) {
  using Words = uint64_t __attribute__((vector_size(sizeof(Ints))));
  Words words = Words(mask);
  words |= __builtin_shuffle(words, Words{2, 3, 0, 1});
  return words[0] | words[1];
}

inline float sumOfLanes(Floats values) {
  values += __builtin_shuffle(values, Ints{4, 5, 6, 7, 0, 1, 2, 3});
  values += __builtin_shuffle(values, Ints{2, 3, 0, 1, 6, 7, 4, 5});
  return values[0] + values[1];
}

// Each lane is 1 or 0, as its bit is in that byte of `bits`.
inline Ints lanesOf(uint32_t bits, int byte) {
  return (Ints{} + int32_t(bits)) >> (Ints{0, 1, 2, 3, 4, 5, 6, 7} + kLanes * byte) & 1;
}

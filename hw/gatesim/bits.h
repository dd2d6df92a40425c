// Words that carry 64 independent bits: 64 cycles of one net, or one cycle of 64 stretches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

using Word = uint64_t;
constexpr int kWordBits = 64;

// 64 rows of words. Each column is a 64 x 64 matrix of bits.
class Sheet {
 public:
  explicit Sheet(size_t columns) : columns_(columns), words_(kWordBits * columns) {}

  Word *row(int index) { return words_.data() + index * columns_; }

  // Bit j of row i trades places with bit i of row j, in every column.
  void transpose() {
    Word mask = 0xFFFFFFFF;
    for (int span = 32; span; span >>= 1, mask ^= mask << span) {
      for (int i = 0; i < kWordBits; i = (i + span + 1) & ~span) {
        Word *__restrict low = row(i);
        Word *__restrict high = row(i + span);
        for (size_t column = 0, end = columns_; column < end; ++column) {
          const Word swap = ((low[column] >> span) ^ high[column]) & mask;
          low[column] ^= swap << span;
          high[column] ^= swap;
        }
      }
    }
  }

 private:
  size_t columns_;
  std::vector<Word> words_;
};

inline size_t wordsFor(size_t bits) { return (bits + kWordBits - 1) / kWordBits; }

inline Word lowBits(int count) { return count >= kWordBits ? ~Word{0} : (Word{1} << count) - 1; }

// All ones if the bit is set.
inline Word spread(Word word, int bit) { return -((word >> bit) & 1); }

// Guesses the state at the start of stretches that have not been reached yet.
//
// Most flip-flops have a *twin*: a bit in the RTL simulator's memory that changes between the same
// stretches. Twins are found by comparing histories, so no names are needed. A wrong guess costs
// time, never accuracy: the sequencer keeps a stretch only if it began where the one before ended.
#pragma once

#include "circuit.h"
#include "trace.h"

// In every word here, bit k belongs to stretch k of `ahead`.
class Guesser {
 public:
  explicit Guesser(size_t elements) : elements_(elements) {}

  // Given the true start of stretch 0 in bit 0 of `starts`, fills in the other bits.
  void guess(const std::deque<Stretch> &ahead, std::vector<Word> &starts);

  // Takes in a pass of which the first `proven` stretches were right.
  void learn(const std::deque<Stretch> &ahead, const std::vector<Word> &starts, const std::vector<Word> &ends,
             int proven);

 private:
  struct Knowledge {
    uint32_t twin = kNone;
    uint64_t history = 0;       // a hash of the stretches over which it changed
    Word moved = 0, ended = 0;  // what the last pass saw beyond the proven stretches
  };

  Word changesOf(uint32_t bit, const std::deque<Stretch> &ahead) const;
  void findTwins(const std::vector<uint32_t> &seekers);

  std::vector<Knowledge> elements_;
  std::vector<uint64_t> histories_;  // by bit of the snapshot
};

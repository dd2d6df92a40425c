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
    uint64_t history = 0;  // a hash of the stretches over which it changed
    uint64_t changes = 0;
    // By the value that it started with: the stretches tried that way, and how they ended.
    Word tried[2] = {}, ended[2] = {};
  };

  Word changesOf(uint32_t bit, const std::deque<Stretch> &ahead) const;
  Word fromEarlierPasses(const Knowledge &element, Word first) const;
  void findTwins(const std::vector<uint32_t> &seekers);

  uint64_t stretches_ = 0;
  std::vector<Knowledge> elements_;
  std::vector<uint64_t> histories_;  // by bit of the snapshot
};

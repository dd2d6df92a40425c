// Finds the exact state in every cycle. A *pass* simulates 64 stretches side by side, one in each
// bit of a word: the first from its true start and the others from guesses.
#pragma once

#include "guesser.h"
#include "phases.h"

class Sequencer {
 public:
  Sequencer(const Circuit &circuit, const Stretch &first);

  // Returns how many stretches of `ahead` are now known: at least one.
  int pass(const std::deque<Stretch> &ahead);

  // Simulates up to 64 stretches from starts that are known: a word for each flip-flop or latch.
  void resume(const std::deque<Stretch> &stretches, const std::vector<Word> &starts);

  // For one of those stretches, a word of 64 cycles for each flip-flop or latch.
  const Word *states(int stretch) { return states_.row(stretch); }

 private:
  void simulate(const std::deque<Stretch> &ahead);

  const Circuit &circuit_;
  Program step_;
  Guesser guesser_;
  std::vector<Word> starts_, ends_;
  Sheet ports_, states_;
};

// Finds the state in chosen cycles again, from the start of each stretch that counting proved.
#pragma once

#include "choices.h"
#include "notes.h"
#include "sequencer.h"
#include "timer.h"

// Simulates up to 64 stretches side by side, however far apart they lie, and times what was chosen in them.
class Visitor {
 public:
  Visitor(const Circuit &circuit, Choices &choices, Timer &timer);

  // Takes every note, in order.
  void visit(const Note &note);
  void finish();

 private:
  void need(const Note &note);
  void flush();
  void byCycle(size_t stretch);
  Moment moment(int cycle) { return Moment(moments_.row(cycle), moments_.row(cycle + 1)); }

  const Circuit &circuit_;
  Choices &choices_;
  Timer &timer_;
  Sequencer sequencer_;
  Note before_;
  std::deque<Stretch> stretches_;
  std::vector<std::pair<uint64_t, Choice>> chosen_;  // with their cycles
  std::vector<Word> starts_;
  Sheet moments_;
};

// Times chosen cycles. Each starts from the settled values of the cycle before it, so any 64 of them can be
// timed together, in any order.
#pragma once

#include "binary.h"
#include "choices.h"
#include "phases.h"
#include "waves.h"

// A cycle's state and then its ports, with a bit for each.
using Moment = std::vector<Word>;

// The files in `folder` hold:
//   prices  a double for each slot: the price of the excess swings in its cycles
//   excess  two doubles for each net: its excess crossings and swings, weighted over the cycles
class Timer {
 public:
  Timer(const Circuit &circuit, const TimedCircuit &timed, const std::string &folder);

  // With no moment before it, a cycle's high phase has no change.
  void add(const Moment *before, const Moment &now, Choice choice);
  void finish();

 private:
  void flush();
  void settle(Sheet &moments);

  size_t inputs_, observed_;
  Program nets_;
  Waves high_, low_;
  Sheet before_, now_;
  int cycles_ = 0;
  Word isFirst_ = 0;
  float weights_[kWordBits]{};
  size_t slots_[kWordBits]{};
  std::vector<Ends> ends_;
  std::vector<Excess> excess_;
  std::vector<double> prices_;
  std::string folder_;
};

// Times one phase of the clock in many cycles at once, one in each lane.
//
// There is no queue of events. Each net has a *wave*: the times at which it crosses half the supply, in
// order. A cell is visited once: it merges the waves of its pins, keeps the changes that move its
// function, and makes its own wave of them.
#pragma once

#include "bits.h"
#include "lanes.h"
#include "timed_circuit.h"

// A net's settled values before and after the phase, with a bit for each of 64 cycles.
struct Ends {
  Word before, after;
};

// What a net does beyond going from one settled value to the other.
struct Excess {
  double crossings = 0, swings = 0;
};

class Waves {
 public:
  // More vectors side by side share the work of a visit, but all wait for the busiest cycle among them.
  static constexpr int kVectors = 4, kCycles = kVectors * kLanes;

  Waves(const Circuit &circuit, const TimedCircuit &timed, int level);

  // Times the cycles from bit `first` of `ends`. Adds each net's excess, times the cycle's weight, to
  // `byNet`, and the price of each cycle's excess to `byCycle`.
  void run(const std::vector<Ends> &ends, int first, const float *weights, std::vector<Excess> &byNet,
           float *byCycle);

  // One change in each cycle, or kNever in the cycles that have fewer.
  struct Row {
    Ints times[kVectors];
  };

 private:
  struct Net {
    uint32_t before, changes;  // a bit for each cycle: its settled value, and whether the next one differs
    uint32_t first, rows;      // its wave, in `rows_`
  };

  template <typename Output>
  void runWith();
  void startAt(Net &net, int32_t time);
  uint32_t merge(const Visit &visit);
  template <bool kStores>
  uint32_t keepChanges(const TimedCell &cell, uint32_t events);
  template <typename Output>
  void respond(const TimedCell &cell, uint32_t changes);
  Row *roomFor(uint32_t rows);

  const TimedCircuit &timed_;
  Schedule schedule_;
  std::vector<std::pair<uint32_t, int32_t>> sources_;  // a port's net, and when it changes
  std::vector<Net> nets_;
  std::vector<Row> rows_, events_;
  uint32_t used_ = 0;

  // Of the run that is under way.
  Excess *byNet_ = nullptr;
  Floats weights_[kVectors], prices_[kVectors];
};

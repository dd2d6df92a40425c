// Given the state in 64 cycles, evaluates every net in all of them at once, checks the outputs
// against the trace, and counts toggles in the measured window.
#pragma once

#include <optional>

#include "binary.h"
#include "notes.h"
#include "phases.h"
#include "trace.h"

struct Mismatch {
  uint64_t cycle;
  size_t check;
  bool expected;
};

// Nets that copy or invert each other share a *probe*. The files in `folder` hold:
//   probes  for each net, a uint32: twice its probe, plus one if it is the probe's inverse
//   bins    for every `binCycles` measured cycles, a uint32 for each probe: its toggles
//   totals  a uint64 for each probe: its toggles; then another: the phases that it spent high
//   census  for each bin, a uint64 for each stratum: its cycles
class Counter {
 public:
  Counter(const Circuit &circuit, const std::string &folder, uint64_t binCycles, NoteTaker take);

  std::optional<Mismatch> count(const Stretch &stretch, const Word *states);
  void finish();
  uint64_t measuredCycles() const { return measured_; }

  struct Probe {
    Literal high, low;  // its place in the program's values, in each phase
    uint32_t toggles = 0, highPhases = 0;
    Word before = 0;  // its value at the end of the stretch before
  };

 private:
  std::optional<Mismatch> check(const Stretch &stretch) const;
  void takeNote(const Stretch &stretch, const Word *states);
  void closeBin();

  const Circuit &circuit_;
  Program nets_;
  std::string folder_;
  Writer bins_, census_;
  NoteTaker take_;
  Note note_;
  bool isNoteTaken_ = true;
  uint64_t binCycles_, measured_ = 0;
  std::vector<Probe> probes_;
  std::vector<uint64_t> totals_, cyclesByStratum_;
};

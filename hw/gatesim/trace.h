// Streams the recorded ports, 64 cycles (a *stretch*) at a time.
#pragma once

#include <deque>
#include <fstream>
#include <optional>
#include <string>

#include "bits.h"

// Bit i of each word belongs to cycle i of the stretch.
struct Stretch {
  uint64_t firstCycle;
  Word exists;                 // the cycles that the trace has; the last stretch may be short
  std::vector<Word> bits;      // by bit of the record; bit 0 marks the measured window
  std::vector<Word> snapshot;  // the RTL simulator's memory in the first cycle, or empty
};

// If both are one file, each stretch's snapshot comes before its records. It may then be a pipe.
struct TraceFiles {
  std::string ports;
  size_t offset, recordBytes;
  std::string snapshots;
  size_t snapshotBytes;  // 0 if there are none
};

class Trace {
 public:
  explicit Trace(const TraceFiles &files);

  // The stretches not yet dropped: 65 of them, or fewer near the end.
  const std::deque<Stretch> &ahead() const { return ahead_; }
  void drop(size_t count);

  uint64_t cyclesRead() const { return cycle_; }

 private:
  std::optional<Stretch> readPorts();

  TraceFiles files_;
  std::ifstream ports_, snapshotsApart_;
  std::ifstream &snapshots_;
  uint64_t cycle_ = 0;
  std::deque<Stretch> ahead_;
};

// How often the program runs, reads or writes each of some ranges of the RAM.
#pragma once

#include <algorithm>

#include "job.h"

class Watches {
 public:
  struct Hits {
    uint64_t inside = 0, outside = 0;  // the window
  };

  // The ranges are in order, and do not overlap.
  explicit Watches(const std::vector<Range> &ranges) : hits(ranges.size()), ranges_(ranges) {}

  void touch(uint32_t address, bool measured) {
    if (ranges_.empty()) return;
    auto starts_above = [](uint32_t value, const Range &range) { return value < range.start; };
    const size_t next =
        std::upper_bound(ranges_.begin(), ranges_.end(), address, starts_above) - ranges_.begin();
    if (next && ranges_[next - 1].holds(address))
      (measured ? hits[next - 1].inside : hits[next - 1].outside)++;
  }

  void restart() { std::fill(hits.begin(), hits.end(), Hits{}); }

  std::vector<Hits> hits;

 private:
  const std::vector<Range> &ranges_;
};

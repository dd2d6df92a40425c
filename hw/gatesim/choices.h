// Says which cycles of the window are timed, as they go by.
#pragma once

#include <map>
#include <optional>

#include "binary.h"

struct Choice {
  float weight;  // how many cycles it stands for
  size_t slot;   // where its price is added up
};

// FOLDER/chosen has a uint64 stratum, a uint64 rank among that stratum's cycles and a double weight for each
// cycle of a sample, and each has a slot of its own. `finish` writes FOLDER/chosen-bins, with a uint64 for
// each. If the file is empty, every cycle is timed, and its slot is its bin.
class Choices {
 public:
  Choices(const std::string &folder, uint64_t binCycles);

  // For the next cycle of the window.
  std::optional<Choice> next(uint16_t stratum);
  void finish();

 private:
  struct Stratum {
    uint64_t seen = 0;
    std::map<uint64_t, Choice> byRank;  // those still to come
  };

  std::string folder_;
  uint64_t binCycles_, measured_ = 0;
  std::vector<Stratum> strata_;
  std::vector<uint64_t> bins_;
};

#include "choices.h"

#include <algorithm>

Choices::Choices(const std::string &folder, uint64_t binCycles) : folder_(folder), binCycles_(binCycles) {
  for (Reader file(folder + "/chosen"); !file.atEnd(); bins_.push_back(0)) {
    const auto stratum = file.next<uint64_t>(), rank = file.next<uint64_t>();
    strata_.resize(std::max<size_t>(strata_.size(), stratum + 1));
    strata_[stratum].byRank[rank] = {float(file.next<double>()), bins_.size()};
  }
}

std::optional<Choice> Choices::next(uint16_t stratum) {
  const uint64_t bin = measured_++ / binCycles_;
  if (bins_.empty()) return Choice{1, bin};
  if (stratum >= strata_.size()) return std::nullopt;
  auto &[seen, byRank] = strata_[stratum];
  const uint64_t rank = seen++;
  if (byRank.empty() || byRank.begin()->first != rank) return std::nullopt;
  const Choice choice = byRank.extract(byRank.begin()).mapped();
  bins_[choice.slot] = bin;
  return choice;
}

void Choices::finish() {
  for (const Stratum &stratum : strata_) {
    if (!stratum.byRank.empty()) throw std::runtime_error("a cycle that was chosen never came");
  }
  Writer file(folder_ + "/chosen-bins");
  file.write(bins_);
  file.finish();
}

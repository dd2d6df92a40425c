#include "counter.h"

#include <algorithm>
#include <stdexcept>

// The binary may sit in a cache that several hosts share, so it assumes nothing about the CPU:
// the loader picks the version with the population-count instruction where there is one.
#if defined(__x86_64__) && defined(__GLIBC__)
#define WITH_POPCOUNT __attribute__((target_clones("popcnt", "default")))
#else
#define WITH_POPCOUNT
#endif

namespace {

template <typename T>
void write(std::ofstream &file, const std::vector<T> &values) {
  file.write(reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T));
  if (!file.flush()) throw std::runtime_error("the counts cannot be written; is the disk full?");
}

// Counts in the given cycles of a stretch; `isLast` if no more of its cycles will be counted.
WITH_POPCOUNT void tally(std::vector<Counter::Probe> &probes, const Word *values, Word cycles, bool isLast) {
  for (Counter::Probe &probe : probes) {
    const Word high = values[probe.high], low = values[probe.low];
    probe.toggles += __builtin_popcountll((high ^ (low << 1 | probe.before)) & cycles);
    probe.highPhases += 2 * __builtin_popcountll(high & cycles);
    if (const Word midCycle = (high ^ low) & cycles) {  // rare: little but the clock gets here
      probe.toggles += __builtin_popcountll(midCycle);
      probe.highPhases += __builtin_popcountll(midCycle & low) - __builtin_popcountll(midCycle & high);
    }
    if (isLast) probe.before = low >> (kWordBits - 1);
  }
}

}  // namespace

Counter::Counter(const Circuit &circuit, const std::string &folder, uint64_t binCycles)
    : circuit_(circuit),
      nets_(netsProgram(circuit)),
      folder_(folder),
      bins_(folder + "/bins", std::ios::binary),
      binCycles_(binCycles) {
  const auto placesOf = [&](size_t net) {
    const Literal high = nets_.place(2 * net), low = nets_.place(2 * net + 1);
    return std::pair(high & ~1u, low ^ (high & 1));
  };
  std::vector<std::pair<Literal, Literal>> places;
  for (size_t net = 0; net < circuit.observed.size(); ++net) places.push_back(placesOf(net));
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  for (const auto &[high, low] : places) probes_.push_back({high, low});
  totals_.resize(2 * probes_.size());

  std::vector<uint32_t> probeOfNet;
  for (size_t net = 0; net < circuit.observed.size(); ++net) {
    const auto found = std::lower_bound(places.begin(), places.end(), placesOf(net));
    probeOfNet.push_back(2 * (found - places.begin()) + (nets_.place(2 * net) & 1));
  }
  std::ofstream file(folder + "/probes", std::ios::binary);
  write(file, probeOfNet);
}

std::optional<Mismatch> Counter::count(const Stretch &stretch, const Word *states) {
  const size_t elements = circuit_.storage.size();
  for (size_t i = 0; i < elements; ++i) nets_.set(i, states[i]);
  for (size_t i = 0; i < circuit_.inputBits.size(); ++i) {
    nets_.set(elements + i, stretch.bits[circuit_.inputBits[i]]);
  }
  nets_.run();
  if (stretch.firstCycle == 0) {  // coming up at 1 is no toggle
    for (Probe &probe : probes_) probe.before = nets_.values()[probe.high] & 1;
  }
  Word left = stretch.bits[0];
  do {
    const Word before = left;
    bool isBinFull = false;
    for (; left && !isBinFull; left &= left - 1) isBinFull = ++measured_ % binCycles_ == 0;
    tally(probes_, nets_.values(), before ^ left, !left);
    if (isBinFull) closeBin();
  } while (left);
  return check(stretch);
}

std::optional<Mismatch> Counter::check(const Stretch &stretch) const {
  std::optional<Mismatch> first;
  for (size_t i = 0; i < circuit_.checks.size(); ++i) {
    const Check &check = circuit_.checks[i];
    const Word expected = stretch.bits.at(check.bit);
    Word wrong = (nets_.output(2 * circuit_.observed.size() + i) ^ expected) & stretch.exists;
    for (uint32_t bit : check.valid) {
      if (bit != kNone) wrong &= stretch.bits.at(bit);
    }
    if (!wrong) continue;
    const int cycle = __builtin_ctzll(wrong);
    if (!first || stretch.firstCycle + cycle < first->cycle) {
      first = Mismatch{stretch.firstCycle + cycle, i, bool(expected >> cycle & 1)};
    }
  }
  return first;
}

void Counter::closeBin() {
  std::vector<uint32_t> toggles(probes_.size());
  for (size_t i = 0; i < probes_.size(); ++i) {
    totals_[i] += toggles[i] = probes_[i].toggles;
    totals_[probes_.size() + i] += probes_[i].highPhases;
    probes_[i].toggles = probes_[i].highPhases = 0;
  }
  write(bins_, toggles);
}

void Counter::finish() {
  if (measured_ % binCycles_) closeBin();
  std::ofstream file(folder_ + "/totals", std::ios::binary);
  write(file, totals_);
}

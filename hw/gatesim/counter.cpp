#include "counter.h"

#include <algorithm>
#include <cmath>

#include "lanes.h"

namespace {

// Counts in the given cycles of a stretch; `isLast` if no more of its cycles will be counted.
ALSO_WITH("popcnt")
void tally(std::vector<Counter::Probe> &probes, const Word *values, Word cycles, bool isLast) {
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

// Adds two more words to one, place by place, and returns the carries.
inline Word addBits(Word &sum, Word a, Word b) {
  const Word odd = a ^ b, carries = (a & b) | (odd & sum);
  sum ^= odd;
  return carries;
}

// For each cycle of a stretch, how many probes change as it starts. The counts are added as binary
// numbers with a word for each digit, eight probes at a time, so that few carries travel far.
std::array<uint32_t, kWordBits> changesByCycle(const std::vector<Counter::Probe> &probes,
                                               const Word *values) {
  const auto changes = [&](size_t i) {
    return values[probes[i].high] ^ (values[probes[i].low] << 1 | probes[i].before);
  };
  Word digits[32]{};
  const auto carry = [&](int digit, Word carries) {
    for (; carries; ++digit) carries &= ~(digits[digit] ^= carries);
  };
  const auto addFour = [&](size_t i) {
    const Word twos = addBits(digits[0], changes(i), changes(i + 1));
    return addBits(digits[1], twos, addBits(digits[0], changes(i + 2), changes(i + 3)));
  };
  size_t i = 0;
  for (; i + 8 <= probes.size(); i += 8) {
    const Word fours = addFour(i);
    carry(3, addBits(digits[2], fours, addFour(i + 4)));
  }
  for (; i < probes.size(); ++i) carry(0, changes(i));
  std::array<uint32_t, kWordBits> counts{};
  for (int digit = 0; digit < 32; ++digit) {
    for (Word left = digits[digit]; left; left &= left - 1) counts[__builtin_ctzll(left)] += 1u << digit;
  }
  return counts;
}

// From the probes that change in a cycle. Around 4,000 of them, a stratum is 6% wide.
uint16_t stratumOf(uint32_t changes) { return uint32_t(std::sqrt(double(changes))) / 2; }

}  // namespace

Counter::Counter(const Circuit &circuit, const std::string &folder, uint64_t binCycles, NoteTaker take)
    : circuit_(circuit),
      nets_(netsProgram(circuit, circuit.observed)),
      folder_(folder),
      bins_(folder + "/bins"),
      census_(folder + "/census"),
      take_(std::move(take)),
      binCycles_(binCycles) {
  const auto placesOf = [&](size_t net) {
    const Literal high = nets_.place(2 * net), low = nets_.place(2 * net + 1);
    return std::pair(high & ~1u, low ^ (high & 1));
  };
  std::vector<std::pair<Literal, Literal>> places;
  for (size_t net = 0; net < circuit.observed; ++net) places.push_back(placesOf(net));
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  for (const auto &[high, low] : places) probes_.push_back({high, low});
  totals_.resize(2 * probes_.size());
  cyclesByStratum_.resize(stratumOf(probes_.size()) + 1);

  std::vector<uint32_t> probeOfNet;
  for (size_t net = 0; net < circuit.observed; ++net) {
    const auto found = std::lower_bound(places.begin(), places.end(), placesOf(net));
    probeOfNet.push_back(2 * (found - places.begin()) + (nets_.place(2 * net) & 1));
  }
  Writer file(folder + "/probes");
  file.write(probeOfNet);
  file.finish();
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
  takeNote(stretch, states);
  Word left = stretch.bits[0];
  do {
    const Word before = left;
    bool isBinFull = false;
    for (; left && !isBinFull; left &= left - 1) {
      ++cyclesByStratum_[note_.strata[__builtin_ctzll(left)]];
      isBinFull = ++measured_ % binCycles_ == 0;
    }
    tally(probes_, nets_.values(), before ^ left, !left);
    if (isBinFull) closeBin();
  } while (left);
  return check(stretch);
}

void Counter::takeNote(const Stretch &stretch, const Word *states) {
  const Word window = stretch.bits[0];
  // A cycle is timed from the one before it, which may lie outside the window.
  if (window & 1 && !isNoteTaken_) take_(note_);
  note_.firstCycle = stretch.firstCycle;
  note_.strata.fill(kOutside);
  note_.start.assign(wordsFor(circuit_.storage.size()), 0);
  for (size_t i = 0; i < circuit_.storage.size(); ++i) {
    note_.start[i / kWordBits] |= (states[i] & 1) << i % kWordBits;
  }
  note_.inputs.clear();
  for (uint32_t bit : circuit_.inputBits) note_.inputs.push_back(stretch.bits[bit]);
  isNoteTaken_ = window != 0;
  if (!window) return;
  const std::array<uint32_t, kWordBits> changes = changesByCycle(probes_, nets_.values());
  for (int cycle = 0; cycle < kWordBits; ++cycle) {
    if (window >> cycle & 1) note_.strata[cycle] = stratumOf(changes[cycle]);
  }
  take_(note_);
}

std::optional<Mismatch> Counter::check(const Stretch &stretch) const {
  std::optional<Mismatch> first;
  for (size_t i = 0; i < circuit_.checks.size(); ++i) {
    const Check &check = circuit_.checks[i];
    const Word expected = stretch.bits.at(check.bit);
    Word wrong = (nets_.output(2 * circuit_.observed + i) ^ expected) & stretch.exists;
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
  bins_.write(toggles);
  census_.write(cyclesByStratum_);
  std::fill(cyclesByStratum_.begin(), cyclesByStratum_.end(), 0);
}

void Counter::finish() {
  if (measured_ % binCycles_) closeBin();
  Writer totals(folder_ + "/totals");
  totals.write(totals_);
  for (Writer *file : {&totals, &bins_, &census_}) file->finish();
}

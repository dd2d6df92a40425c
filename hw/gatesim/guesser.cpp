#include "guesser.h"

#include <algorithm>
#include <unordered_map>

namespace {

constexpr uint64_t kBusyOneIn = 16;

// A well-mixed word for each stretch (the finaliser of SplitMix64).
uint64_t mark(uint64_t cycle) {
  uint64_t x = (cycle + 1) * 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

}  // namespace

// Bit k: whether that bit of the snapshot differs between stretch 0 and stretch k.
Word Guesser::changesOf(uint32_t bit, const std::deque<Stretch> &ahead) const {
  Word values = 0;
  int k = 0;
  for (const Stretch &stretch : ahead) {
    if (k == kWordBits || stretch.snapshot.empty()) break;
    values |= (stretch.snapshot[bit / kWordBits] >> bit % kWordBits & 1) << k++;
  }
  return values ^ spread(values, 0);
}

// Without a twin, follows what earlier passes made of each start. Where only the other start has
// been tried, a bit that often changes is taken to be overwritten, and any other to be held.
Word Guesser::fromEarlierPasses(const Knowledge &element, Word first) const {
  const bool isBusy = element.changes * kBusyOneIn > stretches_;
  Word guess = first, value = first;
  for (int k = 0; k + 1 < kWordBits; ++k) {
    if (element.tried[value] >> k & 1) {
      value = element.ended[value] >> k & 1;
    } else if (isBusy && element.tried[!value] >> k & 1) {
      value = element.ended[!value] >> k & 1;
    }
    guess |= value << (k + 1);
  }
  return guess;
}

void Guesser::guess(const std::deque<Stretch> &ahead, std::vector<Word> &starts) {
  for (size_t i = 0; i < starts.size(); ++i) {
    const Knowledge &element = elements_[i];
    if (element.twin != kNone) {
      starts[i] = spread(starts[i], 0) ^ changesOf(element.twin, ahead);
    } else {
      starts[i] = element.changes ? fromEarlierPasses(element, starts[i] & 1) : spread(starts[i], 0);
    }
  }
}

void Guesser::learn(const std::deque<Stretch> &ahead, const std::vector<Word> &starts,
                    const std::vector<Word> &ends, int proven) {
  uint64_t marks[kWordBits];
  for (int k = 0; k < proven; ++k) {
    // In the very first cycle the RTL may not have seen its reset yet.
    marks[k] = ahead[k].firstCycle ? mark(ahead[k].firstCycle) : 0;
    if (size_t(k) + 1 == ahead.size()) break;
    const std::vector<Word> &before = ahead[k].snapshot, &after = ahead[k + 1].snapshot;
    histories_.resize(std::max(histories_.size(), kWordBits * after.size()));
    for (size_t word = 0; word < after.size(); ++word) {
      for (Word changed = before[word] ^ after[word]; changed; changed &= changed - 1) {
        histories_[word * kWordBits + __builtin_ctzll(changed)] ^= marks[k];
      }
    }
  }
  std::vector<uint32_t> seekers;
  for (size_t i = 0; i < starts.size(); ++i) {
    Knowledge &element = elements_[i];
    const Word moved = starts[i] ^ ends[i];
    for (Word changed = moved & lowBits(proven); changed; changed &= changed - 1) {
      element.history ^= marks[__builtin_ctzll(changed)];
      ++element.changes;
    }
    for (int value : {0, 1}) {
      const Word tried = value ? starts[i] : ~starts[i];
      const Word ended = (element.ended[value] & ~tried) | (ends[i] & tried);
      element.tried[value] = (element.tried[value] | tried) >> 1 >> (proven - 1);
      element.ended[value] = ended >> 1 >> (proven - 1);
    }
    if (element.twin != kNone && histories_[element.twin] != element.history) element.twin = kNone;
    if (element.twin == kNone && element.history) seekers.push_back(i);
  }
  stretches_ += proven;
  findTwins(seekers);
}

void Guesser::findTwins(const std::vector<uint32_t> &seekers) {
  if (seekers.empty()) return;
  std::unordered_map<uint64_t, uint32_t> found;
  for (uint32_t i : seekers) found.emplace(elements_[i].history, kNone);
  for (uint32_t bit = 0; bit < histories_.size(); ++bit) {
    if (!histories_[bit]) continue;
    const auto entry = found.find(histories_[bit]);
    if (entry != found.end() && entry->second == kNone) entry->second = bit;
  }
  for (uint32_t i : seekers) elements_[i].twin = found[elements_[i].history];
}

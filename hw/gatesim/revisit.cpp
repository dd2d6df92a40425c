#include "revisit.h"

#include <algorithm>

namespace {

// With `inputs` at the circuit's input bits, and nothing else.
Stretch stretchOf(const Circuit &circuit, uint64_t firstCycle, const std::vector<Word> &inputs) {
  Stretch stretch{firstCycle, ~Word{0}, {}, {}};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const size_t bit = circuit.inputBits[i];
    stretch.bits.resize(std::max(stretch.bits.size(), bit + 1));
    stretch.bits[bit] = inputs[i];
  }
  return stretch;
}

}  // namespace

Visitor::Visitor(const Circuit &circuit, Choices &choices, Timer &timer)
    : circuit_(circuit),
      choices_(choices),
      timer_(timer),
      sequencer_(circuit, stretchOf(circuit, 0, std::vector<Word>(circuit.inputBits.size()))),
      starts_(circuit.storage.size()),
      moments_(wordsFor(circuit.storage.size() + circuit.inputBits.size())) {}

void Visitor::visit(const Note &note) {
  for (int cycle = 0; cycle < kWordBits; ++cycle) {
    if (note.strata[cycle] == kOutside) continue;
    const std::optional<Choice> choice = choices_.next(note.strata[cycle]);
    if (!choice) continue;
    if (stretches_.size() + 2 > kWordBits) flush();
    if (cycle == 0 && note.firstCycle) need(before_);
    need(note);
    chosen_.emplace_back(note.firstCycle + cycle, *choice);
  }
  before_ = note;
}

void Visitor::finish() {
  flush();
  timer_.finish();
  choices_.finish();
}

void Visitor::need(const Note &note) {
  if (!stretches_.empty() && stretches_.back().firstCycle >= note.firstCycle) return;
  for (size_t i = 0; i < starts_.size(); ++i) {
    starts_[i] |= (note.start[i / kWordBits] >> i % kWordBits & 1) << stretches_.size();
  }
  stretches_.push_back(stretchOf(circuit_, note.firstCycle, note.inputs));
}

void Visitor::flush() {
  sequencer_.resume(stretches_, starts_);
  Moment last;
  auto next = chosen_.begin();
  for (size_t k = 0; k < stretches_.size(); ++k) {
    byCycle(k);
    for (; next != chosen_.end() && next->first < stretches_[k].firstCycle + kWordBits; ++next) {
      const int cycle = next->first % kWordBits;
      const Moment before = cycle ? moment(cycle - 1) : last;
      timer_.add(next->first ? &before : nullptr, moment(cycle), next->second);
    }
    last = moment(kWordBits - 1);
  }
  stretches_.clear();
  chosen_.clear();
  std::fill(starts_.begin(), starts_.end(), 0);
}

// Makes row c of `moments_` the moment of cycle c of that stretch.
void Visitor::byCycle(size_t stretch) {
  const size_t elements = starts_.size();
  const auto put = [&](size_t i, Word cycles) { moments_.row(i % kWordBits)[i / kWordBits] = cycles; };
  for (size_t i = 0; i < elements; ++i) put(i, sequencer_.states(stretch)[i]);
  for (size_t i = 0; i < circuit_.inputBits.size(); ++i) {
    put(elements + i, stretches_[stretch].bits[circuit_.inputBits[i]]);
  }
  moments_.transpose();
}

#include "revisit.h"

#include "sequencer.h"

namespace {

struct Choice {
  uint64_t cycle;
  double weight;
};

// Simulates up to 64 stretches side by side, however far apart they lie, and times what was chosen in them.
class Visitor {
 public:
  Visitor(const Circuit &circuit, Trace &trace, const std::string &folder, Timer &timer)
      : circuit_(circuit),
        trace_(trace),
        timer_(timer),
        startsFile_(folder + "/starts"),
        sequencer_(circuit, trace.ahead().front()),
        starts_(circuit.storage.size()),
        moments_(wordsFor(circuit.storage.size() + circuit.inputBits.size())) {}

  void add(Choice choice) {
    if (stretches_.size() + 2 > kWordBits) flush();
    if (choice.cycle) need((choice.cycle - 1) / kWordBits);
    need(choice.cycle / kWordBits);
    choices_.push_back(choice);
  }

  void flush() {
    sequencer_.resume(stretches_, starts_);
    Moment last;
    auto choice = choices_.begin();
    for (size_t k = 0; k < stretches_.size(); ++k) {
      byCycle(k);
      for (; choice != choices_.end() && choice->cycle < stretches_[k].firstCycle + kWordBits; ++choice) {
        const int cycle = choice->cycle % kWordBits;
        const Moment before = cycle ? moment(cycle - 1) : last;
        timer_.add(choice->cycle ? &before : nullptr, moment(cycle), choice->weight);
      }
      last = moment(kWordBits - 1);
    }
    stretches_.clear();
    choices_.clear();
    std::fill(starts_.begin(), starts_.end(), 0);
  }

 private:
  void need(uint64_t index) {
    if (!stretches_.empty() && stretches_.back().firstCycle >= index * kWordBits) return;
    std::vector<Word> start(wordsFor(starts_.size()));
    startsFile_.seek(index * start.size() * sizeof(Word));
    startsFile_.fill(start);
    for (size_t i = 0; i < starts_.size(); ++i) {
      starts_[i] |= (start[i / kWordBits] >> i % kWordBits & 1) << stretches_.size();
    }
    stretches_.push_back(trace_.stretchAt(index));
  }

  // Makes row c of `moments_` the moment of cycle c of that stretch.
  void byCycle(size_t stretch) {
    const size_t elements = starts_.size();
    const auto put = [&](size_t i, Word cycles) { moments_.row(i % kWordBits)[i / kWordBits] = cycles; };
    for (size_t i = 0; i < elements; ++i) put(i, sequencer_.states(stretch)[i]);
    for (size_t i = 0; i < circuit_.inputBits.size(); ++i) {
      put(elements + i, stretches_[stretch].bits[circuit_.inputBits[i]]);
    }
    moments_.transpose();
  }

  Moment moment(int cycle) { return Moment(moments_.row(cycle), moments_.row(cycle + 1)); }

  const Circuit &circuit_;
  Trace &trace_;
  Timer &timer_;
  Reader startsFile_;
  Sequencer sequencer_;
  std::deque<Stretch> stretches_;
  std::vector<Choice> choices_;
  std::vector<Word> starts_;
  Sheet moments_;
};

}  // namespace

void revisit(const Circuit &circuit, Trace &trace, const std::string &folder, Timer &timer) {
  Visitor visitor(circuit, trace, folder, timer);
  for (Reader chosen(folder + "/chosen"); !chosen.atEnd();) visitor.add(chosen.next<Choice>());
  visitor.flush();
  timer.finish();
}

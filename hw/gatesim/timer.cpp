#include "timer.h"

#include <algorithm>

Timer::Timer(const Circuit &circuit, const TimedCircuit &timed, const std::string &folder)
    : inputs_(circuit.storage.size() + circuit.inputBits.size()),
      observed_(circuit.observed),
      nets_(netsProgram(circuit, circuit.nets.size())),
      high_(circuit, timed, 1),
      low_(circuit, timed, 0),
      before_(wordsFor(inputs_)),
      now_(wordsFor(inputs_)),
      ends_(circuit.nets.size()),
      excess_(circuit.nets.size()),
      folder_(folder) {}

void Timer::add(const Moment *before, const Moment &now, Choice choice) {
  std::copy(now.begin(), now.end(), now_.row(cycles_));
  if (before) {
    std::copy(before->begin(), before->end(), before_.row(cycles_));
  } else {
    isFirst_ |= Word{1} << cycles_;
  }
  weights_[cycles_] = choice.weight;
  slots_[cycles_] = choice.slot;
  if (++cycles_ == kWordBits) flush();
}

void Timer::settle(Sheet &moments) {
  moments.transpose();
  for (size_t i = 0; i < inputs_; ++i) nets_.set(i, moments.row(i % kWordBits)[i / kWordBits]);
  nets_.run();
}

void Timer::flush() {
  float prices[kWordBits]{};
  const auto time = [&](Waves &waves) {
    for (int first = 0; first < cycles_; first += Waves::kCycles) {
      waves.run(ends_, first, weights_, excess_, prices);
    }
  };
  const Word exists = lowBits(cycles_), follows = exists & ~isFirst_;
  settle(before_);
  for (size_t net = 0; net < ends_.size(); ++net) ends_[net].before = nets_.output(2 * net + 1) & follows;
  settle(now_);
  for (size_t net = 0; net < ends_.size(); ++net) {
    ends_[net].after = nets_.output(2 * net) & exists;
    ends_[net].before |= ends_[net].after & isFirst_;
  }
  time(high_);
  for (size_t net = 0; net < ends_.size(); ++net) {
    ends_[net] = {ends_[net].after, nets_.output(2 * net + 1) & exists};
  }
  time(low_);
  for (int cycle = 0; cycle < cycles_; ++cycle) {
    prices_.resize(std::max(prices_.size(), slots_[cycle] + 1));
    prices_[slots_[cycle]] += prices[cycle];
  }
  cycles_ = 0;
  isFirst_ = 0;
}

void Timer::finish() {
  if (cycles_) flush();
  Writer prices(folder_ + "/prices"), excess(folder_ + "/excess");
  prices.write(prices_);
  excess.write(excess_.data(), observed_);
  prices.finish();
  excess.finish();
}

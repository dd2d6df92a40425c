#include "sequencer.h"

#include <algorithm>

Sequencer::Sequencer(const Circuit &circuit, const Stretch &first)
    : circuit_(circuit),
      step_(stepProgram(circuit)),
      guesser_(circuit.storage.size()),
      starts_(circuit.storage.size()),
      ends_(circuit.storage.size()),
      ports_(circuit.inputBits.size()),
      states_(circuit.storage.size()) {
  Program powerUp = powerUpProgram(circuit);
  for (size_t i = 0; i < circuit.inputBits.size(); ++i) {
    powerUp.set(i, first.bits.at(circuit.inputBits[i]));
  }
  powerUp.run();
  for (size_t i = 0; i < starts_.size(); ++i) starts_[i] = powerUp.output(i);
}

// Fills `ends_`, and row c of `states_` with the state in cycle c of every stretch.
void Sequencer::simulate(const std::deque<Stretch> &ahead) {
  const size_t elements = starts_.size(), ports = circuit_.inputBits.size();
  std::vector<Word> lastPorts(ports);  // a stretch ends with the first cycle of the next
  for (size_t k = 0; k < ahead.size(); ++k) {
    for (size_t i = 0; i < ports; ++i) {
      const Word cycles = ahead[k].bits[circuit_.inputBits[i]];
      if (k < kWordBits) ports_.row(k)[i] = cycles;
      if (k > 0) lastPorts[i] |= (cycles & 1) << (k - 1);
    }
  }
  ports_.transpose();
  std::copy(starts_.begin(), starts_.end(), states_.row(0));
  for (int cycle = 0; cycle < kWordBits; ++cycle) {
    const bool isLast = cycle + 1 == kWordBits;
    const Word *state = states_.row(cycle), *now = ports_.row(cycle);
    const Word *next = isLast ? lastPorts.data() : ports_.row(cycle + 1);
    for (size_t i = 0; i < elements; ++i) step_.set(i, state[i]);
    for (size_t i = 0; i < ports; ++i) {
      step_.set(elements + i, now[i]);
      step_.set(elements + ports + i, next[i]);
    }
    step_.run();
    Word *nextState = isLast ? ends_.data() : states_.row(cycle + 1);
    for (size_t i = 0; i < elements; ++i) nextState[i] = step_.output(i);
  }
}

int Sequencer::pass(const std::deque<Stretch> &ahead) {
  guesser_.guess(ahead, starts_);
  simulate(ahead);
  Word wrong = 0;
  for (size_t i = 0; i < starts_.size(); ++i) {
    const Word handedOn = ends_[i] << 1 | (starts_[i] & 1);
    states_.row(0)[i] = handedOn;
    if (!step_.reads(i)) starts_[i] = handedOn;  // no guess of it can have done harm
    wrong |= starts_[i] ^ handedOn;
  }
  states_.transpose();
  const int proven = std::min<int>(wrong ? __builtin_ctzll(wrong) : kWordBits, ahead.size());
  guesser_.learn(ahead, starts_, ends_, proven);
  for (size_t i = 0; i < starts_.size(); ++i) starts_[i] = ends_[i] >> (proven - 1);
  return proven;
}

void Sequencer::resume(const std::deque<Stretch> &stretches, const std::vector<Word> &starts) {
  starts_ = starts;
  simulate(stretches);
  states_.transpose();
}

#include "timed_circuit.h"

#include "binary.h"

namespace {

class Scheduler {
 public:
  Scheduler(const Circuit &circuit, const TimedCircuit &timed, int level)
      : circuit_(circuit),
        timed_(timed),
        level_(level),
        cellOf_(circuit.drivers.size(), kNone),
        verdicts_(circuit.drivers.size(), kUnknown) {
    for (uint32_t i = 0; i < timed.cells.size(); ++i) cellOf_.at(timed.cells[i].output) = i;
    for (const TimedCell &cell : timed.cells) canSwitch(cell.output);
  }

  std::vector<Visit> visits;

 private:
  enum Verdict : uint8_t { kUnknown, kUnderWay, kStill, kSwitches };

  bool canSwitch(uint32_t net) {
    if (verdicts_[net] == kUnderWay) throw Loop{net};
    if (verdicts_[net] == kUnknown) {
      verdicts_[net] = kUnderWay;
      verdicts_[net] = visit(net) ? kSwitches : kStill;
    }
    return verdicts_[net] == kSwitches;
  }

  bool visit(uint32_t net) {
    if (cellOf_[net] == kNone) {
      const Driver::Kind kind = circuit_.drivers[net].kind;
      return kind == Driver::kClock || (kind == Driver::kInput && level_);
    }
    const TimedCell &cell = timed_.cells[cellOf_[net]];
    const uint32_t deaf = cell.state == kNone ? deafPinsOfGate(cell) : deafPinsOfStorage(cell);
    uint32_t live = 0;
    for (uint32_t pin = 0; pin < cell.pins; ++pin) {
      if (!(deaf >> pin & 1) && canSwitch(timed_.pins[cell.firstPin + pin].net)) live |= 1 << pin;
    }
    if (live) visits.push_back({cell, live});
    return live;
  }

  // Set-up and hold times are met, so a flip-flop takes the data that had settled before the edge, and
  // a latch that the edge closes keeps what it had.
  uint32_t deafPinsOfStorage(const TimedCell &cell) const {
    const Element &element = circuit_.storage.at(circuit_.drivers.at(cell.state).index);
    const bool staysShut = circuit_.forcedValue(level_, element.clock) == kFalse;
    if (element.isFlipFlop) return cell.dataPins | (staysShut ? cell.clockPins : 0);
    return staysShut ? cell.dataPins : 0;
  }

  // Only the clock moves a gate that the clock decides. Nor does a clock gate hear its own latch, which
  // changes only while the clock holds the gate shut.
  uint32_t deafPinsOfGate(const TimedCell &cell) const {
    uint32_t deaf = 0;
    for (uint32_t pin = 0; pin < cell.pins; ++pin) {
      const uint32_t net = timed_.pins[cell.firstPin + pin].net;
      const bool isOverruled = isForced(level_, cell.output) && !isForced(level_, net);
      if (isOverruled || (isForced(0, cell.output) && isLatchOfClockGate(net))) deaf |= 1 << pin;
    }
    return deaf;
  }

  bool isForced(int level, uint32_t net) const {
    return circuit_.forcedValue(level, circuit_.nets[net]) != kNone;
  }

  bool isLatchOfClockGate(uint32_t net) const {
    const Driver driver = circuit_.drivers[circuit_.nets[net] >> 1];
    return driver.kind == Driver::kStorage && circuit_.opensWhenLow(circuit_.storage[driver.index]);
  }

  const Circuit &circuit_;
  const TimedCircuit &timed_;
  int level_;
  std::vector<uint32_t> cellOf_;
  std::vector<Verdict> verdicts_;
};

}  // namespace

TimedCircuit readTimedCircuit(const std::string &path) {
  Reader in(path);
  TimedCircuit timed;
  timed.isInertial = in.next();
  timed.inputTicks = in.next();
  timed.cells.resize(in.next());
  timed.pins.resize(in.next());
  timed.delays.resize(4 * timed.pins.size());
  timed.tables.resize(in.next());
  in.fill(timed.cells);
  in.fill(timed.pins);
  in.fill(timed.delays);
  in.fill(timed.tables);
  return timed;
}

Schedule schedule(const Circuit &circuit, const TimedCircuit &timed, int level) {
  Schedule found{Scheduler(circuit, timed, level).visits, {}, {}, {}};
  std::vector<bool> isUsed(circuit.drivers.size());
  for (Visit &visit : found.visits) {
    const uint32_t first = visit.cell.firstPin;
    visit.cell.firstPin = found.pins.size();
    isUsed[visit.cell.output] = true;
    for (uint32_t pin = first; pin < first + visit.cell.pins; ++pin) {
      isUsed.at(timed.pins.at(pin).net) = true;
      found.pins.push_back(timed.pins[pin]);
      found.delays.insert(found.delays.end(), &timed.delays[4 * pin], &timed.delays[4 * pin] + 4);
    }
  }
  found.delays.resize(found.delays.size() + 4);  // they are read two pins at a time
  for (uint32_t net = 0; net < isUsed.size(); ++net) {
    const Driver::Kind kind = circuit.drivers[net].kind;
    if (isUsed[net] || kind == Driver::kClock || kind == Driver::kInput) found.nets.push_back(net);
  }
  return found;
}

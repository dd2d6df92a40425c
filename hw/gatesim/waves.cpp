#include "waves.h"

#include <cstring>

#include "pulses.h"

namespace {

using Row = Waves::Row;

// A time is in ticks, above a *cause*: the pin that changed, and then its new value.
constexpr int kCauseBits = kPinBits + 1;
// It leaves room for the delays that are added to it.
constexpr int32_t kNever = 1 << 30;
constexpr int kRowBitsInWord = 5;

#define FOR_EACH_VECTOR(v) _Pragma("GCC unroll 8") for (int v = 0; v < Waves::kVectors; ++v)

// Puts one more row into `count` sorted ones, at `from` or later in each lane.
inline void insert(Row *rows, uint32_t from, uint32_t count, Ints (&times)[Waves::kVectors]) {
  for (uint32_t i = from; i < count; ++i) {
    FOR_EACH_VECTOR(v) {
      const Ints here = rows[i].times[v];
      rows[i].times[v] = least(here, times[v]);
      times[v] = most(here, times[v]);
    }
  }
  FOR_EACH_VECTOR(v) rows[count].times[v] = times[v];
}

inline bool isEmpty(const Ints (&times)[Waves::kVectors]) {
  Ints earliest = times[0];
  FOR_EACH_VECTOR(v) earliest = least(earliest, times[v]);
  return !anyLane(earliest < kNever);
}

// Like `insert`, for a row that is later than all others. Returns how many rows there are then.
inline uint32_t append(Row *rows, uint32_t count, Ints (&times)[Waves::kVectors]) {
  insert(rows, 0, count, times);
  return count + !isEmpty(times);
}

inline Ints lookUpOutput(const int32_t *table, uint32_t rowBits, Ints row) {
  Ints word = Ints{} + table[0];
  for (int32_t i = 1; i << kRowBitsInWord < 1 << rowBits; ++i) {
    word = row >> kRowBitsInWord == i ? table[i] : word;
  }
  return word >> (row & ((1 << kRowBitsInWord) - 1)) & 1;
}

inline Floats lookUpDelay(const float *delays, uint32_t pins, Ints index) {
  Floats some;
  std::memcpy(&some, delays, sizeof some);
  Floats found = __builtin_shuffle(some, index);
  for (int32_t first = kLanes; first < int32_t(4 * pins); first += kLanes) {
    std::memcpy(&some, delays + first, sizeof some);
    found = index >= first ? __builtin_shuffle(some, index) : found;
  }
  return found;
}

}  // namespace

Waves::Waves(const Circuit &circuit, const TimedCircuit &timed, int level)
    : timed_(timed), schedule_(schedule(circuit, timed, level)), nets_(circuit.drivers.size()) {
  for (uint32_t net = 0; net < circuit.drivers.size(); ++net) {
    const Driver::Kind kind = circuit.drivers[net].kind;
    if (kind == Driver::kClock) sources_.emplace_back(net, 0);
    if (kind == Driver::kInput && level) sources_.emplace_back(net, timed.inputTicks);
  }
}

Row *Waves::roomFor(uint32_t rows) {
  if (used_ + rows > rows_.size()) rows_.resize(2 * (used_ + rows));
  return &rows_[used_];
}

void Waves::startAt(Net &net, int32_t time) {
  if (!net.changes) return;
  Row *wave = roomFor(1);
  FOR_EACH_VECTOR(v) wave->times[v] = lanesOf(net.changes, v) ? time << kCauseBits : kNever;
  net.first = used_++;
  net.rows = 1;
}

// Fills `events_` with the changes at the cell's pins, and says how many rows they take.
uint32_t Waves::merge(const Visit &visit) {
  const TimedPin *pins = &schedule_.pins[visit.cell.firstPin];
  uint32_t count = 0;
  for (uint32_t pin = 0; pin < visit.cell.pins; ++pin)
    count += visit.livePins >> pin & 1 ? nets_[pins[pin].net].rows : 0;
  // One change in a cycle makes no glitch, so this spares most flip-flops.
  if (count == 0 || (count == 1 && !nets_[visit.cell.output].changes)) return 0;
  if (count > events_.size()) events_.resize(2 * count);

  count = 0;
  for (uint32_t live = visit.livePins; live; live &= live - 1) {
    const int pin = __builtin_ctz(live);
    const Net net = nets_[pins[pin].net];
    const bool isFirst = count == 0;
    for (uint32_t i = 0; i < net.rows; ++i) {
      const Ints later = Ints{} + (pins[pin].wireTicks << kCauseBits | pin << 1);
      const uint32_t values = i & 1 ? net.before : ~net.before;
      Ints times[kVectors];
      FOR_EACH_VECTOR(v) times[v] = rows_[net.first + i].times[v] + later + lanesOf(values, v);
      insert(events_.data(), i, count, times);
      count += isFirst || !isEmpty(times);
    }
  }
  return count;
}

// Leaves in `events_` only those that change the cell's function, and says how many rows they take.
template <bool kStores>
uint32_t Waves::keepChanges(const TimedCell &cell, uint32_t events) {
  const int32_t *table = &timed_.tables[cell.table];
  const uint32_t pins = cell.pins;
  Ints inputs[kVectors]{}, value[kVectors];
  for (uint32_t pin = pins; pin--;) {
    const uint32_t before = nets_[schedule_.pins[cell.firstPin + pin].net].before;
    FOR_EACH_VECTOR(v) inputs[v] += inputs[v] + lanesOf(before, v);
  }
  FOR_EACH_VECTOR(v) value[v] = lanesOf(nets_[cell.output].before, v);
  uint32_t changes = 0;
  for (uint32_t event = 0; event < events; ++event) {
    Ints times[kVectors];
    FOR_EACH_VECTOR(v) {
      const Ints time = events_[event].times[v], pin = time >> 1 & (kMostPins - 1);
      Ints row = inputs[v] ^= 1 << pin;
      if (kStores) row |= value[v] << pins | (int32_t(cell.clockPins) >> pin & 1) << (pins + 1);
      const Ints next = lookUpOutput(table, kStores ? pins + 2 : pins, row);
      times[v] = time | ((next == value[v]) & kNever);
      value[v] = next;
    }
    changes = append(events_.data(), changes, times);
  }
  return changes;
}

template <typename Output>
void Waves::respond(const TimedCell &cell, uint32_t changes) {
  Net &net = nets_[cell.output];
  const float *delays = &schedule_.delays[4 * cell.firstPin];
  const auto delayOf = [&](Ints time, Ints value) {
    return lookUpDelay(delays, cell.pins, (time & ((1 << kCauseBits) - 1)) << 1 | value);
  };
  const auto withoutCause = [](Ints time) { return time & -(1 << kCauseBits); };
  Row *wave = roomFor(changes);
  Ints value[kVectors], announced[kVectors];
  Floats firstDelay[kVectors];
  FOR_EACH_VECTOR(v) {
    const Ints time = events_[0].times[v];
    value[v] = lanesOf(~net.before, v);
    firstDelay[v] = delayOf(time, value[v]);
    announced[v] = least(withoutCause(time) + (toTicks(firstDelay[v]) << kCauseBits), Ints{} + kNever);
  }
  uint32_t rows = 0;
  if (changes > 1) {
    Output output[kVectors];
    Ints crossings[kVectors];
    Floats swings[kVectors];
    FOR_EACH_VECTOR(v) {
      output[v].start(events_[0].times[v] >> kCauseBits, firstDelay[v]);
      crossings[v] = -(announced[v] < kNever) - lanesOf(net.changes, v);
      swings[v] = toFloats(crossings[v]);
    }
    for (uint32_t change = 1; change < changes; ++change) {
      Ints happened[kVectors];
      FOR_EACH_VECTOR(v) {
        const Ints time = events_[change].times[v], exists = time < kNever;
        const Reaction reaction = output[v].change(time >> kCauseBits, delayOf(time, value[v] ^= 1));
        const Ints cancels = exists & reaction.cancels, crosses = exists ^ cancels;
        happened[v] = cancels ? kNever : announced[v];
        announced[v] = crosses ? withoutCause(time) + (reaction.after << kCauseBits) : kNever;
        crossings[v] += cancels - crosses;
        swings[v] += Floats(Ints(reaction.swing) & exists);
      }
      rows = append(wave, rows, happened);
    }
    Floats allCrossings{}, allSwings{};
    FOR_EACH_VECTOR(v) {
      allCrossings += weights_[v] * toFloats(crossings[v]);
      allSwings += weights_[v] * swings[v];
      prices_[v] += cell.price * swings[v];
    }
    byNet_[cell.output].crossings += sumOfLanes(allCrossings);
    byNet_[cell.output].swings += sumOfLanes(allSwings);
  }
  net.first = used_;
  net.rows = append(wave, rows, announced);
  used_ += net.rows;
}

template <typename Output>
void Waves::runWith() {
  used_ = 0;
  for (const auto &[net, time] : sources_) startAt(nets_[net], time);
  for (const Visit &visit : schedule_.visits) {
    const TimedCell &cell = visit.cell;
    uint32_t changes = merge(visit);
    if (changes && cell.state != kNone) {
      changes = keepChanges<true>(cell, changes);
    } else if (changes && cell.pins > 1) {  // a buffer or an inverter follows every change
      changes = keepChanges<false>(cell, changes);
    }
    if (changes) respond<Output>(cell, changes);
  }
}

ALSO_WITH("avx2")
void Waves::run(const std::vector<Ends> &ends, int first, const float *weights, std::vector<Excess> &byNet,
                float *byCycle) {
  for (uint32_t net : schedule_.nets) {
    const Word changes = (ends[net].before ^ ends[net].after) >> first & lowBits(kCycles);
    nets_[net] = {uint32_t(ends[net].before >> first), uint32_t(changes), 0, 0};
  }
  byNet_ = byNet.data();
  std::memcpy(weights_, weights + first, sizeof weights_);
  std::memcpy(prices_, byCycle + first, sizeof prices_);
  if (timed_.isInertial) {
    runWith<InertialOutput>();
  } else {
    runWith<AnalogueOutput>();
  }
  std::memcpy(byCycle + first, prices_, sizeof prices_);
}

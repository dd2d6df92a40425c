#include "phases.h"

#include <algorithm>

namespace {

// The settled value of each net in one phase, built only for the nets that are asked for.
class Phase {
 public:
  // A phase that follows another.
  Phase(Phase &before, size_t firstPort) : Phase(before.circuit_, before.graph_, !before.level_, firstPort) {
    before_ = &before;
  }

  // The high phase of a cycle whose state is the first inputs of the graph, or, with the clock low,
  // the moment of power-up.
  Phase(const Circuit &circuit, Graph &graph, int level, size_t firstPort)
      : circuit_(circuit),
        graph_(graph),
        level_(level),
        firstPort_(firstPort),
        values_(circuit.forced[level]),
        stored_(circuit.storage.size(), kNone) {}

  Literal value(Literal net) {
    Literal &known = values_[net >> 1];
    if (known == kUnderWay) throw Loop{net >> 1};
    if (known == kNone) {
      known = kUnderWay;
      known = drive(circuit_.drivers[net >> 1]);
    }
    return known ^ (net & 1);
  }

  Literal stored(uint32_t index) {
    if (stored_[index] == kNone) stored_[index] = store(index);
    return stored_[index];
  }

 private:
  static constexpr Literal kUnderWay = kNone - 1;

  Literal drive(Driver driver) {
    switch (driver.kind) {
      case Driver::kInput:
        return Graph::input(firstPort_ + driver.index);
      case Driver::kGate:
        return evaluate(circuit_.gates[driver.index]);
      case Driver::kStorage:
        return stored(driver.index);
      default:
        return kFalse;
    }
  }

  Literal evaluate(const Gate &gate) {
    Sum sum = gate.sum;
    for (size_t i = 0; i < sum.size(); ++i) {
      for (Literal &literal : sum[i]) literal = factor(literal, gate.sum[i]);
    }
    return graph_.sum(std::move(sum)) ^ gate.inverted;
  }

  // A clock gate ANDs a clock with a latch that this clock closes, so only what the latch held can
  // get through. Seeing that keeps a gate behind another gate from looking like a loop.
  Literal factor(Literal net, const Product &product) {
    const Driver driver = circuit_.drivers[net >> 1];
    if (driver.kind == Driver::kStorage) {
      const Element &latch = circuit_.storage[driver.index];
      if (!latch.isFlipFlop && latch.clear == kFalse && latch.preset == kFalse &&
          std::count(product.begin(), product.end(), latch.clock ^ 1)) {
        return held(driver.index) ^ (net & 1);
      }
    }
    return value(net);
  }

  Literal held(uint32_t index) {
    return before_ ? before_->stored(index) : level_ ? Graph::input(index) : kFalse;
  }

  // When the element takes its data: on a rising edge of its clock, or while it is open.
  Literal loads(const Element &element) {
    const Literal clock = value(element.clock);
    if (!element.isFlipFlop || clock == kFalse) return clock;
    return before_ ? graph_.both(clock, before_->value(element.clock) ^ 1) : kFalse;
  }

  Literal store(uint32_t index) {
    const Element &element = circuit_.storage[index];
    if (!before_ && level_ && !circuit_.opensWhenLow(element)) return held(index);
    const Literal load = loads(element);
    Literal clear = value(element.clear), preset = value(element.preset), result;
    if (load == kFalse) {
      result = held(index);
      if (before_ && clear == before_->value(element.clear) && preset == before_->value(element.preset)) {
        return result;
      }
    } else {
      result = (element.isFlipFlop ? before_ : this)->value(element.data);
      if (load != kTrue) result = graph_.choose(load, result, held(index));
      if (element.isFlipFlop) {  // a reset that ends just after the edge still wins over it
        preset = graph_.sum({{preset}, {before_->value(element.preset), clear ^ 1}});
        clear = graph_.sum({{clear}, {before_->value(element.clear)}});
      }
    }
    return graph_.sum({{result, clear ^ 1}, {preset}});
  }

  const Circuit &circuit_;
  Graph &graph_;
  int level_;
  size_t firstPort_;
  Phase *before_ = nullptr;
  std::vector<Literal> values_, stored_;
};

}  // namespace

Program powerUpProgram(const Circuit &circuit) {
  Graph graph(circuit.inputBits.size());
  Phase start(circuit, graph, 0, 0);
  std::vector<Literal> state;
  for (uint32_t i = 0; i < circuit.storage.size(); ++i) state.push_back(start.stored(i));
  return Program(graph, state);
}

Program stepProgram(const Circuit &circuit) {
  const size_t elements = circuit.storage.size(), ports = circuit.inputBits.size();
  Graph graph(elements + 2 * ports);
  Phase high(circuit, graph, 1, elements), low(high, elements), next(low, elements + ports);
  std::vector<Literal> state;
  for (uint32_t i = 0; i < elements; ++i) {
    state.push_back((circuit.opensWhenLow(circuit.storage[i]) ? low : next).stored(i));
  }
  return Program(graph, state);
}

Program netsProgram(const Circuit &circuit, size_t count) {
  const size_t elements = circuit.storage.size();
  Graph graph(elements + circuit.inputBits.size());
  Phase high(circuit, graph, 1, elements), low(high, elements);
  std::vector<Literal> nets;
  for (size_t net = 0; net < count; ++net) {
    nets.push_back(high.value(circuit.nets[net]));
    nets.push_back(low.value(circuit.nets[net]));
  }
  for (const Check &check : circuit.checks) nets.push_back(low.value(check.net));
  return Program(graph, nets);
}

#include "circuit.h"

#include "binary.h"

namespace {

Literal readNet(Reader &in) { return 2 * in.next(); }

// Instances of one function: its products as masks of true and inverted inputs, then their nets.
void readGates(Reader &in, Circuit &circuit, std::vector<Literal> &copies) {
  std::vector<Literal> inputs(in.next());
  const bool inverted = in.next();
  Sum shape(in.next());
  for (Product &product : shape) {
    const uint32_t positive = in.next(), negative = in.next();
    for (uint32_t i = 0; i < inputs.size(); ++i) {
      if ((positive | negative) >> i & 1) product.push_back(2 * i + (negative >> i & 1));
    }
  }
  for (uint32_t count = in.next(); count--;) {
    const uint32_t output = in.next();
    for (Literal &input : inputs) input = readNet(in);
    Sum sum = shape;
    for (Product &product : sum) {
      for (Literal &literal : product) literal = inputs[literal >> 1] ^ (literal & 1);
    }
    if (sum.empty()) {
      copies.at(output) = kFalse ^ inverted;
    } else if (sum.size() == 1 && sum[0].size() == 1) {
      copies.at(output) = sum[0][0] ^ inverted;
    } else {
      circuit.drivers.at(output) = {Driver::kGate, uint32_t(circuit.gates.size())};
      circuit.gates.push_back({std::move(sum), inverted});
    }
  }
}

void removeCopies(Circuit &circuit, const std::vector<Literal> &copies) {
  const auto resolve = [&](Literal &literal) {
    for (size_t hops = 0; copies.at(literal >> 1) != kNone; ++hops) {
      if (hops > copies.size()) throw Loop{literal >> 1};
      literal = copies[literal >> 1] ^ (literal & 1);
    }
  };
  for (Gate &gate : circuit.gates) {
    for (Product &product : gate.sum) {
      for (Literal &literal : product) resolve(literal);
    }
  }
  for (Element &element : circuit.storage) {
    for (Literal *pin : {&element.clock, &element.data, &element.clear, &element.preset}) {
      resolve(*pin);
    }
  }
  for (Check &check : circuit.checks) resolve(check.net);
  for (Literal &net : circuit.nets) resolve(net);
}

Literal forcedOutput(const Circuit &circuit, int level, const Gate &gate) {
  bool undecided = false;
  for (const Product &product : gate.sum) {
    bool anyFalse = false, allTrue = true;
    for (Literal literal : product) {
      const Literal value = circuit.forcedValue(level, literal);
      anyFalse |= value == kFalse;
      allTrue &= value == kTrue;
    }
    if (allTrue) return kTrue ^ gate.inverted;
    undecided |= !anyFalse;
  }
  return undecided ? kNone : kFalse ^ gate.inverted;
}

void propagateClock(Circuit &circuit, uint32_t clock, int level) {
  std::vector<Literal> &forced = circuit.forced[level];
  forced.assign(circuit.drivers.size(), kNone);
  forced[0] = kFalse;
  forced[clock] = level;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t net = 0; net < forced.size(); ++net) {
      const Driver driver = circuit.drivers[net];
      if (driver.kind != Driver::kGate || forced[net] != kNone) continue;
      forced[net] = forcedOutput(circuit, level, circuit.gates[driver.index]);
      changed |= forced[net] != kNone;
    }
  }
}

}  // namespace

Circuit readCircuit(const std::string &path) {
  Reader in(path);
  Circuit circuit;
  circuit.drivers.resize(in.next());
  std::vector<Literal> copies(circuit.drivers.size(), kNone);
  copies.at(1) = kTrue;
  for (uint32_t net = 0; net < copies.size(); ++net) circuit.nets.push_back(2 * net);
  circuit.observed = in.next();
  const uint32_t clock = in.next();
  circuit.drivers.at(clock).kind = Driver::kClock;
  for (uint32_t i = 0, count = in.next(); i < count; ++i) {
    circuit.drivers.at(in.next()) = {Driver::kInput, i};
    circuit.inputBits.push_back(in.next());
  }
  for (uint32_t count = in.next(); count--;) {
    circuit.checks.push_back({readNet(in), in.next(), {in.next(), in.next()}});
  }
  for (uint32_t i = 0, count = in.next(); i < count; ++i) {
    circuit.drivers.at(in.next()) = {Driver::kStorage, i};
    circuit.storage.push_back({in.next() != 0, readNet(in), readNet(in), readNet(in), readNet(in)});
  }
  for (uint32_t count = in.next(); count--;) readGates(in, circuit, copies);
  removeCopies(circuit, copies);
  for (int level : {0, 1}) propagateClock(circuit, clock, level);
  return circuit;
}

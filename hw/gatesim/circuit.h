// A netlist reduced to sums of products, flip-flops and latches. flow/gates/circuit.py writes it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Twice the number of a net or node, plus one for its inverse. Number 0 is the constant 0.
using Literal = uint32_t;
constexpr Literal kFalse = 0, kTrue = 1;
using Product = std::vector<Literal>;
using Sum = std::vector<Product>;

constexpr uint32_t kNone = UINT32_MAX;

// Thrown with a net whose value depends on itself within one phase of the clock.
struct Loop {
  uint32_t net;
};

struct Driver {
  enum Kind { kConstant, kClock, kInput, kGate, kStorage } kind = kConstant;
  uint32_t index = 0;
};

struct Gate {
  Sum sum;
  bool inverted;
};

struct Element {
  bool isFlipFlop;
  Literal clock, data, clear, preset;
};

// An output that must equal a bit of the trace in every cycle in which both `valid` bits are set.
struct Check {
  Literal net;
  uint32_t bit, valid[2];
};

// Buffers and inverters are gone: every literal here names the net that they copy.
struct Circuit {
  std::vector<Driver> drivers;
  std::vector<Gate> gates;
  std::vector<Element> storage;
  std::vector<uint32_t> inputBits;
  std::vector<Check> checks;
  std::vector<Literal> nets;
  size_t observed;  // so many of the nets are the netlist's; the others lie inside its cells
  // By clock level and net: kFalse or kTrue if that level alone decides the net, else kNone.
  std::vector<Literal> forced[2];

  Literal forcedValue(int level, Literal net) const {
    const Literal value = forced[level][net >> 1];
    return value == kNone ? kNone : value ^ (net & 1);
  }

  // The latch of a clock gate: whatever it held is lost as soon as the clock falls.
  bool opensWhenLow(const Element &element) const {
    return !element.isFlipFlop && forcedValue(0, element.clock) == kTrue;
  }
};

Circuit readCircuit(const std::string &path);

// The netlist with its delays, as one *cell* for each net. flow/gates/timed_circuit.py writes it.
#pragma once

#include "circuit.h"

constexpr int kPinBits = 3, kMostPins = 1 << kPinBits;

struct TimedCell {
  uint32_t output, pins;
  // Its next output is a bit of its truth table. The row has a bit for each pin; a flip-flop or latch
  // has one more for its output, and one that says whether it was a clock pin that changed.
  uint32_t table;      // where it starts in `tables`
  uint32_t state;      // for a flip-flop or latch, the net of its state; else kNone
  uint32_t clockPins;  // a bit for each pin
  uint32_t dataPins;
  uint32_t firstPin;  // in `pins`, and times four in `delays`
  float price;        // of one full swing of the output
};

struct TimedPin {
  uint32_t net;
  int32_t wireTicks;
};

struct TimedCircuit {
  bool isInertial;
  int32_t inputTicks;  // after the clock's edge at its port
  std::vector<TimedCell> cells;
  std::vector<TimedPin> pins;
  std::vector<float> delays;  // in ticks, by pin, its new value, and the output's new value
  std::vector<int32_t> tables;
};

TimedCircuit readTimedCircuit(const std::string &path);

// A cell, with the pins whose changes can reach its output in one phase of the clock.
struct Visit {
  TimedCell cell;
  uint32_t livePins;
};

// The cells that can switch in one phase, each after those that it listens to.
struct Schedule {
  std::vector<Visit> visits;
  // Their pins and delays, in the same order, so that a run reads straight through them.
  std::vector<TimedPin> pins;
  std::vector<float> delays;
  std::vector<uint32_t> nets;  // all that they drive or read, and the ports
};

// For the phase after the clock goes to `level`.
Schedule schedule(const Circuit &circuit, const TimedCircuit &timed, int level);

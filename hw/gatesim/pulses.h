// What the output of a cell does when the cell's function changes. Each lane has its changes in the order
// of time, and what follows its last one is never used.
#pragma once

#include "lanes.h"

// What a change does to the output's crossings of half the supply.
struct Reaction {
  Ints cancels;  // in these lanes, the crossing that was last announced does not happen
  Ints after;    // in the others, the output crosses this many ticks later
  Floats swing;  // what it adds to the distance that the output travels, in full swings
};

inline Ints toTicks(Floats delay) { return toInts(delay + 0.5f); }

// Verilog's inertial delay: a pulse that is shorter than the delay vanishes, and any other passes whole.
class InertialOutput {
 public:
  // The first change, which finds the output at rest.
  void start(Ints time, Floats delay) { crossing_ = time + toTicks(delay); }

  Reaction change(Ints time, Floats delay) {
    const Ints cancels = crossing_ > time, after = toTicks(delay);
    crossing_ = cancels ? 0 : time + after;
    return {cancels, after, toFloats(cancels | 1)};
  }

 private:
  Ints crossing_;
};

// The output is a capacitor that a transistor charges. Until half the supply the transistor is a current
// source, and takes the cell's delay to get there. From then on it is a resistor that starts with the
// same current, so the rest of the way shrinks by e in each further delay. When the function changes
// back, the output turns round from wherever it is. A short pulse thus comes out narrower, or never
// reaches half the supply, and it costs only the charge that it moved.
//
// *Progress* is the time along a full swing, in delays: the output crosses at 1.
class AnalogueOutput {
 public:
  void start(Ints time, Floats delay) { setOut(Floats{}, time, delay); }

  Reaction change(Ints time, Floats delay) {
    const Floats progress = least(progress_ + toFloats(time - since_) * pace_, Floats{} + kSettled);
    const Ints cancels = progress < 1;
    const Floats turned = cancels ? 1 - logarithm(progress) : exponential(1 - progress);
    const Floats twiceLeft = cancels ? 2 - progress : turned;  // of the swing that is now given up
    setOut(turned, time, delay);
    return {cancels, toTicks((1 - turned) * delay), 1 - twiceLeft};
  }

 private:
  static constexpr float kSettled = 24;

  void setOut(Floats progress, Ints time, Floats delay) {
    progress_ = progress;
    since_ = time;
    pace_ = 1 / delay;
  }

  // The bits of a float are its logarithm, with straight lines between the powers of two. These two are
  // within 6% of the true curves, and exact inverses of each other.
  static constexpr int32_t kBitsOfOne = 127 << 23;
  static constexpr float kBitsPerE = (1 << 23) / 0.6931472f;
  static Floats exponential(Floats x) { return Floats(toInts(x * kBitsPerE) + kBitsOfOne); }
  static Floats logarithm(Floats x) { return toFloats(Ints(x) - kBitsOfOne) * (1 / kBitsPerE); }

  Floats progress_, pace_;
  Ints since_;
};

// Which stretches of a program count: those that it marks, or those in which its cycle counter runs.
#pragma once

#include "instruction.h"

class Regions {
 public:
  // What an event does to the window. A restart throws away all that was counted, and opens it.
  enum class Move { kNone, kOpen, kRestart };

  // As Ibex's counters run from reset, a program counts from its start until it says otherwise.
  bool implied() const { return implied_; }

  static bool closes(Instruction::Counting event) {
    return event == Instruction::Counting::kEnds || event == Instruction::Counting::kStops;
  }

  Move follow(Instruction::Counting event, bool open) {
    switch (event) {
      case Instruction::Counting::kBegins: {
        // A marker says more than a counter that happens to be running.
        const bool afresh = implied_ || cleared_ || (open && !marked_);
        marked_ = true;
        return begin(afresh);
      }
      case Instruction::Counting::kStarts:
        running_ = true;
        return begin(implied_ || cleared_);
      case Instruction::Counting::kStops:
        running_ = false;
        return Move::kNone;
      case Instruction::Counting::kClears:
        if (marked_) return Move::kNone;
        if (running_) return begin(true);
        // What was counted stands, unless the counter starts again.
        cleared_ = true;
        return Move::kNone;
      default:
        return Move::kNone;
    }
  }

 private:
  Move begin(bool afresh) {
    implied_ = cleared_ = false;
    return afresh ? Move::kRestart : Move::kOpen;
  }

  bool implied_ = true, running_ = true, cleared_ = false, marked_ = false;
};

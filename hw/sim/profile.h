// Cycles by address and by phase. A cycle belongs to the next instruction that retires.
#pragma once

#include <map>
#include <unordered_map>

#include "instruction.h"
#include "job.h"

class Profile {
 public:
  struct Tally {
    uint64_t cycles = 0, instructions = 0, entries = 0;
  };
  struct Place {
    Tally tally;
    uint32_t word = 0, phase = 0;
  };
  using Pair = std::pair<uint32_t, uint32_t>;

  explicit Profile(const std::vector<PhaseLabel> &labels) : phase_(&phases[{0, 0}]) {
    for (const PhaseLabel &label : labels) places[label.address].phase = label.phase;
  }

  void count_cycle() { pending_++; }

  void retire(const Instruction &instruction) {
    last_ = &places[instruction.pc];
    if (last_->phase) enter(last_->phase);
    last_->word = instruction.word;
    last_->tally.instructions++;
    phase_->instructions++;
    settle();
    if (instruction.is_jump()) jump(instruction);
  }

  // Cycles at the end of a window, which no instruction follows, go to the last one.
  void settle() {
    if (!last_) last_ = &places[0];
    last_->tally.cycles += pending_;
    phase_->cycles += pending_;
    pending_ = 0;
  }

  std::unordered_map<uint32_t, Place> places;
  std::map<Pair, Tally> phases;    // by outermost and innermost phase; 0 is none
  std::map<Pair, uint64_t> jumps;  // by source and target

 private:
  struct Frame {
    uint32_t call_pc = 0, inherited = 0, outer = 0;
    Tally *phase = nullptr;
  };
  static constexpr size_t kMaxFrames = 1 << 16;

  void enter(uint32_t phase) {
    outer_ = inherited_ ? inherited_ : phase;
    phase_ = &phases[{outer_, phase}];
    phase_->entries++;
  }

  void jump(const Instruction &instruction) {
    const uint32_t target = instruction.jump_target();
    jumps[{instruction.pc, target}]++;
    if (instruction.is_call()) {
      if (frames_.size() < kMaxFrames) frames_.push_back({instruction.pc, inherited_, outer_, phase_});
      inherited_ = outer_;
    } else if (!frames_.empty() && Instruction::returns_to(frames_.back().call_pc, target)) {
      inherited_ = frames_.back().inherited;
      outer_ = frames_.back().outer;
      phase_ = frames_.back().phase;
      frames_.pop_back();
    }
  }

  std::vector<Frame> frames_;
  uint32_t inherited_ = 0, outer_ = 0;
  Tally *phase_;
  Place *last_ = nullptr;
  uint64_t pending_ = 0;
};

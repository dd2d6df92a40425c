// Cycles by address, by phase and by call path. A cycle belongs to the next instruction that retires.
// Calls and phases are followed from reset, so a window may open anywhere.
#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>

#include "call_tree.h"
#include "job.h"

class Profile {
 public:
  struct Place {
    Tally tally;
    uint32_t word = 0, phase = 0, function = 0;
    bool is_entry = false;
  };
  struct PhaseTally : Tally {
    bool uncounted = false;  // entered, and as yet without an instruction in the window
  };
  struct Phase {
    uint32_t inherited, outer;
    PhaseTally *tally;
  };

  explicit Profile(const Settings &settings)
      : calls(count_functions(settings.code), {0, 0, &phases[{0, 0}]}), code_(settings.code) {
    for (const PhaseLabel &label : settings.phases) place(label.address).phase = label.phase;
  }
  Profile(const Profile &) = delete;

  void count_cycle() { pending_++; }

  void retire(const Instruction &instruction, bool measured) {
    const bool jumped = follow_previous();
    Place &here = place(instruction.pc);
    calls.reach(here.function, here.is_entry, jumped);
    previous_ = instruction;
    last_ = &here;
    here.word = instruction.word;
    if (here.phase) enter(here.phase);
    if (measured) {
      count(here, 1);
    } else {
      calls.take_calls(false);
    }
  }

  void trap() { trapped_ = true; }

  // Cycles at the end of a window, which no instruction follows, go to the last one.
  void settle() {
    if (pending_) count(last_ ? *last_ : place(0), 0);
  }

  // Forgets the counts, but not the calls and the phase that the program is in.
  void restart() {
    for (auto &[address, place] : places) place.tally = {};
    for (auto &[names, phase] : phases) phase = {{}, phase.uncounted || phase.entries};
    calls.restart();
    pending_ = 0;
  }

  std::unordered_map<uint32_t, Place> places;
  std::map<std::pair<uint32_t, uint32_t>, PhaseTally> phases;  // by outermost and innermost phase; 0 is none
  CallTree<Phase> calls;

 private:
  static constexpr uint32_t kBranch = 0x63, kMret = 0x30200073;

  static size_t count_functions(const std::vector<Code> &code) {
    uint32_t last = CallTree<Phase>::kDeeper;
    for (const Code &each : code) last = std::max(last, each.function);
    return last + 1;
  }

  Place &place(uint32_t address) {
    const auto [found, is_new] = places.try_emplace(address);
    if (is_new) {
      auto next = std::upper_bound(code_.begin(), code_.end(), address,
                                   [](uint32_t address, const Code &code) { return address < code.start; });
      if (next != code_.begin()) {
        const Code &code = *--next;
        found->second.function = code.function;
        found->second.is_entry = code.is_entry && code.start == address;
      }
    }
    return found->second;
  }

  // Put off until the next instruction, so that a window's last cycles stay with a call or return that ends
  // it. Says whether control was transferred.
  bool follow_previous() {
    if (previous_.is_call()) {
      const Place &target = place(previous_.jump_target());
      calls.call(previous_.pc, target.function, target.is_entry);
      calls.local().inherited = calls.local().outer;
    } else if (previous_.opcode() == Instruction::kJalr) {
      calls.return_to(previous_.jump_target());
    } else if (previous_.word == kMret) {
      calls.leave_interrupt();
    }
    if (!trapped_) return previous_.is_jump() || previous_.opcode() == kBranch;
    trapped_ = false;
    calls.interrupt();
    return true;
  }

  void enter(uint32_t name) {
    Phase &phase = calls.local();
    phase.outer = phase.inherited ? phase.inherited : name;
    phase.tally = &phases[{phase.outer, name}];
    phase.tally->uncounted = true;
  }

  void count(Place &place, uint64_t instructions) {
    PhaseTally *phase = calls.local().tally;
    for (Tally *tally : {&place.tally, static_cast<Tally *>(phase)}) {
      tally->cycles += pending_;
      tally->instructions += instructions;
    }
    phase->entries += phase->uncounted;
    phase->uncounted = false;
    calls.count(pending_, instructions);
    pending_ = 0;
  }

  const std::vector<Code> &code_;
  Place *last_ = nullptr;
  Instruction previous_{};
  uint64_t pending_ = 0;
  bool trapped_ = false;
};

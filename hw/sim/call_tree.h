// Follows calls and returns from reset, and counts the window's cycles by the path of calls that led to them.
#pragma once

#include <map>
#include <vector>

#include "instruction.h"

struct Tally {
  uint64_t cycles = 0, instructions = 0, entries = 0;
};

// `Local` is whatever a call inherits from its caller and gives back on return.
template <typename Local>
class CallTree {
 public:
  // Not functions of the program, whose numbers follow these. flow/simulation/call_tree.py names them.
  enum : uint32_t { kUnnamed, kInterrupts, kDeeper };

  struct Node {
    uint32_t parent, function, depth;
    Tally own;
  };
  struct Total {
    uint64_t cycles = 0, calls = 0;  // the cycles are inclusive
  };

  CallTree(size_t functions, Local local) : totals_(functions) {
    push(kUnnamed, 0, false, local);
    restart();
  }

  Local &local() { return frames().back().local; }

  // Forgets the counts, but not where the program is.
  void restart() {
    nodes = {{0, kUnnamed, 0, {}}};
    children_.clear();
    totals_.assign(totals_.size(), {});
    for (Level &level : levels_) {
      level.clock = 0;
      for (Frame &frame : level.frames) frame.node = frame.since = 0;
    }
  }

  // The next instruction lies in `function`. If no call or return led there, a jump did, or the code before
  // ran on into it.
  void reach(uint32_t function, bool at_entry, bool jumped) {
    if (function == frames().back().function) return;
    if (!at_entry && is_active(function)) {
      // A longjmp, or a return past a frame.
      while (frames().back().function != function) pop();
      return;
    }
    // A tail call. Functions that pass control round in a circle must not grow the stack.
    const Local kept = local();
    for (size_t index = frames().size(); index--;) {
      if (frames()[index].function == function) {
        while (frames().size() > index + 1) pop();
        frames().back().is_new = true;
        frames().back().is_call = jumped;
        local() = kept;
        return;
      }
      if (frames()[index].call_pc) break;
    }
    push(function, 0, at_entry && jumped, kept);
  }

  // A call to a label in the middle of the same function needs a frame, but is no call of that function.
  void call(uint32_t call_pc, uint32_t function, bool at_entry) {
    push(function, call_pc, at_entry || function != frames().back().function, local());
  }

  void return_to(uint32_t target) {
    size_t index = frames().size() - 1;
    while (index && !frames()[index].call_pc) index--;
    if (!index || !Instruction::returns_to(frames()[index].call_pc, target)) return;
    while (frames().size() > index) pop();
  }

  // A handler is no part of the function that it interrupts, so it gets a stack and a root of its own.
  void interrupt() {
    const Local interrupted = local();
    if (level_ + 1 == kLevels) leave_interrupt();
    level_++;
    push(kInterrupts, 0, true, interrupted);
  }

  void leave_interrupt() {
    if (!level_) return;
    while (!frames().empty()) pop();
    level_--;
  }

  void count(uint64_t cycles, uint64_t instructions) {
    if (!frames().back().node) find_nodes();
    Tally &own = nodes[frames().back().node].own;
    own.cycles += cycles;
    own.instructions += instructions;
    levels_[level_].clock += cycles;
    take_calls(true);
  }

  // A call counts if its first instruction lies in the window.
  void take_calls(bool measured) {
    for (auto frame = frames().rbegin(); frame != frames().rend() && frame->is_new; ++frame) {
      frame->is_new = false;
      if (!measured || !frame->is_call) continue;
      totals_[frame->function].calls++;
      nodes[frame->node].own.entries++;
    }
  }

  // By function, with the time of the functions that have not returned yet.
  std::vector<Total> totals() const {
    std::vector<Total> all = totals_;
    for (const Level &level : levels_) {
      for (const Frame &frame : level.frames) {
        if (frame.outermost) all[frame.function].cycles += level.clock - frame.since;
      }
    }
    return all;
  }

  std::vector<Node> nodes;  // parents first; node 0 stands above the roots

 private:
  struct Frame {
    uint32_t function, call_pc;  // call_pc is 0 after a tail call
    uint32_t node;               // 0 until the frame has a cycle in the window
    uint64_t since;
    bool is_new, is_call;
    bool outermost;  // of this function's frames
    Local local;
  };
  struct Level {
    std::vector<Frame> frames;
    std::vector<bool> active;  // by function
    uint64_t clock = 0;        // the window's cycles at this level
  };
  static constexpr size_t kLevels = 8, kMaxFrames = 1 << 18, kMaxNodes = 1 << 14, kMaxDepth = 48;

  std::vector<Frame> &frames() { return levels_[level_].frames; }
  bool is_active(uint32_t function) { return levels_[level_].active[function]; }

  void push(uint32_t function, uint32_t call_pc, bool is_call, Local local) {
    Level &level = levels_[level_];
    // No stack in this RAM is so deep: these are calls that never return.
    if (level.frames.size() == kMaxFrames) pop();
    level.active.resize(totals_.size());
    level.frames.push_back(
        {function, call_pc, 0, level.clock, true, is_call, !level.active[function], local});
    level.active[function] = true;
  }

  void pop() {
    Level &level = levels_[level_];
    const Frame &frame = level.frames.back();
    if (frame.outermost) {
      totals_[frame.function].cycles += level.clock - frame.since;
      level.active[frame.function] = false;
    }
    level.frames.pop_back();
  }

  void find_nodes() {
    size_t index = frames().size();
    while (index && !frames()[index - 1].node) index--;
    for (; index < frames().size(); index++) {
      frames()[index].node = child(index ? frames()[index - 1].node : 0, frames()[index].function);
    }
  }

  // A function that calls itself stays in its node. Past the limits, one node takes all that lies deeper.
  uint32_t child(uint32_t parent, uint32_t function) {
    if (parent && (nodes[parent].function == function || nodes[parent].function == kDeeper)) return parent;
    const bool full = nodes.size() >= kMaxNodes || nodes[parent].depth >= kMaxDepth;
    if (full && !children_.count({parent, function})) function = kDeeper;
    const auto [found, is_new] = children_.try_emplace({parent, function}, nodes.size());
    if (is_new) nodes.push_back({parent, function, nodes[parent].depth + 1, {}});
    return found->second;
  }

  std::vector<Total> totals_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> children_;  // by parent and function
  Level levels_[kLevels];
  size_t level_ = 0;
};

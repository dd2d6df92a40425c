// The RAM between a program and its buffers: the heap grows up into it, and the stack down.
#pragma once

#include <algorithm>

#include "job.h"

class FreeMemory {
 public:
  explicit FreeMemory(Range room) : room_(room), floor_(room.start), base_(room.end()), frame_(base_) {}

  // Depth counts from here.
  void enter(uint32_t sp) { base_ = frame_ = sp; }
  void forget_depth() { deepest_ = UINT32_MAX; }
  void reach_frame() { reach(frame_); }
  void reach(uint32_t address) {
    if (room_.size && floor_ <= address && address <= room_.end()) deepest_ = std::min(deepest_, address);
  }

  // Tight assembly may borrow sp for data, and data may look like an address in the stack. So a value
  // counts only if it is one step from the last true stack pointer, or returns to a frame above that.
  // False if the stack has overflowed.
  bool move_stack_pointer(uint32_t from, uint32_t to, bool by_a_step) {
    if (!room_.size) return true;
    const bool steps = by_a_step && from == frame_;
    if (steps || (frame_ <= to && to <= room_.end())) frame_ = to;
    return !steps || to >= floor_;
  }

  // An access through sp shows where the frame is.
  void use_as_frame(uint32_t sp) { frame_ = sp; }

  // Far below every frame, an access is a stray one and no use of the stack.
  bool in_stack(uint32_t address, uint32_t sp) const {
    if (!room_.holds(address) || address < floor_) return false;
    return address + kBelowFrameBytes >= frame_ || (floor_ <= sp && sp <= address);
  }

  // Takes what sbrk gave. False if the heap has run into the stack.
  bool grow_heap(uint32_t start, int32_t bytes) {
    if (!heap_.size) heap_.start = start;
    const uint32_t end = start + std::max(bytes, 0);
    heap_.size = std::max(heap_.end(), end) - heap_.start;
    if (start >= room_.end() || end <= floor_) return true;
    floor_ = end;
    return floor_ <= frame_;
  }

  Range heap() const { return heap_; }
  uint32_t stack_bytes() const { return deepest_ < base_ ? base_ - deepest_ : 0; }

 private:
  static constexpr uint32_t kBelowFrameBytes = 0x10000;

  Range room_, heap_;
  uint32_t floor_, base_, frame_, deepest_ = UINT32_MAX;
};

// Simple System's console, halt register and timer, and one register of ours for a return value.
#pragma once

#include <string>

#include "bus.h"

class Devices {
 public:
  Response access(uint32_t address, bool write, uint32_t word, uint32_t byte_enables) {
    if (kControl.holds(address)) {
      if (write && byte_enables & 1) control(address - kControl.start, word);
      return {};
    }
    if (address - kTimer >= 16) return {0, true};

    const bool compare = address & 8;
    const int shift = address & 4 ? 32 : 0;
    uint64_t &value = compare ? compare_ : time_;
    const Response response{static_cast<uint32_t>(value >> shift)};
    if (write) {
      uint64_t mask = 0;
      for (int i = 0; i < 4; i++) mask |= (byte_enables >> i & 1 ? 0xFFull : 0) << (shift + 8 * i);
      value = (value & ~mask) | (uint64_t{word} << shift & mask);
      (compare ? compare_written_ : time_written_) = true;
      timer_used = true;
    }
    return response;
  }

  // The interrupt stays high until the compare register is written.
  void tick() {
    interrupt = (interrupt || time_ >= compare_) && !compare_written_;
    time_ += !time_written_;
    compare_written_ = time_written_ = false;
  }

  std::string console;
  uint32_t returned = 0;
  bool halted = false, interrupt = false, timer_used = false;

 private:
  static constexpr Range kControl{0x20000, 0x400};
  static constexpr uint32_t kTimer = 0x30000;
  static constexpr size_t kConsoleLimit = 1 << 20;

  void control(uint32_t offset, uint32_t word) {
    if (offset == 0x00 && console.size() < kConsoleLimit) console += static_cast<char>(word);
    if (offset == 0x08 && word & 1) halted = true;
    if (offset == 0x10) returned = word;
  }

  uint64_t time_ = 0, compare_ = 0;
  bool compare_written_ = false, time_written_ = false;
};

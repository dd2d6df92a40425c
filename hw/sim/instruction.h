// The little that the testbench needs to know of an instruction as it leaves the execute stage.
#pragma once

#include <cstdint>

struct Instruction {
  uint32_t pc;
  uint32_t word;  // decompressed
  uint32_t rs1_value;

  uint32_t opcode() const { return word & 0x7F; }
  uint32_t rd() const { return word >> 7 & 31; }
  uint32_t funct3() const { return word >> 12 & 7; }
  uint32_t rs1() const { return word >> 15 & 31; }

  bool is_jump() const { return opcode() == kJal || opcode() == kJalr; }
  bool is_call() const { return is_jump() && rd() != 0; }
  // An addition, a subtraction, or the `and` that aligns a frame.
  bool adjusts_sp() const {
    return (opcode() | 0x20) == 0x33 && (funct3() == 0 || funct3() == 7) && rd() == 2 && rs1() == 2;
  }

  uint32_t jump_target() const {
    const int32_t sign = static_cast<int32_t>(word);
    if (opcode() == kJalr) return (rs1_value + (sign >> 20)) & ~1u;
    return pc + ((sign >> 11 & 0xFFF00000) | (word & 0xFF000) | (word >> 9 & 0x800) | (word >> 20 & 0x7FE));
  }

  // Whether a jump to `target` returns from this call, which may have been compressed.
  static bool returns_to(uint32_t call_pc, uint32_t target) {
    return target == call_pc + 4 || target == call_pc + 2;
  }

  uint32_t csr() const { return opcode() == kSystem && funct3() & 3 ? word >> 20 : 0; }

  // The number of the event counter that it reads, or 0.
  uint32_t event_counter() const {
    return rd() && (csr() & ~0x9F) == kMcycle && (csr() & 31) >= 3 ? csr() & 31 : 0;
  }

  // Our two markers; and what starts, stops or writes the cycle counter.
  enum class Counting { kUnchanged, kBegins, kEnds, kStarts, kStops, kClears };

  Counting counting() const {
    if (opcode() != kSystem) return Counting::kUnchanged;
    if (word == kRegionBegin) return Counting::kBegins;
    if (word == kRegionEnd) return Counting::kEnds;
    const uint32_t operation = funct3() & 3;
    if (csr() == kMcycle && (operation == kWrite || rs1())) return Counting::kClears;
    if (csr() != kMcountinhibit) return Counting::kUnchanged;
    const bool bit = (funct3() & 4 ? rs1() : rs1_value) & 1;
    if (operation == kWrite) return bit ? Counting::kStops : Counting::kStarts;
    if (!bit) return Counting::kUnchanged;
    return operation == kSet ? Counting::kStops : Counting::kStarts;
  }

  static constexpr uint32_t kSystem = 0x73, kWrite = 1, kSet = 2, kMcycle = 0xB00, kMcountinhibit = 0x320;
  // They clear and set bit 1 of mcountinhibit, which is always 0, so the core's counters run on.
  static constexpr uint32_t kRegionBegin = 0x32017073, kRegionEnd = 0x32016073;
  static constexpr uint32_t kJal = 0x6F, kJalr = 0x67;
};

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

  enum class Counting { kUnchanged, kStarts, kStops };

  // What a write to mcountinhibit does to the cycle counter.
  Counting counting() const {
    if ((word & 0xFFF0007F) != 0x32000073) return Counting::kUnchanged;
    const bool bit = (funct3() & 4 ? rs1() : rs1_value) & 1;
    switch (funct3() & 3) {
      case 1:
        return bit ? Counting::kStops : Counting::kStarts;
      case 2:
        return bit ? Counting::kStops : Counting::kUnchanged;
      case 3:
        return bit ? Counting::kStarts : Counting::kUnchanged;
      default:
        return Counting::kUnchanged;
    }
  }

  static constexpr uint32_t kJal = 0x6F, kJalr = 0x67;
};

// Gives the registers of uploaded extensions the values that silicon might wake up with.
#pragma once

#include <algorithm>
#include <random>
#include <type_traits>
#include <vector>

#include "job.h"
#include "verilated.h"

class Vdse_sim_top;

// FNV-1a, a word at a time.
struct Digest {
  void add(uint64_t word) { value = (value ^ word) * 0x100000001B3; }
  uint64_t value = 0xCBF29CE484222325;
};

// One copy of a register in the model's memory: equal elements, each in the low bits of its bytes.
class UnitRegister {
 public:
  template <typename Variable>
  UnitRegister(uint32_t index, Variable &variable, size_t bits)
      : index(index), bytes_(reinterpret_cast<uint8_t *>(&variable)), size_(sizeof variable) {
    using Element = typename ElementOf<Variable>::Type;
    // Where the members of an unpacked struct end is not known, so only bit 0 of each byte is set.
    constexpr bool packed = std::is_integral_v<Element> || IsWide<Element>::value;
    element_bytes_ = packed ? sizeof(Element) : 1;
    element_bits_ = packed ? bits / (size_ / element_bytes_) : 1;
  }

  template <typename Source>
  void fill(Source next_byte) {
    for (size_t i = 0; i < size_; i++) {
      const size_t below = 8 * (i % element_bytes_);
      const size_t used = below < element_bits_ ? std::min<size_t>(element_bits_ - below, 8) : 0;
      bytes_[i] = next_byte() & ((1u << used) - 1);
    }
  }

  void add_to(Digest &digest) const {
    for (size_t i = 0; i < size_; i++) digest.add(bytes_[i]);
  }

  uint32_t index;  // in the list of the lint step

 private:
  template <typename T>
  struct ElementOf {
    using Type = T;
  };
  template <typename T, size_t Count>
  struct ElementOf<VlUnpacked<T, Count>> : ElementOf<T> {};
  template <typename T>
  struct IsWide : std::false_type {};
  template <size_t Words>
  struct IsWide<VlWide<Words>> : std::true_type {};

  uint8_t *bytes_;
  size_t size_, element_bytes_, element_bits_;
};

// These two are generated for each core, by flow/simulation/register_table.py.
std::vector<UnitRegister> unit_registers(Vdse_sim_top &top);
void settle(Vdse_sim_top &top);  // evaluates all combinational logic, as Verilator does at the start

// A register's value follows from the seed and its place in the list, whichever others are chosen.
inline void power_up(std::vector<UnitRegister> &registers, const PowerUp &wanted, bool inverse) {
  for (size_t copy = 0; copy < registers.size(); copy++) {
    UnitRegister &each = registers[copy];
    const auto &only = wanted.only;
    const bool chosen = only.empty() || std::find(only.begin(), only.end(), each.index) != only.end();
    const uint32_t seed = chosen ? wanted.seed : 0;
    const uint32_t flip = seed % 2 != inverse ? ~0u : 0;
    if (seed / 2 == 0) {
      each.fill([&] { return flip; });
    } else {
      std::mt19937 random(seed / 2 * 1000003 + copy);
      each.fill([&] { return random() ^ flip; });
    }
  }
}

// For each index, a digest of what its copies hold.
inline std::vector<uint64_t> register_digests(const std::vector<UnitRegister> &registers) {
  std::vector<Digest> digests(registers.empty() ? 0 : registers.back().index + 1);
  for (const UnitRegister &each : registers) each.add_to(digests[each.index]);
  std::vector<uint64_t> values;
  for (const Digest &digest : digests) values.push_back(digest.value);
  return values;
}

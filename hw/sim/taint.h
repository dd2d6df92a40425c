// Follows secrets through the retired instructions, and notes what each branch, address and operand of
// variable time did in the window. flow/timing_check writes the plan, and judges the report.
//
// The plan has one command a line, in decimal:
//
//   secret ADDRESS SIZE SOURCE                    memory that is secret at reset; SOURCE is one bit
//   custom MASK MATCH UNIT RS1 RS2 RD WIDE ANEW   an extension's instruction: whether it has each operand,
//                                                 a bit for each register of the wide port, and whether it
//                                                 replaces all that the unit holds
//   device ADDRESS SIZE UNIT                      an extension on the bus
//   slow_multiplier
//
// Each run adds one line of JSON to the report.
#pragma once

#include <algorithm>
#include <fstream>
#include <map>
#include <tuple>

#include "Vdse_sim_top.h"
#include "instruction.h"
#include "ram.h"
#include "secret_bits.h"

class Taint {
 public:
  explicit Taint(const Settings &settings) : report_path_(settings.taint_report) {
    std::ifstream plan(settings.taint_plan);
    for (std::string command; plan >> command;) {
      Range range;
      uint32_t number;
      if (command == "secret" && plan >> range.start >> range.size >> number) {
        mark(range, {0xFF, uint16_t(number)});
      } else if (command == "device" && plan >> range.start >> range.size >> number) {
        devices_.push_back({range, number});
      } else if (Custom c; command == "custom" && plan >> c.mask >> c.match >> c.unit >> c.rs1 >> c.rs2 >>
                                                      c.rd >> c.wide >> c.anew) {
        customs_.push_back(c);
      } else if (command == "slow_multiplier") {
        slow_multiplier_ = true;
      } else {
        throw std::runtime_error("cannot read the command " + command);
      }
    }
    if (!plan.eof()) throw std::runtime_error("cannot read " + settings.taint_plan);
  }

  void observe(const Vdse_sim_top &top, bool measured) {
    if (top.probe_stall_o & kWaitsForExtension) waited_++;
    if (top.probe_stall_o & kWaitsForMemory) waited_for_bus_++;
    if (!top.probe_retire_o) return;
    now_ = {top.probe_pc_o, top.probe_instr_o, top.probe_rs1_o};
    measured_ = measured;
    execute({top.probe_rs1_o, registers_[now_.rs1()]}, {top.probe_rs2_o, registers_[rs2()]},
            top.probe_fixed_timing_o);
    waited_ = waited_for_bus_ = 0;
  }

  // Forgets the window so far, but not what is secret.
  void restart() {
    sites_.clear();
    used_ = 0;
  }

  void report() const {
    std::ofstream out(report_path_, std::ios::app);
    out << "{\"marked\":" << marked_ << ",\"used\":" << int{used_} << ",\"sites\":[";
    const char *separator = "";
    for (const auto &[key, site] : sites_) {
      const auto [pc, caller, kind, secret] = key;
      out << separator << '[' << pc << ',' << caller << ",\"" << kKindNames[kind] << "\","
          << int{site.sources} << ',' << site.word << ',' << site.count << ',' << site.effects << ','
          << site.operands << ',' << site.ways << ",[";
      for (size_t i = 0; i < site.callers.size(); i++) out << (i ? "," : "") << site.callers[i];
      out << "]]";
      separator = ",";
    }
    if (!(out << "]}\n" << std::flush)) throw std::runtime_error("cannot write " + report_path_);
  }

 private:
  // The low five bits of `sources` are secrets that certainly reach a value. The next five are the same
  // secrets, where they went into an extension earlier and the value came out of it: whether the
  // extension kept them is unknown here, so the host compares runs.
  // kPublic is no secret: it marks what may differ between runs, so that the host can tell why they do.
  static constexpr uint16_t kMarked = 8, kPublic = 0x400;
  static uint16_t as_possible(uint16_t sources) { return (sources & 0x1F) << 5 | (sources & ~0x1F); }

  enum Kind { kBranch, kLoad, kStore, kJump, kMultiply, kDivide, kExtension };
  static constexpr const char *kKindNames[] = {"branch",   "load",   "store",    "jump",
                                               "multiply", "divide", "extension"};
  static constexpr uint32_t kWaitsForMemory = 1, kWaitsForExtension = 1 << 6, kSp = 2;
  static constexpr size_t kMaxCalls = 1 << 18, kMaxSites = 1 << 16, kCallersKept = 6, kCallsSearched = 32;

  struct Custom {
    uint32_t mask, match, unit;
    bool rs1, rs2, rd;
    uint32_t wide;
    bool anew;
  };
  struct Byte {
    uint8_t bits = 0;
    uint16_t sources = 0;
  };
  struct Site {
    uint16_t sources = 0;
    uint32_t word = 0, ways = 0;  // of a branch: 1 if it fell through, 2 if it was taken
    uint64_t count = 0;
    uint64_t effects = 0, operands = 0;  // hashes of what it did each time, and of the values that it read
    std::vector<uint32_t> callers;       // the first time, innermost first
  };

  uint32_t rs2() const { return now_.word >> 20 & 31; }
  uint32_t immediate() const { return static_cast<int32_t>(now_.word) >> 20; }

  void execute(Operand a, Operand b, bool fixed_timing) {
    for (const Custom &custom : customs_) {
      if ((now_.word & custom.mask) == custom.match) return extension(custom, a, b);
    }
    switch (now_.opcode()) {
      case 0x03:
        return load(a);
      case 0x23:
        return store(a, b.secret);
      case 0x13:
        return compute(a, {immediate(), {}});
      case 0x33:
        if (now_.word >> 25 == 1 && !fixed_timing) multiply_or_divide(b);
        if (!now_.rd() && now_.word >> 25 == 0 && (now_.funct3() | 1) == 3) return hint(a.value, b.value);
        return compute(a, b);
      case 0x63:
        return branch(a, b);
      case Instruction::kJal:
      case Instruction::kJalr:
        return jump(a);
      case 0x73:
        return control_register(a.secret);
      case 0x17:  // auipc
      case 0x37:  // lui
        return write({});
    }
  }

  void write(Secrecy result) {
    if (now_.rd()) registers_[now_.rd()] = result;
  }

  void use(Secrecy secret) {
    if (measured_) used_ |= secret.sources & ~kPublic;
  }

  void compute(Operand a, Operand b) {
    Secrecy read = a.secret | b.secret;
    use(read);
    // RV32B's cmix, cmov and funnel shifts have a third register.
    const bool as_shift = now_.opcode() == 0x33 ? (now_.funct3() & 3) == 1 : now_.funct3() == 5;
    const bool has_rs3 = as_shift && now_.word >> 26 & 1;
    if (has_rs3) return write((read | registers_[now_.word >> 27]).whole());
    write(read.with(secret_bits::of_result(now_.word, a, b)));
  }

  // Ibex's divider ends early only for a divisor of zero. Its slow multiplier ends `mul`, but not `mulh`,
  // after the highest set bit of rs2.
  void multiply_or_divide(Operand b) {
    if (now_.funct3() & 4) {
      note(kDivide, b.lowest() ? Secrecy{} : b.secret, b.value == 0, b.value);
    } else if (now_.funct3() == 0 && slow_multiplier_) {
      const bool varies = b.secret.bits > std::max(b.lowest(), 1u);
      note(kMultiply, varies ? b.secret : Secrecy{}, __builtin_clz(b.value | 1), b.value);
    }
  }

  void branch(Operand a, Operand b) {
    const uint32_t funct3 = now_.funct3();
    const Secrecy read = a.secret | b.secret;
    use(read);
    const bool less = funct3 < 6 ? a.as_signed().value < b.as_signed().value : a.value < b.value;
    const bool taken = (funct3 < 4 ? a.value == b.value : less) != (funct3 & 1);
    const bool depends = now_.rs1() != rs2() && secret_bits::can_change_branch(funct3, a, b);
    note(kBranch, depends ? read : Secrecy{}, taken, uint64_t{a.value} << 32 | b.value);
  }

  void jump(Operand base) {
    const uint32_t target = now_.jump_target();
    const bool indirect = now_.opcode() == Instruction::kJalr;
    const bool returns = indirect && !now_.rd() && return_to(target);
    if (indirect && (base.secret || !returns)) note(kJump, base.secret, target, target);
    if (now_.is_call() && calls_.size() < kMaxCalls) calls_.push_back(now_.pc);
    write({});
  }

  // After a longjmp, a return passes over calls that never returned.
  bool return_to(uint32_t target) {
    for (size_t depth = 1; depth <= std::min(calls_.size(), kCallsSearched); depth++) {
      if (!Instruction::returns_to(calls_[calls_.size() - depth], target)) continue;
      calls_.resize(calls_.size() - depth);
      return true;
    }
    return false;
  }

  uint32_t access(Kind kind, Operand base, uint32_t offset) {
    const uint32_t address = base.value + offset;
    if (base.secret || now_.rs1() != kSp) note(kind, base.secret, address, address);
    return address;
  }

  // What is read from, or written to, a secret address is secret too.
  void load(Operand base) {
    const uint32_t address = access(kLoad, base, immediate()), size = 1 << (now_.funct3() & 3);
    Secrecy loaded = base.secret.whole();
    loaded = loaded | transfer(address, {});
    for (uint32_t i = 0; i < size; i++) {
      if (!kRam.holds(address + i)) continue;
      const Byte byte = memory_[address + i - kRam.start];
      loaded = loaded | Secrecy{uint32_t{byte.bits} << 8 * i, byte.sources};
    }
    const uint32_t unused = 32 - 8 * size, top = loaded.bits << unused;
    loaded = loaded.with(now_.funct3() & 4 ? top >> unused : static_cast<int32_t>(top) >> unused);
    // To save and restore a register is no use of it.
    if (now_.rs1() != kSp) use(loaded);
    write(loaded);
  }

  void store(Operand base, Secrecy data) {
    const uint32_t address = access(kStore, base, (immediate() & ~31u) | now_.rd());
    const Secrecy stored = data | base.secret.whole();
    if (now_.rs1() != kSp) use(stored);
    transfer(address, stored);
    for (uint32_t i = 0; i < 1u << (now_.funct3() & 3); i++) {
      mark({address + i, 1}, stored.with(stored.bits >> 8 * i & 0xFF));
    }
  }

  void mark(Range range, Secrecy secret) {
    for (uint32_t i = 0; i < range.size && kRam.holds(range.start + i); i++) {
      memory_[range.start + i - kRam.start] = {uint8_t(secret.bits), secret.sources};
    }
  }

  // dse_secret and dse_public are `slt` and `sltu` to x0, which the ISA leaves for custom hints.
  void hint(uint32_t address, uint32_t size) {
    const bool secret = now_.funct3() == 2;
    marked_ |= secret && size;
    mark({address, size}, {0xFF, secret ? kMarked : kPublic});
  }

  // Gives what a device at this address may answer.
  Secrecy transfer(uint32_t address, Secrecy given) {
    for (const auto &[range, number] : devices_) {
      if (!range.holds(address)) continue;
      const Secrecy held = held_by(units_[number] |= given.sources);
      note(kExtension, held, waited_for_bus_, waited_for_bus_);
      return held;
    }
    return {};
  }

  static Secrecy held_by(uint16_t unit) { return unit ? Secrecy{~0u, as_possible(unit)} : Secrecy{}; }

  void extension(const Custom &custom, Operand a, Operand b) {
    Secrecy read = (custom.rs1 ? a.secret : Secrecy{}) | (custom.rs2 ? b.secret : Secrecy{});
    for (uint32_t index = 0; index < 32; index++) {
      if (custom.wide >> index & 1) read = read | registers_[index];
    }
    uint16_t &unit = units_[custom.unit];
    if (custom.anew) unit = 0;
    const Secrecy result = read.whole() | held_by(unit);
    unit |= read.sources;
    use(result);
    // Only the RTL knows whether its time depends on the operands.
    note(kExtension, held_by(unit), waited_, waited_);
    if (custom.rd) write(result);
    // It may leave any of the wide port's registers as they are, or fill them from the others.
    for (uint32_t index = 0; index < 32; index++) {
      if (custom.wide >> index & 1) registers_[index] = registers_[index] | held_by(unit);
    }
  }

  void control_register(Secrecy source) {
    if (!now_.funct3()) return;
    Secrecy &held = control_registers_[now_.word >> 20];
    const Secrecy old = held, given = now_.funct3() & 4 ? Secrecy{} : source;
    held = (now_.funct3() & 3) == 1 ? given : old | given;
    write(old);
  }

  // Public sites are noted too: a secret that travels by control flow alone shows only in their differences.
  void note(Kind kind, Secrecy secret, uint32_t effect, uint64_t operands) {
    if (!measured_) return;
    use(secret);
    const bool is_secret = secret.sources & ~kPublic;
    const uint32_t caller = is_secret && !calls_.empty() && sites_.size() < kMaxSites ? calls_.back() : 0;
    Site &site = sites_[{now_.pc, caller, kind, is_secret}];
    if (!site.count++) {
      site.word = now_.word;
      site.callers.assign(calls_.rbegin(), calls_.rbegin() + std::min(calls_.size(), kCallersKept));
    }
    site.sources |= secret.sources;
    if (kind == kBranch) site.ways |= 1 << effect;
    site.effects = mix(site.effects, effect);
    site.operands = mix(site.operands, operands);
  }

  static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15 + 1;
    return hash ^ hash >> 29;
  }

  std::string report_path_;
  std::vector<Custom> customs_;
  std::vector<std::pair<Range, uint32_t>> devices_;
  bool slow_multiplier_ = false;

  Secrecy registers_[32];
  std::vector<Byte> memory_ = std::vector<Byte>(kRam.size);
  std::map<uint32_t, Secrecy> control_registers_;
  std::map<uint32_t, uint16_t> units_;  // the sources of all that each extension was given

  Instruction now_{};
  bool measured_ = false, marked_ = false;
  uint32_t waited_ = 0, waited_for_bus_ = 0;
  uint16_t used_ = 0;
  std::vector<uint32_t> calls_;
  std::map<std::tuple<uint32_t, uint32_t, Kind, bool>, Site> sites_;  // by pc, caller, kind and secrecy
};

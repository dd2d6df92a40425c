// Watches the core: opens and closes the measured window, counts in it, and finds faults.
#pragma once

#include <algorithm>
#include <array>

#include "Vdse_sim_top.h"
#include "devices.h"
#include "outcome.h"

class Monitor {
 public:
  Monitor(const Settings &settings, const Job &job, const Devices &devices, Outcome &outcome)
      : settings_(settings),
        job_(job),
        devices_(devices),
        outcome_(outcome),
        stack_base_(settings.stack.end()),
        frame_(stack_base_) {
    if (settings.profile) outcome.profile.emplace(settings.phases);
    if (settings.window == Window::kWhole) open();
  }

  // Takes one settled cycle, and says whether it lies in the window.
  bool observe(const Vdse_sim_top &top) {
    const Instruction instruction{top.probe_pc_o, top.probe_instr_o, top.probe_rs1_o};
    const bool retires = top.probe_retire_o;
    // The instruction that ends a region is no part of it.
    if (retires && open_ && settings_.window == Window::kRegions &&
        instruction.counting() == Instruction::Counting::kStops) {
      close();
    }
    const bool measured = open_;
    if (measured) count(top);

    // With a writeback stage, this cycle's register write belongs to the instruction before.
    if (top.probe_rf_we_o && settings_.writeback_stage) write_register(top);
    if (retires) retire(instruction);
    if (top.probe_rf_we_o && !settings_.writeback_stage) write_register(top);

    if (top.data_gnt_o) check_access(top, measured);
    if (top.probe_trap_o) trap(top);
    if (top.alerts_o) fail({"alert", top.probe_pc_o, top.alerts_o});
    if (!retires && ++idle_ >= kPatience) check_idle(top);
    return measured;
  }

  void finish() {
    if (open_) close();
    if (deepest_ < stack_base_) outcome_.stack_bytes = stack_base_ - deepest_;
  }

  void fail(Fault fault) {
    if (!outcome_.fault) outcome_.fault = fault;
  }

  uint32_t last_pc() const { return last_.pc; }
  bool call_is_over() const { return call_ == Call::kOver && !open_; }

 private:
  enum class Call { kAhead, kRunning, kReturning, kOver };
  static constexpr uint32_t kPatience = 100000;            // cycles without an instruction
  static constexpr uint32_t kGuardBytes = 0x10000;         // below the stack
  static constexpr uint32_t kSavedRegisters = 0x0FFC031C;  // sp, gp, tp, s0-s11
  static constexpr size_t kMaxTraps = 1 << 16;
  static constexpr int kSp = 2;

  void open() {
    open_ = true;
    outcome_.windows++;
    reach(frame_);
  }

  void close() {
    open_ = false;
    if (outcome_.profile) outcome_.profile->settle();
  }

  static Activity activity(const Vdse_sim_top &top) {
    if (top.probe_retire_o) return kRetire;
    if (!top.probe_valid_o) return top.core_sleep_o ? kOther : kFetch;
    if (top.probe_dummy_o) return kDummy;
    // A load hazard also shows as a wait for memory, when the memory has wait states.
    if (top.probe_stall_o) return static_cast<Activity>(__builtin_ctz(top.probe_stall_o));
    return kOther;
  }

  void count(const Vdse_sim_top &top) {
    Counters &counters = outcome_.counters;
    counters.cycles++;
    counters.activity[activity(top)]++;
    counters.fetches += top.instr_gnt_o;
    if (top.data_gnt_o) (top.data_we_o ? counters.stores : counters.loads)++;
    for (int ram = 0, requests = top.probe_ram_req_o; requests; ram++, requests >>= 1) {
      if (!(requests & 1)) continue;
      const bool write = top.probe_ram_write_o >> ram & 1;
      (write ? counters.cache_written_bits : counters.cache_read_bits) += settings_.ram_widths[ram];
    }
    if (outcome_.profile) outcome_.profile->count_cycle();
  }

  void retire(const Instruction &instruction) {
    idle_ = 0;
    last_ = instruction;
    if (open_) {
      if (!outcome_.first_pc) outcome_.first_pc = instruction.pc;
      outcome_.last_pc = instruction.pc;
      if (outcome_.profile) outcome_.profile->retire(instruction);
    }
    if (call_ == Call::kReturning) check_saved_registers();
    if (instruction.is_jump()) jump(instruction);
    if (settings_.window == Window::kRegions && !open_ &&
        instruction.counting() == Instruction::Counting::kStarts) {
      open();
    }
  }

  void jump(const Instruction &instruction) {
    const uint32_t target = instruction.jump_target();
    if (target == instruction.pc && !devices_.timer_used && !devices_.halted) fail({"loop", instruction.pc});

    past_call_site_ |= !settings_.call_site || instruction.pc == settings_.call_site;
    const bool wanted = settings_.call_target ? target == settings_.call_target : settings_.call_site != 0;
    if (call_ == Call::kAhead && past_call_site_ && wanted && instruction.is_call()) {
      call_ = Call::kRunning;
      call_pc_ = instruction.pc;
      at_call_ = registers_;
      stack_base_ = frame_ = registers_[kSp];
      if (settings_.window == Window::kCall) open();
    } else if (call_ == Call::kRunning && Instruction::returns_to(call_pc_, target)) {
      call_ = Call::kReturning;
      return_pc_ = instruction.pc;
      outcome_.call_returned = true;
      if (open_ && settings_.window != Window::kWhole) close();
    }
  }

  // Code that keeps no promise to its caller would save cycles that every honest one pays.
  void check_saved_registers() {
    call_ = Call::kOver;
    if (settings_.call_target) return;  // an inner routine may have a convention of its own
    for (uint32_t index = 0; index < 32; index++) {
      if (kSavedRegisters >> index & 1 && registers_[index] != at_call_[index]) {
        fail({"saved-register", return_pc_, index});
      }
    }
  }

  void write_register(const Vdse_sim_top &top) {
    const uint32_t value = top.probe_rf_wdata_o;
    if (top.probe_rf_waddr_o == kSp && settings_.stack.size) move_stack_pointer(value);
    registers_[top.probe_rf_waddr_o] = value;
  }

  // Tight assembly may borrow sp for data, and data may look like an address in the stack. So a value
  // counts only if it is one step from the last true stack pointer, or returns to a frame above that.
  void move_stack_pointer(uint32_t value) {
    if (last_.adjusts_sp() && registers_[kSp] == frame_) {
      if (value < settings_.stack.start) fail({"stack-overflow", last_.pc, value});
      frame_ = value;
    } else if (frame_ <= value && value <= settings_.stack.end()) {
      frame_ = value;
    }
    if (open_) reach(frame_);
  }

  bool in_stack(uint32_t address) const {
    return settings_.stack.size && address - settings_.stack.start <= settings_.stack.size;
  }

  void reach(uint32_t address) {
    if (in_stack(address)) deepest_ = std::min(deepest_, address);
  }

  void check_access(const Vdse_sim_top &top, bool measured) {
    const uint32_t address = top.data_addr_o;
    if (settings_.stack.holds(address)) {
      if (measured) reach(address);
      if (Instruction{0, top.probe_instr_o, 0}.rs1() == kSp) frame_ = top.probe_rs1_o;
    } else if (top.data_we_o && !job_.writable.empty() && kRam.holds(address)) {
      for (uint32_t byte = address; byte < address + 4; byte++) {
        if (top.data_be_o >> (byte & 3) & 1) check_write(top.probe_pc_o, byte);
      }
    }
  }

  void check_write(uint32_t pc, uint32_t address) {
    for (const Range &range : job_.writable) {
      if (range.holds(address)) return;
    }
    const bool below_stack = settings_.stack.start - address <= kGuardBytes;
    fail({below_stack ? "stack-overflow" : "stray-write", pc, address});
  }

  void trap(const Vdse_sim_top &top) {
    const Fault trap{"trap", top.probe_trap_pc_o, top.probe_trap_value_o, top.probe_trap_cause_o};
    const bool interrupt = trap.cause >> 31;
    if (!interrupt && !settings_.allow_traps) fail(trap);
    if (outcome_.traps.size() < kMaxTraps) outcome_.traps.push_back(trap);
  }

  void check_idle(const Vdse_sim_top &top) {
    if (!top.core_sleep_o) {
      fail({"stuck", top.probe_pc_o, top.probe_stall_o});
    } else if (!devices_.timer_used || devices_.interrupt) {
      fail({"asleep", last_.pc});
    }
    idle_ = 0;
  }

  const Settings &settings_;
  const Job &job_;
  const Devices &devices_;
  Outcome &outcome_;

  bool open_ = false, past_call_site_ = false;
  Call call_ = Call::kAhead;
  uint32_t call_pc_ = 0, return_pc_ = 0, idle_ = 0;
  uint32_t stack_base_, frame_, deepest_ = UINT32_MAX;
  Instruction last_{};
  std::array<uint32_t, 32> registers_{}, at_call_{};
};

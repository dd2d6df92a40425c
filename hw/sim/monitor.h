// Watches the core: opens and closes the measured window, counts in it, and finds faults.
#pragma once

#include <array>

#include "Vdse_sim_top.h"
#include "devices.h"
#include "free_memory.h"
#include "outcome.h"
#include "regions.h"
#include "taint.h"

class Monitor {
 public:
  Monitor(const Settings &settings, const Job &job, const Devices &devices, Outcome &outcome)
      : settings_(settings),
        job_(job),
        devices_(devices),
        outcome_(outcome),
        has_regions_(settings.window == Window::kRegions || settings.window == Window::kProgram),
        has_call_(settings.call_site || settings.call_target),
        memory_(settings.stack),
        watches_(settings.watches) {
    if (settings.profile) outcome.profile.emplace(settings);
    if (!settings.taint_plan.empty()) taint_.emplace(settings);
    if (settings.window == Window::kWhole || (settings.window == Window::kProgram && !has_call_)) open();
  }

  // Takes one settled cycle, and says whether it lies in the window.
  bool observe(const Vdse_sim_top &top) {
    const Instruction instruction{top.probe_pc_o, top.probe_instr_o, top.probe_rs1_o};
    const bool retires = top.probe_retire_o;
    // The instruction that ends a region is no part of it.
    if (retires && has_regions_ && open_ && ends_region(instruction)) close();
    const bool measured = open_;
    const bool stands = outcome_.restarts >= settings_.first_count;
    if (measured) count(top);
    if (taint_) taint_->observe(top, measured);

    // With a writeback stage, this cycle's register write belongs to the instruction before.
    if (top.probe_rf_we_o && settings_.writeback_stage) write_register(top);
    if (retires) retire(instruction);
    if (top.probe_rf_we_o && !settings_.writeback_stage) write_register(top);

    if (top.data_gnt_o) check_access(top, measured);
    if (top.probe_trap_o) trap(top);
    if (top.alerts_o) fail({"alert", top.probe_pc_o, top.alerts_o});
    if (!retires && ++idle_ >= kPatience) check_idle(top);
    return measured && stands;
  }

  void finish() {
    if (taint_) taint_->report();
    if (open_) close();
    outcome_.stack_bytes = memory_.stack_bytes();
    outcome_.heap = memory_.heap();
    outcome_.implied = regions_.implied();
    outcome_.watches = watches_.hits;
    if (!has_call_ && since_outermost_call_ <= kInstructionsToHalt) outcome_.status = outermost_result_;
  }

  void fail(Fault fault) {
    if (!outcome_.fault) outcome_.fault = fault;
  }

  uint32_t last_pc() const { return last_.pc; }
  bool call_is_over() const { return call_ == Call::kOver && !open_; }

 private:
  enum class Call { kAhead, kRunning, kReturning, kOver };
  static constexpr uint32_t kPatience = 100000;            // cycles without an instruction
  static constexpr uint32_t kSavedRegisters = 0x0FFC031C;  // sp, gp, tp, s0-s11
  static constexpr size_t kMaxTraps = 1 << 16;
  static constexpr uint32_t kInstructionsToHalt = 8;  // after main, in Simple System's start-up
  static constexpr int kRa = 1, kSp = 2, kA0 = 10;

  // A call that has not returned yet.
  struct Pending {
    uint32_t call_pc = 0;
    bool ends(uint32_t target) const { return call_pc && Instruction::returns_to(call_pc, target); }
  };

  void open() {
    if (open_) return;
    open_ = true;
    outcome_.windows++;
    memory_.reach_frame();
  }

  void restart(bool was_implied) {
    if (open_) close();
    if (!was_implied) outcome_.discarded_cycles += outcome_.counters.cycles;
    outcome_.restarts++;
    outcome_.counters = {};
    outcome_.windows = outcome_.first_pc = 0;
    if (outcome_.profile) outcome_.profile->restart();
    if (taint_) taint_->restart();
    memory_.forget_depth();
    watches_.restart();
  }

  bool ends_region(const Instruction &instruction) const {
    return Regions::closes(instruction.counting()) ||
           (triggered_ && instruction.is_jump() && instruction.jump_target() == stop_trigger_);
  }

  void follow(Instruction::Counting event) {
    if (!has_regions_ || call_ == Call::kOver) return;
    const bool was_implied = regions_.implied();
    const Regions::Move move = regions_.follow(event, open_);
    if (move == Regions::Move::kRestart) restart(was_implied);
    if (move != Regions::Move::kNone) open();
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
    counters.devices_reached |= top.probe_device_o;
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
    }
    if (outcome_.profile) outcome_.profile->retire(instruction, open_);
    watches_.touch(instruction.pc, open_);
    since_outermost_call_++;
    if (call_ == Call::kReturning) check_saved_registers();
    if (instruction.is_jump()) jump(instruction);
    if (instruction.csr()) {
      if (const uint32_t counter = instruction.event_counter()) outcome_.counters_read |= 1u << counter;
      follow(instruction.counting());
    }
  }

  void jump(const Instruction &instruction) {
    const uint32_t target = instruction.jump_target();
    if (target == instruction.pc && !devices_.timer_used && !devices_.halted) fail({"loop", instruction.pc});
    for (const Hook &hook : settings_.hooks) {
      if (hook.address == target) enter(hook, instruction);
    }
    if (sbrk_.ends(target)) leave_sbrk();
    if (start_trigger_.ends(target)) leave_start_trigger();
    if (instruction.pc == settings_.setup_site) {
      setup_ = {instruction.pc};
      setup_began_ = outcome_.total_cycles;
    } else if (setup_.ends(target)) {
      setup_ = {};
      outcome_.setup_cycles += outcome_.total_cycles - setup_began_;
    }
    if (!has_call_) follow_outermost_call(instruction, target);

    past_call_site_ |= !settings_.call_site || instruction.pc == settings_.call_site;
    const bool wanted = settings_.call_target ? target == settings_.call_target : settings_.call_site != 0;
    if (call_ == Call::kAhead && past_call_site_ && wanted && instruction.is_call()) {
      call_ = Call::kRunning;
      call_pc_ = instruction.pc;
      at_call_ = registers_;
      memory_.enter(registers_[kSp]);
      if (settings_.window == Window::kCall || (settings_.window == Window::kProgram && regions_.implied())) {
        open();
      }
    } else if (call_ == Call::kRunning && Instruction::returns_to(call_pc_, target)) {
      call_ = Call::kReturning;
      return_pc_ = instruction.pc;
      outcome_.call_returned = true;
      outcome_.status = registers_[kA0];
      if (open_ && settings_.window != Window::kWhole) close();
    }
  }

  void enter(const Hook &hook, const Instruction &instruction) {
    // A tail call returns to where ra points, as if it had been made just before that.
    const Pending call{instruction.is_call() ? instruction.pc : registers_[kRa] - 2};
    const uint32_t *given = &registers_[kA0];
    switch (hook.kind) {
      case Hook::kFatal:
        return fail({"fatal", instruction.pc, hook.address, 0, {given[0], given[1], given[2], given[3]}});
      case Hook::kExit:
        outcome_.status = given[0];
        return;
      case Hook::kSbrk:
        sbrk_ = call;
        sbrk_bytes_ = given[0];
        return;
      case Hook::kStartTrigger:
        start_trigger_ = call;
        return;
      case Hook::kStopTrigger:
        triggered_ = false;
        return;
    }
  }

  void leave_sbrk() {
    const uint32_t start = registers_[kA0];
    if (!kRam.holds(start)) {
      outcome_.heap_refused = true;
    } else if (!memory_.grow_heap(start, sbrk_bytes_)) {
      fail({"heap-overflow", sbrk_.call_pc, memory_.heap().size});
    }
    sbrk_ = {};
  }

  // Embench measures between its two triggers, unless they work the counter themselves.
  void leave_start_trigger() {
    start_trigger_ = {};
    if (open_ && !regions_.implied()) return;
    follow(Instruction::Counting::kBegins);
    triggered_ = true;
    for (const Hook &hook : settings_.hooks) {
      if (hook.kind == Hook::kStopTrigger) stop_trigger_ = hook.address;
    }
  }

  // Without symbols, main is the call that start-up code makes with no arguments, and then halts.
  void follow_outermost_call(const Instruction &instruction, uint32_t target) {
    if (outermost_.ends(target)) {
      outermost_ = {};
      outermost_result_ = registers_[kA0];
      since_outermost_call_ = 0;
    } else if (!outermost_.call_pc && instruction.is_call() && !registers_[kA0] && !registers_[kA0 + 1]) {
      outermost_ = {instruction.pc};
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
    if (top.probe_rf_waddr_o == kSp) {
      if (!memory_.move_stack_pointer(registers_[kSp], value, last_.adjusts_sp())) {
        fail({"stack-overflow", last_.pc, value});
      }
      if (open_) memory_.reach_frame();
    }
    registers_[top.probe_rf_waddr_o] = value;
  }

  void check_access(const Vdse_sim_top &top, bool measured) {
    const uint32_t address = top.data_addr_o;
    if (memory_.in_stack(address, registers_[kSp])) {
      if (measured) memory_.reach(address);
      if (Instruction{0, top.probe_instr_o, 0}.rs1() == kSp) memory_.use_as_frame(top.probe_rs1_o);
      return;
    }
    if (!kRam.holds(address) || !(top.data_we_o || settings_.watches.size())) return;
    if (top.data_we_o && measured && address < settings_.stack.end()) outcome_.kept_state = true;
    for (uint32_t byte = address; byte < address + 4; byte++) {
      if (!(top.data_be_o >> (byte & 3) & 1)) continue;
      watches_.touch(byte, measured);
      if (top.data_we_o && !may_write(byte)) fail({"stray-write", top.probe_pc_o, byte});
    }
  }

  bool may_write(uint32_t address) const {
    for (const Range &range : job_.writable) {
      if (range.holds(address)) return true;
    }
    return job_.writable.empty() || memory_.heap().holds(address);
  }

  void trap(const Vdse_sim_top &top) {
    const Fault trap{"trap", top.probe_trap_pc_o, top.probe_trap_value_o, top.probe_trap_cause_o};
    const bool interrupt = trap.cause >> 31;
    if (outcome_.profile) outcome_.profile->trap();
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
  const bool has_regions_, has_call_;
  Regions regions_;
  FreeMemory memory_;
  Watches watches_;
  std::optional<Taint> taint_;

  bool open_ = false, past_call_site_ = false;
  Call call_ = Call::kAhead;
  uint32_t call_pc_ = 0, return_pc_ = 0, idle_ = 0;
  Pending sbrk_, start_trigger_, setup_, outermost_;
  bool triggered_ = false;
  uint32_t stop_trigger_ = 0, sbrk_bytes_ = 0, outermost_result_ = 0;
  uint64_t setup_began_ = 0, since_outermost_call_ = kInstructionsToHalt + 1;
  Instruction last_{};
  std::array<uint32_t, 32> registers_{}, at_call_{};
};

// The waveform and the instruction trace of a stretch of the window.
#pragma once

#include <fstream>

#include "Vdse_sim_top.h"
#include "job.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

class DebugTrace {
 public:
  DebugTrace(const Settings &settings, Vdse_sim_top &top) : settings_(settings) {
    if (!settings.instruction_trace.empty()) events_.open(settings.instruction_trace);
#if VM_TRACE
    if (!settings.waveform.empty()) {
      top.trace(&waveform_, 99);
      waveform_.open(settings.waveform.c_str());
    }
#else
    if (!settings.waveform.empty()) throw std::runtime_error("this model was built without waveforms");
#endif
  }

  // Lines are `I cycle pc word`, `W register value` and `L|S address`, after the instruction that they belong
  // to or, for transfers, before it.
  void record(const Vdse_sim_top &top, bool measured) {
    active_ = measured && cycle_++ - settings_.trace_skip < settings_.trace_cycles;
    if (!active_) return;
    dump(0);
    if (!events_.is_open()) return;
    if (settings_.writeback_stage) register_write(top);
    if (top.data_gnt_o) events_ << (top.data_we_o ? "S " : "L ") << top.data_addr_o << '\n';
    if (top.probe_retire_o)
      events_ << "I " << cycle_ - 1 << ' ' << top.probe_pc_o << ' ' << top.probe_instr_o << '\n';
    if (!settings_.writeback_stage) register_write(top);
  }

  void record_falling_edge() {
    if (active_) dump(kPeriod / 2);
  }

 private:
  static constexpr uint64_t kPeriod = 10;

  void register_write(const Vdse_sim_top &top) {
    if (!top.probe_rf_we_o || !top.probe_rf_waddr_o) return;
    events_ << "W " << int{top.probe_rf_waddr_o} << ' ' << top.probe_rf_wdata_o << '\n';
  }

  void dump([[maybe_unused]] uint64_t offset) {
#if VM_TRACE
    if (waveform_.isOpen()) waveform_.dump((cycle_ - 1) * kPeriod + offset);
#endif
  }

  const Settings &settings_;
  std::ofstream events_;
  uint64_t cycle_ = 0;
  bool active_ = false;
#if VM_TRACE
  VerilatedFstC waveform_;
#endif
};

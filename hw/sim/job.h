// What the host asks of one run. The script that says so is described in job.cc.
#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

struct Range {
  uint32_t start = 0, size = 0;
  bool holds(uint32_t address) const { return address - start < size; }
  uint32_t end() const { return start + size; }
};

struct Bytes {
  uint32_t address;
  std::vector<uint8_t> data;
};

struct PhaseLabel {
  uint32_t address;
  uint32_t phase;  // from 1
};

// From `start` up to the next one, the code belongs to this function.
struct Code {
  uint32_t start, function;
  bool is_entry;
};

enum class Window { kCall, kRegions, kProgram, kWhole };

// A function of the program whose calls mean something to the testbench.
struct Hook {
  enum Kind { kFatal, kExit, kSbrk, kStartTrigger, kStopTrigger } kind;
  uint32_t address;
};

// Lasts from run to run.
struct Settings {
  bool bus_ecc = false;
  bool writeback_stage = false;
  uint32_t ram_widths[4] = {};

  uint32_t wait_states = 0;
  uint32_t jitter_seed = 0;  // not 0: each transfer waits a random time, up to wait_states
  uint64_t cycle_limit = 0;
  bool allow_traps = false;

  Window window = Window::kWhole;
  uint32_t call_site = 0;    // the measured call is the one made here,
  uint32_t call_target = 0;  // or, if this is set, the first one to here from then on
  uint32_t setup_site = 0;   // the calls made here set the program up
  uint32_t first_count = 0;  // no trace calls a cycle measured until the count has restarted this often
  Range stack;               // all that the stack and the heap may take
  std::vector<Hook> hooks;
  std::vector<Range> watches;

  bool profile = false;
  std::vector<PhaseLabel> phases;
  std::vector<Code> code;  // in order

  std::string taint_plan, taint_report;  // see taint.h

  std::string port_trace, model_states, instruction_trace, waveform;
  uint64_t trace_skip = 0, trace_cycles = 0;  // which cycles of the window the last two cover
};

// What the registers of uploaded extensions hold before the reset.
struct PowerUp {
  // 0 gives zeros, and other even seeds random bits. An odd seed gives the inverse of the one before.
  uint32_t seed = 0;
  std::vector<uint32_t> only;  // if any, the other registers hold zeros
};

struct Job {
  PowerUp power_up;
  std::vector<Bytes> loads;  // stay in memory for later runs
  std::vector<Bytes> writes;
  std::vector<Range> writable;  // empty: all of the RAM
  std::vector<Range> reads;
};

// Reads up to the next `run`; false at the end of the script.
bool read_job(std::istream &script, Settings &settings, Job &job);

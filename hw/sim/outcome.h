// What one run found.
#pragma once

#include <array>
#include <cstdio>
#include <optional>

#include "profile.h"
#include "ram.h"
#include "watches.h"

// Each cycle of the window counts as exactly one of these. The first seven are the probe's stall bits.
enum Activity {
  kMemory,
  kLoadHazard,
  kMultiplyDivide,
  kJump,
  kBranch,
  kMulticycleAlu,
  kExtension,
  kRetire,
  kFetch,
  kDummy,
  kOther,
  kActivities
};

struct Counters {
  uint64_t cycles = 0, fetches = 0, loads = 0, stores = 0, cache_read_bits = 0, cache_written_bits = 0;
  uint64_t activity[kActivities] = {};
  uint64_t devices_reached = 0;  // a bit for each bus extension that had a transfer
};

struct Fault {
  const char *kind;
  uint32_t pc;
  uint32_t value = 0;                      // the address, register, alert or stall bits concerned
  uint32_t cause = 0;                      // mcause, of a trap
  std::array<uint32_t, 4> arguments = {};  // of a fatal call
};

struct Outcome {
  std::optional<Fault> fault;
  std::vector<Fault> traps;  // those that were allowed
  uint64_t total_cycles = 0;
  uint32_t windows = 0, first_pc = 0, last_pc = 0, stack_bytes = 0, returned = 0;
  bool call_returned = false;
  bool implied = false;     // the program began no region of its own
  bool kept_state = false;  // the window wrote to the program's variables or heap
  uint32_t restarts = 0, counters_read = 0;
  uint64_t discarded_cycles = 0, setup_cycles = 0;
  std::optional<uint32_t> status;  // what main returned, or exit was given
  Range heap;
  bool heap_refused = false;
  std::vector<Watches::Hits> watches;
  Counters counters;
  std::optional<Profile> profile;
  std::string console;
  uint64_t behaviour = 0;             // a digest of what the firmware did
  std::vector<uint64_t> after_reset;  // a digest of each register of the uploads
};

// One line of JSON.
void print_outcome(FILE *file, const Outcome &outcome, const Job &job, const Ram &ram);

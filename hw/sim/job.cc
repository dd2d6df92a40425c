// A script has one command a line. Numbers are decimal and data is hexadecimal.
//
//   load ADDRESS DATA       memory for this run and all later ones
//   write ADDRESS DATA      memory for this run
//   writable ADDRESS SIZE   this run may store only to the ranges so named
//   read ADDRESS SIZE       report this memory after this run
//   power_up SEED           this run starts the uploads' registers from this seed,
//   power_up_only INDEX     or only those so named
//   run                     reset the core, run until it halts or fails, print one line of JSON
//
// Any other command sets the field of Settings that has its name, or adds to it if it is a list.
#include "job.h"

#include <algorithm>
#include <stdexcept>

namespace {

Bytes read_bytes(std::istream &script) {
  Bytes bytes;
  std::string hex;
  script >> bytes.address >> hex;
  auto digit = [](char c) { return c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10; };
  for (size_t i = 0; i + 1 < hex.size(); i += 2) {
    bytes.data.push_back(digit(hex[i]) << 4 | digit(hex[i + 1]));
  }
  return bytes;
}

Range read_range(std::istream &script) {
  Range range;
  script >> range.start >> range.size;
  return range;
}

Window read_window(std::istream &script) {
  std::string name;
  script >> name;
  if (name == "call") return Window::kCall;
  if (name == "regions") return Window::kRegions;
  if (name == "program") return Window::kProgram;
  if (name == "whole") return Window::kWhole;
  throw std::runtime_error("unknown window " + name);
}

Hook read_hook(std::istream &script) {
  constexpr const char *kKinds[] = {"fatal", "exit", "sbrk", "start-trigger", "stop-trigger"};
  std::string name;
  uint32_t address;
  script >> address >> name;
  const auto found = std::find(std::begin(kKinds), std::end(kKinds), name);
  if (found == std::end(kKinds)) throw std::runtime_error("unknown hook " + name);
  return {static_cast<Hook::Kind>(found - kKinds), address};
}

void read_setting(const std::string &name, std::istream &script, Settings &settings) {
  auto into = [&](const char *key, auto &field) { return name == key && script >> field; };
  auto path_into = [&](const char *key, std::string &field) {
    return name == key && std::getline(script >> std::ws, field);
  };

  if (name == "window") {
    settings.window = read_window(script);
  } else if (name == "stack") {
    settings.stack = read_range(script);
  } else if (name == "hooks") {
    settings.hooks.push_back(read_hook(script));
  } else if (name == "watches") {
    settings.watches.push_back(read_range(script));
  } else if (name == "ram_widths") {
    for (uint32_t &width : settings.ram_widths) script >> width;
  } else if (name == "phase") {
    PhaseLabel label;
    script >> label.address >> label.phase;
    settings.phases.push_back(label);
  } else if (name == "code") {
    Code &code = settings.code.emplace_back();
    script >> code.start >> code.function >> code.is_entry;
  } else if (!(into("bus_ecc", settings.bus_ecc) || into("writeback_stage", settings.writeback_stage) ||
               into("wait_states", settings.wait_states) || into("jitter_seed", settings.jitter_seed) ||
               into("cycle_limit", settings.cycle_limit) || into("allow_traps", settings.allow_traps) ||
               into("call_site", settings.call_site) || into("call_target", settings.call_target) ||
               into("setup_site", settings.setup_site) || into("first_count", settings.first_count) ||
               into("profile", settings.profile) || into("trace_skip", settings.trace_skip) ||
               into("trace_cycles", settings.trace_cycles) || path_into("waveform", settings.waveform) ||
               path_into("taint_plan", settings.taint_plan) ||
               path_into("taint_report", settings.taint_report) ||
               path_into("port_trace", settings.port_trace) ||
               path_into("model_states", settings.model_states) ||
               path_into("instruction_trace", settings.instruction_trace))) {
    throw std::runtime_error("cannot read the command " + name);
  }
}

}  // namespace

bool read_job(std::istream &script, Settings &settings, Job &job) {
  job = Job();
  for (std::string command; script >> command;) {
    if (command == "run") return true;
    if (command == "load") {
      job.loads.push_back(read_bytes(script));
    } else if (command == "write") {
      job.writes.push_back(read_bytes(script));
    } else if (command == "power_up") {
      script >> job.power_up.seed;
    } else if (command == "power_up_only") {
      script >> job.power_up.only.emplace_back();
    } else if (command == "writable") {
      job.writable.push_back(read_range(script));
    } else if (command == "read") {
      job.reads.push_back(read_range(script));
    } else {
      read_setting(command, script, settings);
    }
    if (!script) throw std::runtime_error("cannot read the command " + command);
  }
  return false;
}

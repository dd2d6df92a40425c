// The simulator: `simulator SCRIPT RESULTS` runs each job of the script on a fresh core.
#include <fstream>
#include <iostream>

#include "debug_trace.h"
#include "monitor.h"
#include "port_trace.h"
#include "verilated.h"

namespace {

class Testbench {
 public:
  Testbench(const Settings &settings, const Job &job, Ram &ram, Outcome &outcome)
      : settings_(settings),
        ram_(ram),
        outcome_(outcome),
        fetch_port_(settings,
                    {top_.instr_ready_d_i, top_.instr_rvalid_d_i, top_.instr_rdata_d_i,
                     top_.instr_rdata_intg_d_i, top_.instr_err_d_i},
                    0),
        data_port_(settings,
                   {top_.data_ready_d_i, top_.data_rvalid_d_i, top_.data_rdata_d_i, top_.data_rdata_intg_d_i,
                    top_.data_err_d_i},
                   1),
        monitor_(settings, job, devices_, outcome) {
    context_.traceEverOn(!settings.waveform.empty());
    if (!settings.port_trace.empty()) ports_.emplace(settings, top_);
    if (settings.trace_cycles) debug_.emplace(settings, top_);
  }

  void run() {
    reset();
    while (!devices_.halted && !outcome_.fault) {
      const bool measured = monitor_.observe(top_);
      if (ports_ && !monitor_.call_is_over()) ports_->record(top_, measured);
      if (debug_) debug_->record(top_, measured);
      serve();
      clock();
      if (++outcome_.total_cycles == settings_.cycle_limit && !devices_.halted) {
        monitor_.fail({"cycle-limit", monitor_.last_pc()});
      }
    }
    monitor_.finish();
    if (ports_) ports_->close();
    outcome_.returned = devices_.returned;
    outcome_.console = devices_.console;
    top_.final();
  }

 private:
  // The core's clock is gated in reset, so its flip-flops need the falling edge of the reset.
  void reset() {
    top_.rst_ni = 1;
    top_.eval();
    top_.rst_ni = 0;
    clock();
    for (int cycle = 0; cycle < 2; cycle++) {
      if (ports_) ports_->record(top_, false);
      clock();
    }
    top_.rst_ni = 1;
    top_.eval();
  }

  void clock() {
    top_.clk_i = 0;
    top_.eval();
    if (debug_) debug_->record_falling_edge();
    top_.clk_i = 1;
    top_.eval();
  }

  // Takes this cycle's requests and sets the next cycle's inputs.
  void serve() {
    if (top_.instr_gnt_o) {
      const uint32_t address = top_.instr_addr_o;
      fetch_port_.accept(kRam.holds(address) ? Response{ram_.read(address)} : Response{0, true});
    }
    if (top_.data_gnt_o) data_port_.accept(transfer());
    fetch_port_.tick();
    data_port_.tick();
    devices_.tick();
    top_.irq_timer_d_i = devices_.interrupt;
    top_.scramble_key_valid_d_i = top_.scramble_req_o && !top_.scramble_key_valid_d_i;
  }

  Response transfer() {
    const uint32_t address = top_.data_addr_o;
    if (!kRam.holds(address))
      return devices_.access(address, top_.data_we_o, top_.data_wdata_o, top_.data_be_o);
    if (!top_.data_we_o) return {ram_.read(address)};
    ram_.write(address, top_.data_wdata_o, top_.data_be_o);
    return {data_port_.held()};
  }

  struct OneThread : VerilatedContext {
    OneThread() { threads(1); }
  };

  const Settings &settings_;
  Ram &ram_;
  Outcome &outcome_;
  OneThread context_;
  Vdse_sim_top top_{&context_};
  Port fetch_port_, data_port_;
  Devices devices_;
  Monitor monitor_;
  std::optional<PortTrace> ports_;
  std::optional<DebugTrace> debug_;
};

void run_script(const char *script_path, const char *results_path) {
  std::ifstream script(script_path);
  FILE *results = std::fopen(results_path, "w");
  if (!script || !results) throw std::runtime_error("cannot open the script or the results");
  Settings settings;
  Ram ram;
  for (Job job; read_job(script, settings, job);) {
    ram.prepare(job);
    Outcome outcome;
    Testbench(settings, job, ram, outcome).run();
    print_outcome(results, outcome, job, ram);
  }
  if (std::fclose(results)) throw std::runtime_error("cannot write the results");
}

}  // namespace

int main(int argc, char **argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: simulator SCRIPT RESULTS");
    run_script(argv[1], argv[2]);
  } catch (const std::exception &error) {
    std::cerr << "simulator: " << error.what() << '\n';
    return 1;
  }
}

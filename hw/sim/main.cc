// The simulator: `simulator SCRIPT RESULTS` runs each job of the script on a fresh core.
#include <fstream>
#include <iostream>

#include "debug_trace.h"
#include "monitor.h"
#include "port_trace.h"
#include "power_up.h"
#include "verilated.h"

namespace {

class Testbench {
 public:
  Testbench(const Settings &settings, const Job &job, Ram &ram, Outcome &outcome)
      : settings_(settings),
        job_(job),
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
      if (!registers_.empty()) note_behaviour();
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
    outcome_.behaviour = behaviour_.value;
    outcome_.returned = devices_.returned;
    outcome_.console = devices_.console;
    top_.final();
  }

 private:
  // Ibex gates its own clock in reset, and that of the extensions inside it. So, as in a chip, `test_en_i`
  // opens the gate meanwhile, or a synchronous reset would see no edge.
  void reset() {
    top_.rst_ni = 1;
    top_.eval();
    wake_units();
    top_.rst_ni = 0;
    clock();
    top_.test_en_i = 1;
    top_.eval();
    for (int cycle = 0; cycle < kResetCycles; cycle++) {
      if (ports_) ports_->record(top_, false);
      clock();
    }
    top_.rst_ni = 1;
    top_.test_en_i = 0;
    top_.eval();
    outcome_.after_reset = register_digests(registers_);
  }

  // Verilator applies an asynchronous reset only at an edge, and one that comes out of a synchroniser may be
  // active from power-up. Starting from the inverse of each value gives it that edge.
  void wake_units() {
    for (bool inverse : {true, false}) {
      power_up(registers_, job_.power_up, inverse);
      settle(top_);
      top_.eval();
    }
  }

  // Leaves out the data on the stack, where a callee may save a result that nothing ever uses.
  void note_behaviour() {
    behaviour_.add(top_.probe_retire_o ? top_.probe_pc_o : 0);
    if (!top_.data_gnt_o && !top_.probe_device_o) return;
    behaviour_.add(top_.data_addr_o);
    if (!top_.data_we_o || settings_.stack.holds(top_.data_addr_o)) return;
    for (int byte = 0; byte < 4; byte++) {
      if (top_.data_be_o >> byte & 1) behaviour_.add(top_.data_wdata_o >> 8 * byte & 0xFF);
    }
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

  static constexpr int kResetCycles = 64;

  const Settings &settings_;
  const Job &job_;
  Ram &ram_;
  Outcome &outcome_;
  OneThread context_;
  Vdse_sim_top top_{&context_};
  std::vector<UnitRegister> registers_ = unit_registers(top_);
  Digest behaviour_;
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

// Records the core's ports in every cycle, for the gate-level replay. The format is in
// docs/simulation.md.
#pragma once

#include <fstream>

#include "Vdse_sim_top.h"
#include "job.h"
#include "model_state.h"

class PortTrace {
 public:
  // Between a clock edge and the testbench's next move, the `_d_i` pins still equal the core's inputs.
  PortTrace(const Settings &settings, const Vdse_sim_top &top)
      : file_(settings.port_trace, std::ios::binary) {
    input("rst_ni", 1, &top.rst_ni);
    input("test_en_i", 1, &top.test_en_i);
    input("scan_rst_ni", 1, &top.rst_ni);
    input("instr_gnt_i", 1, &top.instr_gnt_o);
    input("instr_rvalid_i", 1, &top.instr_rvalid_d_i);
    input("instr_rdata_i", 32, &top.instr_rdata_d_i);
    input("instr_rdata_intg_i", 7, &top.instr_rdata_intg_d_i);
    input("instr_err_i", 1, &top.instr_err_d_i);
    input("data_gnt_i", 1, &top.data_gnt_o);
    input("data_rvalid_i", 1, &top.data_rvalid_d_i);
    input("data_rdata_i", 32, &top.data_rdata_d_i);
    input("data_rdata_intg_i", 7, &top.data_rdata_intg_d_i);
    input("data_err_i", 1, &top.data_err_d_i);
    input("irq_timer_i", 1, &top.irq_timer_d_i);
    input("scramble_key_valid_i", 1, &top.scramble_key_valid_d_i);
    output("instr_req_o", 1, &top.instr_req_o);
    output("instr_addr_o", 32, &top.instr_addr_o);
    output("data_req_o", 1, &top.data_req_o);
    output("data_we_o", 1, &top.data_we_o);
    output("data_be_o", 4, &top.data_be_o);
    output("data_addr_o", 32, &top.data_addr_o);
    output("data_wdata_o", 32, &top.data_wdata_o);
    output("data_wdata_intg_o", 7, &top.data_wdata_intg_o);
    for (int ram = 0; ram < 4 && settings.ram_widths[ram]; ram++) {
      const std::string name = (ram % 2 ? "icache_data" : "icache_tag") + std::to_string(ram / 2);
      input(name + ".rdata_o", settings.ram_widths[ram], top.probe_ram_rdata_o[ram].data());
      output(name + ".req_i", 1, &ram_req_[ram]);
      output(name + ".write_i", 1, &ram_write_[ram]);
      output(name + ".addr_i", 8, &top.probe_ram_addr_o[ram]);
      output(name + ".wdata_i", settings.ram_widths[ram], top.probe_ram_wdata_o[ram].data());
    }
    if (settings.model_states == settings.port_trace) {
      states_ = &file_;
    } else if (!settings.model_states.empty()) {
      states_apart_.open(settings.model_states, std::ios::binary);
      states_ = &states_apart_;
    }
    file_ << R"({"format":1,"record_bytes":)" << record_.size() << R"(,"state_bytes":)" << state_bytes(top)
          << R"(,"constants":)" << kConstants << R"(,"signals":[)" << header_ << "]}\n";
  }

  void record(const Vdse_sim_top &top, bool measured) {
    for (int ram = 0; ram < 4; ram++) {
      ram_req_[ram] = top.probe_ram_req_o >> ram & 1;
      ram_write_[ram] = top.probe_ram_write_o >> ram & 1;
    }
    record_[0] = measured;
    for (size_t i = 0; i < sources_.size(); i++) record_[i + 1] = *sources_[i];
    if (records_++ % kRecordsPerState == 0 && states_) {
      *states_ << model_state(top) << std::string(state_bytes(top) - model_state(top).size(), 0);
    }
    if (!file_.write(record_.data(), record_.size())) fail();
  }

  void close() {
    if (!file_.flush() || !states_apart_.flush()) fail();
  }

 private:
  static constexpr uint64_t kRecordsPerState = 64;
  // As dse_sim_top.sv ties them.
  static constexpr const char *kConstants =
      R"({"ram_cfg_i":0,"hart_id_i":0,"boot_addr_i":1048576,)"
      R"("fetch_enable_i":5,"debug_req_i":0,"irq_software_i":0,"irq_external_i":0,"irq_fast_i":0,)"
      R"("irq_nm_i":0,"scramble_key_i":57811460909138771071931939740208549692,)"
      R"("scramble_nonce_i":17361925168090707703})";

  [[noreturn]] static void fail() { throw std::runtime_error("cannot write the port trace"); }
  static size_t state_bytes(const Vdse_sim_top &top) { return (model_state(top).size() + 7) / 8 * 8; }

  void input(const std::string &name, uint32_t width, const void *source) {
    add(name, "input", width, source);
  }
  void output(const std::string &name, uint32_t width, const void *source) {
    add(name, "output", width, source);
  }

  void add(const std::string &name, const char *direction, uint32_t width, const void *source) {
    if (!header_.empty()) header_ += ',';
    header_ += R"({"name":")" + name + R"(","direction":")" + direction + R"(","offset":)" +
               std::to_string(record_.size()) + R"(,"width":)" + std::to_string(width) + "}";
    for (uint32_t byte = 0; 8 * byte < width; byte++)
      sources_.push_back(static_cast<const char *>(source) + byte);
    record_.resize(1 + sources_.size());
  }

  std::ofstream file_, states_apart_;
  std::ofstream *states_ = nullptr;
  uint64_t records_ = 0;
  std::string header_;
  std::vector<const char *> sources_;
  std::vector<char> record_ = {0};
  uint8_t ram_req_[4] = {}, ram_write_[4] = {};
};

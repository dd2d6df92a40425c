// The one top for simulation and synthesis: ibex_top with every port live under its own name, and
// the chosen extensions inside. The core's parameters come from a generated file.
module dse_top import ibex_pkg::*; (
  input  logic                         clk_i,
  input  logic                         rst_ni,

  input  logic                         test_en_i,
  input  prim_ram_1p_pkg::ram_1p_cfg_t ram_cfg_i,
  input  logic [31:0]                  hart_id_i,
  input  logic [31:0]                  boot_addr_i,

  output logic                         instr_req_o,
  input  logic                         instr_gnt_i,
  input  logic                         instr_rvalid_i,
  output logic [31:0]                  instr_addr_o,
  input  logic [31:0]                  instr_rdata_i,
  input  logic [6:0]                   instr_rdata_intg_i,
  input  logic                         instr_err_i,

  output logic                         data_req_o,
  input  logic                         data_gnt_i,
  input  logic                         data_rvalid_i,
  output logic                         data_we_o,
  output logic [3:0]                   data_be_o,
  output logic [31:0]                  data_addr_o,
  output logic [31:0]                  data_wdata_o,
  output logic [6:0]                   data_wdata_intg_o,
  input  logic [31:0]                  data_rdata_i,
  input  logic [6:0]                   data_rdata_intg_i,
  input  logic                         data_err_i,

  input  logic                         irq_software_i,
  input  logic                         irq_timer_i,
  input  logic                         irq_external_i,
  input  logic [14:0]                  irq_fast_i,
  input  logic                         irq_nm_i,

  input  logic                         scramble_key_valid_i,
  input  logic [SCRAMBLE_KEY_W-1:0]    scramble_key_i,
  input  logic [SCRAMBLE_NONCE_W-1:0]  scramble_nonce_i,
  output logic                         scramble_req_o,

  input  logic                         debug_req_i,
  output crash_dump_t                  crash_dump_o,
  output logic                         double_fault_seen_o,

`ifdef DSE_PROBES
  // For the testbench alone. dse_probes.svh says what each one means.
  output logic                         probe_valid_o,
  output logic [31:0]                  probe_pc_o,
  output logic [31:0]                  probe_instr_o,
  output logic                         probe_compressed_o,
  output logic                         probe_dummy_o,
  output logic                         probe_ext_o,
  output logic                         probe_retire_o,
  output logic [6:0]                   probe_stall_o,
  output logic                         probe_trap_o,
  output logic [31:0]                  probe_trap_cause_o,
  output logic [31:0]                  probe_trap_pc_o,
  output logic [31:0]                  probe_trap_value_o,
  output logic                         probe_rf_we_o,
  output logic [4:0]                   probe_rf_waddr_o,
  output logic [31:0]                  probe_rf_wdata_o,
  output logic [3:0]                   probe_ram_req_o,
  output logic [3:0]                   probe_ram_write_o,
  output logic [7:0]                   probe_ram_addr_o [4],
  output logic [77:0]                  probe_ram_wdata_o[4],
  output logic [77:0]                  probe_ram_rdata_o[4],
`endif

  input  ibex_mubi_t                   fetch_enable_i,
  output logic                         alert_minor_o,
  output logic                         alert_major_internal_o,
  output logic                         alert_major_bus_o,
  output logic                         core_sleep_o,

  input  logic                         scan_rst_ni
);

  logic        core_req, core_gnt, core_rvalid, core_err, device_irq;
  logic [31:0] core_rdata;
  logic [6:0]  core_intg;

  ibex_top #(
    `include "dse_parameters.svh"
  ) u_ibex (
    .data_req_o       (core_req),
    .data_gnt_i       (core_gnt),
    .data_rvalid_i    (core_rvalid),
    .data_err_i       (core_err),
    .data_rdata_i     (core_rdata),
    .data_rdata_intg_i(core_intg),
    .irq_external_i   (irq_external_i | device_irq),
    .*
  );

`ifdef DSE_BUS
  dse_bus_hub u_bus_hub (
    .clk_i,
    .rst_ni,
    .core_i       ({core_req, data_we_o, data_be_o, data_addr_o, data_wdata_o}),
    .core_gnt_o   (core_gnt),
    .core_rvalid_o(core_rvalid),
    .core_err_o   (core_err),
    .core_rdata_o ({core_intg, core_rdata}),
    .mem_req_o    (data_req_o),
    .mem_gnt_i    (data_gnt_i),
    .mem_rvalid_i (data_rvalid_i),
    .mem_err_i    (data_err_i),
    .mem_rdata_i  ({data_rdata_intg_i, data_rdata_i}),
    .irq_o        (device_irq)
  );
`else
  assign data_req_o  = core_req;
  assign core_gnt    = data_gnt_i;
  assign core_rvalid = data_rvalid_i;
  assign core_err    = data_err_i;
  assign core_rdata  = data_rdata_i;
  assign core_intg   = data_rdata_intg_i;
  assign device_irq  = 1'b0;
`endif

`ifdef DSE_PROBES
  `include "dse_probes.svh"
`endif

endmodule

// The core as the testbench sees it. Never synthesised.
//
// Every input passes through a flip-flop: the testbench gives the value for the next cycle. Verilator
// evaluates whatever depends on a top-level input at every call, so without these flip-flops most of
// the core would be evaluated three times a cycle instead of once.
module dse_sim_top (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        test_en_i,  // opens the core's clock gate, during reset

  input  logic        instr_ready_d_i,
  input  logic        instr_rvalid_d_i,
  input  logic [31:0] instr_rdata_d_i,
  input  logic [6:0]  instr_rdata_intg_d_i,
  input  logic        instr_err_d_i,
  output logic        instr_req_o,
  output logic        instr_gnt_o,
  output logic [31:0] instr_addr_o,

  input  logic        data_ready_d_i,
  input  logic        data_rvalid_d_i,
  input  logic [31:0] data_rdata_d_i,
  input  logic [6:0]  data_rdata_intg_d_i,
  input  logic        data_err_d_i,
  output logic        data_req_o,
  output logic        data_gnt_o,
  output logic        data_we_o,
  output logic [3:0]  data_be_o,
  output logic [31:0] data_addr_o,
  output logic [31:0] data_wdata_o,
  output logic [6:0]  data_wdata_intg_o,

  input  logic        irq_timer_d_i,
  input  logic        scramble_key_valid_d_i,
  output logic        scramble_req_o,
  output logic [2:0]  alerts_o,
  output logic        core_sleep_o,

  output logic [63:0] probe_device_o,
  output logic        probe_valid_o,
  output logic [31:0] probe_pc_o,
  output logic [31:0] probe_instr_o,
  output logic [31:0] probe_rs1_o,
  output logic [31:0] probe_rs2_o,
  output logic        probe_fixed_timing_o,
  output logic        probe_dummy_o,
  output logic        probe_retire_o,
  output logic [6:0]  probe_stall_o,
  output logic        probe_trap_o,
  output logic [31:0] probe_trap_cause_o,
  output logic [31:0] probe_trap_pc_o,
  output logic [31:0] probe_trap_value_o,
  output logic        probe_rf_we_o,
  output logic [4:0]  probe_rf_waddr_o,
  output logic [31:0] probe_rf_wdata_o,
  output logic [3:0]  probe_ram_req_o,
  output logic [3:0]  probe_ram_write_o,
  output logic [7:0]  probe_ram_addr_o  [4],
  output logic [77:0] probe_ram_wdata_o [4],
  output logic [77:0] probe_ram_rdata_o [4]
);

  logic        instr_ready_q, instr_rvalid_q, instr_err_q;
  logic        data_ready_q, data_rvalid_q, data_err_q;
  logic [31:0] instr_rdata_q, data_rdata_q;
  logic [6:0]  instr_rdata_intg_q, data_rdata_intg_q;
  logic        irq_timer_q, scramble_key_valid_q;

  always_ff @(posedge clk_i) begin
    instr_ready_q        <= instr_ready_d_i;
    instr_rvalid_q       <= instr_rvalid_d_i;
    instr_rdata_q        <= instr_rdata_d_i;
    instr_rdata_intg_q   <= instr_rdata_intg_d_i;
    instr_err_q          <= instr_err_d_i;
    data_ready_q         <= data_ready_d_i;
    data_rvalid_q        <= data_rvalid_d_i;
    data_rdata_q         <= data_rdata_d_i;
    data_rdata_intg_q    <= data_rdata_intg_d_i;
    data_err_q           <= data_err_d_i;
    irq_timer_q          <= irq_timer_d_i;
    scramble_key_valid_q <= scramble_key_valid_d_i;
  end

  assign instr_gnt_o = instr_req_o & instr_ready_q;
  assign data_gnt_o  = data_req_o & data_ready_q;
  assign probe_rs1_o = u_top.u_ibex.u_ibex_core.id_stage_i.rf_rdata_a_fwd;
  assign probe_rs2_o = u_top.u_ibex.u_ibex_core.id_stage_i.rf_rdata_b_fwd;
  assign probe_fixed_timing_o = u_top.u_ibex.u_ibex_core.data_ind_timing;

  // A bit for each bus extension: it takes a transfer in this cycle.
`ifdef DSE_BUS
  assign probe_device_o = u_top.core_gnt ? 64'(u_top.u_bus_hub.u_switch.target) : '0;
`else
  assign probe_device_o = '0;
`endif

  // port_trace.h repeats the constants below for the gate-level replay.
  dse_top u_top (
    .scan_rst_ni           (rst_ni),
    .ram_cfg_i             ('0),
    .hart_id_i             (32'd0),
    .boot_addr_i           (32'h0010_0000),
    .fetch_enable_i        (ibex_pkg::IbexMuBiOn),
    .debug_req_i           (1'b0),
    .irq_software_i        (1'b0),
    .irq_external_i        (1'b0),
    .irq_fast_i            (15'd0),
    .irq_nm_i              (1'b0),
    .scramble_key_i        (128'h2b7e1516_28aed2a6_abf71588_09cf4f3c),
    .scramble_nonce_i      (64'hf0f1f2f3_f4f5f6f7),

    .instr_gnt_i           (instr_gnt_o),
    .instr_rvalid_i        (instr_rvalid_q),
    .instr_rdata_i         (instr_rdata_q),
    .instr_rdata_intg_i    (instr_rdata_intg_q),
    .instr_err_i           (instr_err_q),
    .data_gnt_i            (data_gnt_o),
    .data_rvalid_i         (data_rvalid_q),
    .data_rdata_i          (data_rdata_q),
    .data_rdata_intg_i     (data_rdata_intg_q),
    .data_err_i            (data_err_q),
    .irq_timer_i           (irq_timer_q),
    .scramble_key_valid_i  (scramble_key_valid_q),

    .alert_minor_o         (alerts_o[0]),
    .alert_major_internal_o(alerts_o[1]),
    .alert_major_bus_o     (alerts_o[2]),
    .crash_dump_o          (),
    .double_fault_seen_o   (),
    .probe_compressed_o    (),
    .probe_ext_o           (),
    .*
  );

endmodule

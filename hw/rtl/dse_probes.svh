// Wires from inside the core to the testbench, which does all the counting. Part of dse_top in
// simulation only, so that nothing is synthesised just to measure.

`define DSE_CORE u_ibex.u_ibex_core
`define DSE_ID   u_ibex.u_ibex_core.id_stage_i
`define DSE_CSRS u_ibex.u_ibex_core.cs_registers_i

// The instruction in ID/EX, decompressed. A dummy is one that SecureIbex made up.
assign probe_valid_o      = `DSE_CORE.instr_valid_id;
assign probe_pc_o         = `DSE_CORE.pc_id;
assign probe_instr_o      = `DSE_CORE.instr_rdata_id;
assign probe_compressed_o = `DSE_CORE.instr_is_compressed_id;
assign probe_dummy_o      = `DSE_CORE.dummy_instr_id;

// It leaves ID/EX without a trap. With a writeback stage, a load or store may still await its reply.
assign probe_retire_o = `DSE_CORE.instr_id_done & `DSE_CORE.instr_perf_count_id & ~probe_dummy_o;

// Why it stays.
assign probe_stall_o[0] = `DSE_ID.stall_mem;
assign probe_stall_o[1] = `DSE_ID.stall_ld_hz;
assign probe_stall_o[2] = `DSE_ID.stall_multdiv;
assign probe_stall_o[3] = `DSE_ID.stall_jump;
assign probe_stall_o[4] = `DSE_ID.stall_branch;
assign probe_stall_o[5] = `DSE_ID.stall_alu;
`ifdef DSE_UPSTREAM
assign probe_stall_o[6] = 1'b0;
assign probe_ext_o      = 1'b0;
`else
assign probe_stall_o[6] = `DSE_ID.stall_ext;
assign probe_ext_o      = `DSE_CORE.ext_decode.accept;
`endif

// An exception or interrupt is taken, with what goes into mcause, mepc and mtval.
assign probe_trap_o       = `DSE_CORE.csr_save_cause & ~`DSE_CORE.debug_csr_save;
assign probe_trap_cause_o = {`DSE_CORE.exc_cause.irq_ext | `DSE_CORE.exc_cause.irq_int,
                             {26{`DSE_CORE.exc_cause.irq_int}}, `DSE_CORE.exc_cause.lower_cause};
assign probe_trap_pc_o    = `DSE_CSRS.exception_pc;
assign probe_trap_value_o = `DSE_CORE.csr_mtval;

// The register file's ordinary write port.
assign probe_rf_we_o    = `DSE_CORE.rf_we_wb;
assign probe_rf_waddr_o = `DSE_CORE.rf_waddr_wb;
assign probe_rf_wdata_o = `DSE_CORE.rf_wdata_wb;

// The pins of the cache's RAM macros: tag then data of way 0, then of way 1.
`define DSE_PROBE_RAM(index, ram)                     \
  assign probe_ram_req_o[index]   = ram.req_i;        \
  assign probe_ram_write_o[index] = ram.write_i;      \
  assign probe_ram_addr_o[index]  = ram.addr_i;       \
  assign probe_ram_wdata_o[index] = 78'(ram.wdata_i); \
  assign probe_ram_rdata_o[index] = 78'(ram.rdata_o);

`ifdef DSE_ICACHE
`include "dse_ram_probes.svh"
`else
assign probe_ram_req_o   = '0;
assign probe_ram_write_o = '0;
assign probe_ram_addr_o  = '{default: '0};
assign probe_ram_wdata_o = '{default: '0};
assign probe_ram_rdata_o = '{default: '0};
`endif

// An Ascon core on Ibex's data bus, behind AXI4-Lite.
module ascon_coproc import dse_ext_pkg::*; import axi_lite_pkg::*; (
  input  logic     clk_i,
  input  logic     rst_ni,
  input  bus_req_t bus_i,
  output bus_rsp_t bus_o,
  output logic     irq_o
);

  axi_req_t    axi_req;
  axi_rsp_t    axi_rsp;
  logic        write, write_ready, write_legal, read_legal;
  logic [2:0]  write_index, read_index;
  logic [31:0] write_data, read_data;

  // A permutation is over in twelve cycles, so the core holds the bus instead of interrupting.
  assign irq_o = 1'b0;

  axi_lite_manager u_manager (
    .clk_i,
    .rst_ni,
    .bus_i,
    .bus_o,
    .axi_o(axi_req),
    .axi_i(axi_rsp)
  );

  axi_lite_registers u_subordinate (
    .clk_i,
    .rst_ni,
    .axi_i        (axi_req),
    .axi_o        (axi_rsp),
    .write_o      (write),
    .write_index_o(write_index),
    .write_data_o (write_data),
    .write_ready_i(write_ready),
    .write_legal_i(write_legal),
    .read_index_o (read_index),
    .read_data_i  (read_data),
    .read_legal_i (read_legal)
  );

  ascon_core u_core (
    .clk_i,
    .rst_ni,
    .write_i      (write),
    .write_index_i(write_index),
    .write_data_i (write_data),
    .write_ready_o(write_ready),
    .write_legal_o(write_legal),
    .read_index_i (read_index),
    .read_data_o  (read_data),
    .read_legal_o (read_legal)
  );

endmodule

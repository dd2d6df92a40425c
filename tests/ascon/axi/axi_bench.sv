// The two ends of the co-processor's AXI4-Lite link, apart, so that a test can play each one's partner.
module axi_bench import dse_ext_pkg::*; import axi_lite_pkg::*; (
  input  logic [255:0] pins_i,
  output logic [255:0] pins_o
);

  logic        clk_i, rst_ni, write, write_ready, write_legal, read_legal;
  logic [2:0]  write_index, read_index;
  logic [31:0] write_data, read_data;
  bus_req_t    bus_req;
  bus_rsp_t    bus_rsp;
  axi_req_t    from_manager, to_subordinate;
  axi_rsp_t    to_manager, from_subordinate;

  assign {bus_req, to_manager, to_subordinate, rst_ni, clk_i} =
      pins_i[$bits(bus_req_t)+$bits(axi_rsp_t)+$bits(axi_req_t)+1:0];
  assign pins_o = 256'({bus_rsp, from_manager, from_subordinate});

  axi_lite_manager u_manager (
    .clk_i, .rst_ni, .bus_i(bus_req), .bus_o(bus_rsp), .axi_o(from_manager), .axi_i(to_manager)
  );

  axi_lite_registers u_subordinate (
    .clk_i, .rst_ni, .axi_i(to_subordinate), .axi_o(from_subordinate),
    .write_o(write), .write_index_o(write_index), .write_data_o(write_data),
    .write_ready_i(write_ready), .write_legal_i(write_legal),
    .read_index_o(read_index), .read_data_i(read_data), .read_legal_i(read_legal)
  );

  ascon_core u_core (
    .clk_i, .rst_ni,
    .write_i(write), .write_index_i(write_index), .write_data_i(write_data),
    .write_ready_o(write_ready), .write_legal_o(write_legal),
    .read_index_i(read_index), .read_data_o(read_data), .read_legal_o(read_legal)
  );

endmodule

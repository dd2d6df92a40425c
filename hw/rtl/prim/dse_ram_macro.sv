// What synthesis sees of a cache RAM: pins as wide as the widest of them, and no contents.
(* blackbox *)
module dse_ram_macro (
  input  logic        clk_i,
  input  logic        req_i,
  input  logic        write_i,
  input  logic [7:0]  addr_i,
  input  logic [77:0] wdata_i,
  input  logic [9:0]  cfg_i,
  output logic [77:0] rdata_o
);
endmodule

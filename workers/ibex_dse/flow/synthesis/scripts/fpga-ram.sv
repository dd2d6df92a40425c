// A cache RAM as an array, which Yosys turns into block RAM. Columns that nothing reads are dropped.
module dse_ram_macro (
  input  logic        clk_i,
  input  logic        req_i,
  input  logic        write_i,
  input  logic [7:0]  addr_i,
  input  logic [77:0] wdata_i,
  input  logic [9:0]  cfg_i,
  output logic [77:0] rdata_o
);
  logic [77:0] words[256];

  always_ff @(posedge clk_i) begin
    if (req_i && write_i) words[addr_i] <= wdata_i;
    else if (req_i)       rdata_o       <= words[addr_i];
  end
endmodule

// A single-port RAM of the instruction cache. Read data comes a cycle later and then holds.
// Only simulation sees an array: in silicon this is a macro, outside the core's area.
module prim_ram_1p #(
  parameter  int Width           = 32,
  parameter  int Depth           = 256,
  /* verilator lint_off UNUSEDPARAM */
  parameter  int DataBitsPerMask = 1,
  parameter      MemInitFile     = "",
  /* verilator lint_on UNUSEDPARAM */
  localparam int AddrWidth       = $clog2(Depth)
) (
  input  logic                         clk_i,
  input  logic                         req_i,
  input  logic                         write_i,
  input  logic [AddrWidth-1:0]         addr_i,
  input  logic [Width-1:0]             wdata_i,
  input  logic [Width-1:0]             wmask_i,
  output logic [Width-1:0]             rdata_o,
  input  prim_ram_1p_pkg::ram_1p_cfg_t cfg_i
);

`ifdef VERILATOR
  logic [Width-1:0] mem[Depth];

  always_ff @(posedge clk_i) begin
    if (req_i && write_i) mem[addr_i] <= (wdata_i & wmask_i) | (mem[addr_i] & ~wmask_i);
    else if (req_i)       rdata_o     <= mem[addr_i];
  end

  logic unused_cfg;
  assign unused_cfg = ^cfg_i;
`else
  logic [77:0] rdata;

  // The cache writes whole words only, so the macro needs no mask.
  dse_ram_macro u_macro (
    .clk_i,
    .req_i,
    .write_i,
    .addr_i,
    .wdata_i(78'(wdata_i)),
    .cfg_i,
    .rdata_o(rdata)
  );

  assign rdata_o = rdata[Width-1:0];
`endif

endmodule

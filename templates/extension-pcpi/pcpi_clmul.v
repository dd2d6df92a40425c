// The low word of a carry-less product, a few bits of rs2 in each cycle.
module pcpi_clmul #(
  parameter BITS_PER_CYCLE = 4
) (
  input             clk,
  input             resetn,
  input             pcpi_valid,
  input      [31:0] pcpi_insn,
  input      [31:0] pcpi_rs1,
  input      [31:0] pcpi_rs2,
  output            pcpi_wr,
  output reg [31:0] pcpi_rd,
  output reg        pcpi_wait,
  output            pcpi_ready
);

  wire mine = pcpi_valid && (pcpi_insn & 32'hfe00707f) == 32'h0000007b;

  reg [5:0]  bits_left;
  reg [31:0] multiplier, product;

  assign pcpi_ready = pcpi_wait && bits_left == 0;
  assign pcpi_wr    = pcpi_ready;

  // From the highest bit of the multiplier down. The core holds pcpi_rs1 until the instruction ends.
  integer i;
  always @* begin
    product = pcpi_rd;
    for (i = 0; i < BITS_PER_CYCLE; i = i + 1) product = (product << 1) ^ (multiplier[31-i] ? pcpi_rs1 : 0);
  end

  // Only pcpi_wait needs a reset: every instruction starts by writing the others.
  always @(posedge clk) begin
    if (!resetn || pcpi_ready) begin
      pcpi_wait <= 0;
    end else if (pcpi_wait) begin
      pcpi_rd    <= product;
      multiplier <= multiplier << BITS_PER_CYCLE;
      bits_left  <= bits_left - BITS_PER_CYCLE[5:0];
    end else if (mine) begin
      pcpi_wait  <= 1;
      pcpi_rd    <= 0;
      multiplier <= pcpi_rs2;
      bits_left  <= 32;
    end
  end

endmodule

// The four multiplications of M, a bit at a time. `maybe` gives rs1, or writes nothing if rs2 is even.
// It starts only after pcpi_valid has been low for three cycles, which PicoRV32 always allows.
module multiplier (
  input         clock,
  input         rst,
  input         pcpi_valid,
  input  [31:0] pcpi_insn,
  input  [31:0] pcpi_rs1,
  input  [31:0] pcpi_rs2,
  output        pcpi_wr,
  output [31:0] pcpi_rd,
  output        pcpi_ready
);
  wire        maybe = pcpi_insn[6];
  wire [1:0]  kind = pcpi_insn[13:12];
  wire [63:0] a = {{32{kind != 3 && pcpi_rs1[31]}}, pcpi_rs1};
  wire [63:0] b = {{32{kind == 1 && pcpi_rs2[31]}}, pcpi_rs2};

  reg [2:0]  was_valid;
  reg        running;
  reg [6:0]  step;
  reg [63:0] sum;

  always @(posedge clock) begin
    was_valid <= {was_valid[1:0], pcpi_valid};
    if (rst || pcpi_ready) begin
      running <= 0;
    end else if (running) begin
      sum  <= (sum << 1) + (b[~step[5:0]] ? a : 0);
      step <= step + 1;
    end else if (pcpi_valid && was_valid == 0) begin
      running <= 1;
      sum     <= 0;
      step    <= 0;
    end
  end

  assign pcpi_ready = running && (maybe || step[6]);
  assign pcpi_wr    = !maybe || pcpi_rs2[0];
  assign pcpi_rd    = maybe ? pcpi_rs1 : kind == 0 ? sum[31:0] : sum[63:32];
endmodule

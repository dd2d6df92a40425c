// Drives a co-processor of PicoRV32 from the instruction seam. The unit's side keeps PCPI's names.
//
// PicoRV32 holds pcpi_valid low for at least three cycles between two instructions, and units count on
// that: its own multiplier starts at a rising edge of the decoded instruction. So the adapter does too.
module dse_pcpi_adapter import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  input  req_t        req_i,
  output rsp_t        rsp_o,
  output logic        keep_rd_o,  // the instruction ends without a result

  output logic        pcpi_valid,
  output logic [31:0] pcpi_insn,
  output logic [31:0] pcpi_rs1,
  output logic [31:0] pcpi_rs2,
  input  logic        pcpi_wr,
  input  logic [31:0] pcpi_rd,
  input  logic        pcpi_wait,  // holds off PicoRV32's time-out; here the manifest says what is legal
  input  logic        pcpi_ready
);

  localparam logic [1:0] RestCycles = 2'd3;

  logic [1:0] rest_q;

  assign pcpi_valid = req_i.valid & (rest_q == '0);
  assign pcpi_insn  = instr_i;
  assign pcpi_rs1   = req_i.rs1;
  assign pcpi_rs2   = req_i.rs2;

  assign rsp_o.ready  = pcpi_valid & pcpi_ready;
  assign rsp_o.result = pcpi_rd;
  assign keep_rd_o    = rsp_o.ready & ~pcpi_wr;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      rest_q <= '0;
    end else if (rsp_o.ready) begin
      rest_q <= RestCycles;
    end else if (rest_q != '0) begin
      rest_q <= rest_q - 1'b1;
    end
  end

  logic unused_wait;
  assign unused_wait = pcpi_wait;

endmodule

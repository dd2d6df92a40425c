// Ascon rounds on ten fixed registers, after Steinegger and Primas. The state lives in the register
// file alone: an instruction that needs several cycles writes it back in each. That is safe because
// Ibex never interrupts an instruction that has started.
module ext_xasconp import dse_ext_pkg::*; #(
  parameter int unsigned RoundsPerCycle = 1
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic [31:0]      instr_i,
  output decode_t          decode_o,
  input  req_t             req_i,
  output rsp_t             rsp_o,

  // The high then the low word of each lane, from lane 0.
  input  logic [9:0][31:0] wide_rdata_i,
  output logic [9:0][31:0] wide_wdata_o,
  output logic [9:0]       wide_we_o
);

  logic       accept, swap;
  logic [2:0] last_round;
  logic [7:0] first_constant;

  //                                   rs1   f3  rd    opcode
  assign accept = instr_i[19:0] == 20'b00000_011_00000_0001011;
  assign {swap, last_round, first_constant} = instr_i[31:20];

  assign decode_o = '{accept: accept, reads_rs1: 1'b0, reads_rs2: 1'b0, writes_rd: 1'b0};

  logic [2:0] done_q;     // rounds of this instruction in earlier cycles
  logic [2:0] remaining;  // rounds after this cycle's first

  assign remaining = last_round - done_q;
  assign rsp_o     = '{ready: 32'(remaining) < RoundsPerCycle, result: '0};
  assign wide_we_o = {10{req_i.valid}};

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni)          done_q <= '0;
    else if (req_i.valid) done_q <= rsp_o.ready ? '0 : done_q + 3'(RoundsPerCycle);
  end

  function automatic logic [31:0] swapped(logic [31:0] word);
    return {word[7:0], word[15:8], word[23:16], word[31:24]};
  endfunction

  // The byte-order multiplexer also holds the datapath still while the instruction is another's:
  // at all ones, which maps to smaller gates than all zeros.
  logic             take_plain, take_swapped;
  logic [4:0][63:0] first, last;

  assign take_plain   = accept & ~swap;
  assign take_swapped = accept & swap;

  for (genvar i = 0; i < 10; i++) begin : g_word
    localparam int Low = i % 2 == 0 ? 32 : 0;

    assign first[i/2][Low+:32] = ({32{~take_plain}} | wide_rdata_i[i]) &
                                 ({32{~take_swapped}} | swapped(wide_rdata_i[i]));
    assign wide_wdata_o[i]     = take_swapped ? swapped(last[i/2][Low+:32]) : last[i/2][Low+:32];
  end

  for (genvar r = 0; r < RoundsPerCycle; r++) begin : g_round
    logic [3:0]       step;
    logic [7:0]       constant;
    logic [4:0][63:0] state_in, state_out, chosen;

    assign step     = 4'(done_q) + 4'(r);
    assign constant = accept ? {first_constant[7:4] - step, first_constant[3:0] + step} : '0;

    if (r == 0) begin : g_first
      assign state_in = first;
      assign chosen   = state_out;
    end else begin : g_later
      assign state_in = g_round[r-1].state_out;
      assign chosen   = accept && remaining >= 3'(r) ? state_out : g_round[r-1].chosen;
    end

    ascon_round u_round (
      .x_i       (state_in),
      .constant_i(constant),
      .x_o       (state_out)
    );
  end

  assign last = g_round[RoundsPerCycle-1].chosen;

  logic unused;
  assign unused = ^{req_i.rs1, req_i.rs2};

endmodule

// The 320 bits of Ascon's state, with one round a cycle and a port that is one word wide.
//
// The port numbers the halves of the lanes as they lie in the specification's byte string. Each
// has its own clock gate in place of 32 multiplexers that hold its value. During a round word_o
// is zero and word_i must be, so a flip-flop chooses its input with an OR, half a multiplexer.
module ascon_state (
  input  logic        clk_i,
  input  logic        big_endian_i,

  input  logic        round_i,
  input  logic [7:0]  constant_i,

  input  logic [3:0]  index_i,
  output logic [31:0] word_o,
  input  logic        write_i,
  input  logic [31:0] word_i
);

  logic [9:0][31:0] halves, permuted;  // the low half of a lane, then its high half
  logic [9:0]       selected;

  ascon_round u_round (
    .x_i(halves),
    .constant_i,
    .x_o(permuted)
  );

  always_comb begin
    word_o = '0;
    for (int i = 0; i < 10; i++) word_o |= selected[i] ? halves[i] : '0;
  end

  for (genvar i = 0; i < 10; i++) begin : g_half
    logic        clk;
    logic [31:0] half_q;

    assign selected[i] = !round_i && (index_i ^ 4'(big_endian_i)) == 4'(i);
    assign halves[i]   = half_q;

    prim_clock_gating u_gate (
      .clk_i,
      .en_i     (round_i | write_i & selected[i]),
      .test_en_i(1'b0),
      .clk_o    (clk)
    );

    always_ff @(posedge clk) half_q <= {32{round_i}} & permuted[i] | word_i;
  end

endmodule

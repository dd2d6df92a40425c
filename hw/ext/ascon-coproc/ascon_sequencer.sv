// The order of Ascon's mode: which word of the state the next datum joins, how, and when the
// permutation runs. Word numbers count from the state's first byte.
//
//   phase      words         datum                  then
//   Iv         0, 1          its own
//   Load       2 to 9        key, nonce             12 rounds
//   FirstKey   6 to 9        key
//   Ad         the rate      associated data        6 or 8 rounds a block, the last one too
//   Separate   9             its own
//   Text       the rate      message                6 or 8 rounds a block, but not the last
//   SecondKey  4 after it    key                    12 rounds
//   ThirdKey   6 to 9        key                    the sums are the tag
//   Check      6 to 9        given tag              (decryption only)
module ascon_sequencer import ascon_core_pkg::*; (
  input  logic       clk_i,
  input  logic       rst_ni,

  input  logic       start_i,
  input  mode_t      mode_i,
  input  logic       step_i,  // a datum joins the state
  input  logic       last_i,  // and it ends the associated data or the message

  output phase_e     phase_o,
  output logic [3:0] word_o,
  output logic       round_o,
  output logic [7:0] constant_o
);

  localparam logic [3:0] Rounds = 4'd12;

  phase_e     phase_d, phase_q;
  logic [3:0] word_d, word_q;
  logic [3:0] round_d, round_q;  // the next round's number; 12 at rest
  logic [3:0] rate_words, first_round_b;

  assign rate_words    = mode_i.aead128 ? 4'd4 : 4'd2;
  assign first_round_b = Rounds - (mode_i.aead128 ? 4'd8 : 4'd6);

  assign phase_o    = phase_q;
  assign word_o     = word_q;
  assign round_o    = ~&round_q[3:2];
  assign constant_o = {~round_q, round_q};

  always_comb begin
    phase_d = phase_q;
    word_d  = word_q + 4'd1;
    round_d = Rounds;
    unique case (phase_q)
      Iv: if (word_q[0]) phase_d = Load;
      Load: if (word_q == 4'd9) {phase_d, word_d, round_d} = {FirstKey, 4'd6, 4'd0};
      FirstKey: if (word_q == 4'd9) {phase_d, word_d} = mode_i.has_ad ? {Ad, 4'd0} : {Separate, 4'd9};
      Ad: begin
        if (last_i) {phase_d, word_d, round_d} = {Separate, 4'd9, first_round_b};
        else if (word_q == rate_words - 4'd1) {word_d, round_d} = {4'd0, first_round_b};
      end
      Separate: {phase_d, word_d} = {Text, 4'd0};
      Text: begin
        if (last_i) {phase_d, word_d} = {SecondKey, rate_words};
        else if (word_q == rate_words - 4'd1) {word_d, round_d} = {4'd0, first_round_b};
      end
      SecondKey: if (word_q == rate_words + 4'd3) {phase_d, word_d, round_d} = {ThirdKey, 4'd6, 4'd0};
      ThirdKey: if (word_q == 4'd9) {phase_d, word_d} = {mode_i.decrypt ? Check : Idle, 4'd6};
      Check: if (word_q == 4'd9) phase_d = Idle;
      default: ;
    endcase
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {phase_q, word_q, round_q} <= {Idle, 4'd0, Rounds};
    else if (round_o) round_q <= round_q + 4'd1;
    else if (start_i) {phase_q, word_q} <= {Iv, 4'd0};
    else if (step_i) {phase_q, word_q, round_q} <= {phase_d, word_d, round_d};
  end

endmodule

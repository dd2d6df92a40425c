// Ascon-128 and Ascon-AEAD128 at any length: encryption, decryption, padding and the tag check.
//
// Data stream through one register, a word at a time. The core has no key register: it asks for
// the key each of the three times that the mode adds it. Only ciphertext, plaintext and an
// encryption's tag can be read back, never the state or the tag that a decryption expects.
module ascon_core import ascon_core_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        write_i,
  input  logic [2:0]  write_index_i,
  input  logic [31:0] write_data_i,
  output logic        write_ready_o,
  output logic        write_legal_o,

  input  logic [2:0]  read_index_i,
  output logic [31:0] read_data_o,
  output logic        read_legal_o
);

  mode_t       mode_q;
  phase_e      phase;
  logic [3:0]  word;
  logic [7:0]  constant;
  logic        round, own_datum, start, step, last, overwrite, publish, result_clk, tag_differs_q;
  logic [31:0] current, own, datum, sum, next, result_q, result;

  assign own_datum     = ~round & phase inside {Iv, Separate};
  assign write_ready_o = ~round & ~own_datum;
  assign write_legal_o = write_index_i == RegControl
                       | write_index_i == RegData & phase != Idle
                       | write_index_i[2] & phase inside {Ad, Text};

  assign start = write_i & write_index_i == RegControl;
  assign step  = own_datum | write_i & ~start;
  assign last  = write_index_i[2] & write_ready_o;

  ascon_sequencer u_sequencer (
    .clk_i,
    .rst_ni,
    .start_i   (start),
    .mode_i    (mode_q),
    .step_i    (step),
    .last_i    (last),
    .phase_o   (phase),
    .word_o    (word),
    .round_o   (round),
    .constant_o(constant)
  );

  // The two words of the IV, or the state's last bit.
  always_comb begin
    if (phase == Separate) own = mode_q.aead128 ? 32'h8000_0000 : 32'h0000_0001;
    else if (word[0]) own = mode_q.aead128 ? 32'h0000_1000 : 32'h0000_0000;
    else own = mode_q.aead128 ? 32'h808c_0001 : 32'h8040_0c06;
  end

  // A ciphertext replaces the bytes that it covers; padding is always added.
  assign overwrite = phase inside {Iv, Load} | phase == Text & mode_q.decrypt;
  assign sum       = current ^ datum;

  // Version 1.2 reads the bus's first byte as the most significant.
  for (genvar i = 0; i < 4; i++) begin : g_byte
    logic [1:0] place;
    logic       covered, padding, given, reading;

    assign place   = mode_q.aead128 ? 2'(i) : 2'(3 - i);
    assign covered = ~last | place < write_index_i[1:0];
    assign padding = last & place == write_index_i[1:0];
    assign given   = covered & write_ready_o;
    assign reading = read_index_i == RegData;

    assign datum[8*i+:8]  = {8{given & mode_q.aead128}} & write_data_i[8*i+:8]
                          | {8{given & ~mode_q.aead128}} & write_data_i[24-8*i+:8]
                          | {8{own_datum}} & own[8*i+:8]
                          | {8{padding}} & (mode_q.aead128 ? 8'h01 : 8'h80);
    assign next[8*i+:8]   = overwrite && covered ? datum[8*i+:8] : sum[8*i+:8];
    assign result[8*i+:8] = {8{reading & mode_q.aead128}} & result_q[8*i+:8]
                          | {8{reading & ~mode_q.aead128}} & result_q[24-8*i+:8];
  end

  ascon_state u_state (
    .clk_i,
    .big_endian_i(~mode_q.aead128),
    .round_i     (round),
    .constant_i  (constant),
    .index_i     (word),
    .word_o      (current),
    .write_i     (step),
    .word_i      (next)
  );

  assign publish = step & (phase == Text | phase == ThirdKey & ~mode_q.decrypt);

  prim_clock_gating u_result_gate (
    .clk_i,
    .en_i     (publish),
    .test_en_i(1'b0),
    .clk_o    (result_clk)
  );

  always_ff @(posedge result_clk) result_q <= sum;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      mode_q        <= '0;
      tag_differs_q <= 1'b0;
    end else if (start) begin
      mode_q        <= write_data_i[$bits(mode_t)-1:0];
      tag_differs_q <= 1'b0;
    end else if (step && phase == Check && sum != '0) begin
      tag_differs_q <= 1'b1;
    end
  end

  // RegControl reads 1 once a decryption has found all four words of its tag right.
  logic verified;

  assign verified     = phase == Idle & mode_q.decrypt & ~tag_differs_q;
  assign read_legal_o = read_index_i inside {RegControl, RegData};
  assign read_data_o  = result | 32'(read_index_i == RegControl && verified);

endmodule

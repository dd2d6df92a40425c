// All of QARMA-64 in ten single-cycle instructions: four load, four compute and two read.
//
// With r = 5 to 7, the cipher is r + 1 forward rounds, a reflector, and the same rounds undone. Round
// r, at the centre, takes a whitening key in place of the core key. Four rounds are built in each
// direction and each is used twice: for rounds 0 to 3, and for 4 to 7, where those beyond r are
// bypassed. The tweak is stepped beside the state and ends as it began, so a further block needs
// neither it nor the key again.
module ext_xqarma_full import dse_ext_pkg::*; import qarma_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  typedef enum logic [2:0] {
    OpTweak, OpWhitening, OpCoreKey, OpBlock, OpForward, OpBackward, OpRead, OpNone
  } op_e;

  op_e op;

  always_comb begin
    unique casez (instr_i)
      //  op   imm rs2   rs1   f3  rd    opcode
      32'b0000_000_?????_?????_001_00000_0101011: op = OpTweak;
      32'b0001_000_?????_?????_001_00000_0101011: op = OpWhitening;
      32'b0010_000_?????_?????_001_00000_0101011: op = OpCoreKey;
      32'b0011_0??_?????_?????_001_00000_0101011,
      32'b0011_10?_?????_?????_001_00000_0101011: op = OpBlock;
      32'b0100_00?_00000_00000_001_00000_0101011: op = OpForward;
      32'b0101_00?_00000_00000_001_00000_0101011: op = OpBackward;
      32'b0110_00?_00000_00000_001_?????_0101011: op = OpRead;
      default:                                    op = OpNone;
    endcase
  end

  assign decode_o = '{accept: op != OpNone, reads_rs1: 1'b1, reads_rs2: 1'b1, writes_rd: op == OpRead};

  localparam block_t Alpha = 64'hc0ac_29b7_c97c_50dd;
  localparam block_t RoundConstants[8] = '{
    64'h0000_0000_0000_0000, 64'h1319_8a2e_0370_7344, 64'ha409_3822_299f_31d0, 64'h082e_fa98_ec4e_6c89,
    64'h4528_21e6_38d0_1377, 64'hbe54_66cf_34e9_0c6c, 64'h3f84_d5b5_b547_0917, 64'h9216_d5d9_8979_fb1b
  };

  // Operands and results are words as `lw` reads them from the cipher's big-endian byte strings.
  function automatic logic [31:0] swap_bytes(logic [31:0] word);
    return {word[7:0], word[15:8], word[23:16], word[31:24]};
  endfunction

  block_t state_q, tweak_q, w0_q, k0_q;
  logic       decrypt_q;
  logic [1:0] centre_q;  // r - 4

  // Decryption swaps the whitening keys, adds alpha to the core key, and mixes the reflector's.
  block_t operand, w1, w_first, w_last, key;
  logic decrypt;

  assign operand = {swap_bytes(req_i.rs1), swap_bytes(req_i.rs2)};
  assign decrypt = op == OpBlock ? instr_i[25] : decrypt_q;
  assign w1      = {w0_q[0], w0_q[63:2], w0_q[1] ^ w0_q[63]};
  assign w_first = decrypt ? w1 : w0_q;
  assign w_last  = decrypt ? w0_q : w1;
  assign key     = decrypt_q ? k0_q ^ Alpha : k0_q;

  block_t forward_state, forward_tweak;

  always_comb begin : forward
    logic [2:0] round;
    logic inner;
    block_t x;
    inner = op == OpForward && instr_i[25];
    {forward_state, forward_tweak} = {state_q, tweak_q};
    for (int slot = 0; slot < 4; slot++) begin
      round = {inner, 2'(slot)};
      x = forward_state ^ forward_tweak ^ (is_centre(slot, inner) ? w_last : key ^ RoundConstants[round]);
      if (slot != 0 || inner) x = mix(permute(x, Tau));
      if (!is_beyond(slot, inner)) forward_state = substitute(x);
      if (!is_beyond(slot, inner) && !is_centre(slot, inner)) forward_tweak = next_tweak(forward_tweak);
    end
  end

  block_t backward_state, backward_tweak;

  always_comb begin : backward
    logic [2:0] round;
    logic inner;
    block_t x;
    inner = op == OpBackward && instr_i[25];
    x = mix(permute(state_q, Tau)) ^ (decrypt_q ? mix(k0_q) : k0_q);
    {backward_state, backward_tweak} = {inner ? permute(x, TauInverse) : state_q, tweak_q};
    for (int slot = 3; slot >= 0; slot--) begin
      round = {inner, 2'(slot)};
      if (!is_beyond(slot, inner) && !is_centre(slot, inner)) backward_tweak = previous_tweak(backward_tweak);
      x = substitute(backward_state);
      if (slot != 0 || inner) x = permute(mix(x), TauInverse);
      x ^= backward_tweak ^ (is_centre(slot, inner) ? w_first : key ^ Alpha ^ RoundConstants[round]);
      if (!is_beyond(slot, inner)) backward_state = x;
    end
  end

  // r is at least 5, which the constant conditions tell synthesis.
  function automatic logic is_centre(int slot, logic inner);
    return slot >= 1 && inner && centre_q == 2'(slot);
  endfunction

  function automatic logic is_beyond(int slot, logic inner);
    return slot >= 2 && inner && centre_q < 2'(slot);
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {state_q, tweak_q, w0_q, k0_q, decrypt_q} <= '0;
      centre_q <= 2'd2;
    end else if (req_i.valid) begin
      unique case (op)
        OpTweak:     tweak_q <= operand;
        OpWhitening: w0_q <= operand;
        OpCoreKey:   k0_q <= operand;
        OpBlock:     {state_q, decrypt_q, centre_q} <= {operand ^ w_first, decrypt, instr_i[27:26] + 2'd1};
        OpForward:   {state_q, tweak_q} <= {forward_state, forward_tweak};
        OpBackward:  {state_q, tweak_q} <= {backward_state, backward_tweak};
        default: ;
      endcase
    end
  end

  block_t whitened;
  logic second;

  assign whitened = state_q ^ w_last;
  assign second   = op == OpRead && instr_i[25];
  assign rsp_o    = '{ready: 1'b1, result: swap_bytes(second ? whitened[31:0] : whitened[63:32])};

endmodule

// A Keccak-f[1600] state inside the core, with a cursor that counts its 32-bit words.
//
// A permutation is 25 turns of the state. The first has only theta, rho and pi. The next 23 end one
// round with chi and iota, and begin another. The last has only chi and iota.
module ext_xkeccak import dse_ext_pkg::*, keccak_pkg::*; #(
  parameter int unsigned Slices = 8
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  typedef enum logic [2:0] {None, Clear, Seek, Absorb, Permute, Squeeze} operation_e;

  operation_e decoded, operation;

  always_comb begin
    unique casez (instr_i)
      //  funct7  rs2   rs1   f3  rd    opcode
      32'b0000000_00000_00000_010_00000_0101011: decoded = Clear;
      32'b0000001_00000_?????_010_00000_0101011: decoded = Seek;
      32'b0000010_?????_?????_010_00000_0101011: decoded = Absorb;
      32'b0000011_00000_00000_010_00000_0101011: decoded = Permute;
      32'b0000100_00000_00000_010_?????_0101011: decoded = Squeeze;
      default:                                   decoded = None;
    endcase
  end

  assign decode_o = '{
    accept:    decoded != None,
    reads_rs1: decoded == Seek || decoded == Absorb,
    reads_rs2: decoded == Absorb,
    writes_rd: decoded == Squeeze
  };
  assign operation = req_i.valid ? decoded : None;

  logic [5:0] cursor_q;
  logic [5:0] slice_q, slice;  // the one at the end of the rings
  logic [4:0] rounds_q;        // those that have begun
  logic       turning, permuting, turn_ends, last_turn, scatter;

  assign slice     = slice_q & ~6'(Slices - 1);
  assign permuting = operation == Permute;
  assign turning   = permuting || operation == Absorb;
  assign turn_ends = slice == 6'(64 - Slices);
  assign last_turn = rounds_q == 5'(Rounds);
  assign scatter   = permuting && turn_ends && !last_turn;

  assign rsp_o.ready = !turning || turn_ends && !scatter;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      cursor_q <= '0;
      slice_q  <= '0;
      rounds_q <= '0;
    end else begin
      if (turning) slice_q <= slice + 6'(Slices);
      if (permuting && turn_ends) rounds_q <= last_turn ? '0 : rounds_q + 1'b1;
      if (rsp_o.ready) begin
        unique case (operation)
          Clear, Permute: cursor_q <= '0;
          Seek:           cursor_q <= req_i.rs1[5:0];
          Absorb:         cursor_q <= cursor_q + 6'd2;
          Squeeze:        cursor_q <= cursor_q + 6'd1;
          default:        ;
        endcase
      end
    end
  end

  logic [63:0] lanes[25], constant, data;
  logic [4:0]  row, column;  // of the cursor, one-hot; zero past the state's end

  always_comb begin
    row          = '0;
    column       = '0;
    rsp_o.result = '0;
    for (int i = 0; i < 25; i++) begin
      if (cursor_q[5:1] == 5'(i)) begin
        row[i/5]    = 1'b1;
        column[i%5] = 1'b1;
      end
      rsp_o.result |= lanes[i][31:0] & {32{cursor_q == 6'(2 * i)}};
      rsp_o.result |= lanes[i][63:32] & {32{cursor_q == 6'(2 * i + 1)}};
    end
  end

  assign constant = round_constant(rounds_q);
  assign data     = {req_i.rs2, req_i.rs1};

  keccak_state #(.Slices(Slices)) u_state (
    .clk_i,
    .rows_i         (operation == Absorb ? row : {5{permuting || operation == Clear}}),
    .turn_i         (turning && !scatter),
    .scatter_i      (scatter),
    .first_i        (slice == '0),
    .chi_i          (rounds_q != '0),
    .theta_i        (permuting && !last_turn),
    .constant_i     (constant[slice+:Slices]),
    .last_constant_i(constant[63]),
    .columns_i      (operation == Absorb ? column : '0),
    .data_i         (data[slice+:Slices]),
    .lanes_o        (lanes)
  );

endmodule

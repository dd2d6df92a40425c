// Registers that no reset sets. The instruction uses one of them, and writes it.
module unset_cell #(parameter int Width = 1) (
  input  logic             clk_i, write_i,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o
);
  always_ff @(posedge clk_i) if (write_i) q_o <= d_i;
endmodule

module ext_unset import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);
  assign decode_o = {(instr_i & 32'he000707f) == 32'h0000105b, 3'b111};

  logic [3:0]  which;
  logic [15:0] write;
  assign which = instr_i[28:25];
  assign write = 16'(req_i.valid) << which;

  logic [31:0] key_q;
  logic [7:0]  declared_q = '0;
  logic        busy_q, left_q, right_q, go_q;
  logic [2:0]  wait_q, state_q;
  logic [69:0] words_q [2][2];
  logic [3:0]  count_q;
  logic [4:0]  lanes [2];

  for (genvar i = 0; i < 2; i++) begin : g_lane
    unset_cell #(5) u_cell (.clk_i, .write_i(write[7]), .d_i(req_i.rs1[4:0]), .q_o(lanes[i]));
  end

  always_ff @(posedge clk_i) begin
    if (write[0]) key_q <= req_i.rs1;
    if (write[1]) declared_q <= req_i.rs1[7:0];
    if (write[2] && !busy_q) busy_q <= req_i.rs1[0];
    if (write[3]) wait_q <= wait_q != 0 ? wait_q - 1'b1 : req_i.rs1[2:0];
    if (write[4]) {left_q, right_q} <= req_i.rs1[1:0];
    if (write[5]) state_q <= req_i.rs1[2:0];
    if (write[6]) words_q[req_i.rs2[1]][req_i.rs2[0]] <= {req_i.rs1, 38'd0};
  end

  // go_q is missing from the reset, which shows only in the first cycle after it.
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      count_q <= '0;
    end else begin
      go_q    <= write[8];
      count_q <= count_q + 4'(go_q);
    end
  end

  assign rsp_o.ready = which == 2 ? !busy_q : which != 3 || wait_q == 0;
  always_comb begin
    case (which)
      0: rsp_o.result = key_q;
      1: rsp_o.result = 32'(declared_q);
      4: rsp_o.result = 32'(left_q & right_q);
      5: rsp_o.result = 32'(state_q == 3'b101);
      6: rsp_o.result = words_q[req_i.rs2[1]][req_i.rs2[0]][69:38];
      7: rsp_o.result = 32'(lanes[1]);
      8: rsp_o.result = 32'(count_q);
      default: rsp_o.result = '0;
    endcase
  end
endmodule

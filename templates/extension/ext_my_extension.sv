// One instruction on the instruction seam. docs/extensions.md gives the rules of the port.
module ext_my_extension import dse_ext_pkg::*; #(
  parameter int unsigned Cycles = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);

  // The mask and match of extension.toml.
  assign decode_o.accept    = (instr_i & 32'hfe00707f) == 32'h0000005b;
  assign decode_o.reads_rs1 = 1'b1;
  assign decode_o.reads_rs2 = 1'b1;
  assign decode_o.writes_rd = 1'b1;

  assign rsp_o.result = req_i.rs1 & ~req_i.rs2;

  // The request holds until ready. Change any state that software can see only when both are high.
  logic [1:0] waited_q;
  assign rsp_o.ready = Cycles == 1 || waited_q == 2'(Cycles - 1);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      waited_q <= '0;
    end else if (req_i.valid) begin
      waited_q <= rsp_o.ready ? '0 : waited_q + 1'b1;
    end
  end

endmodule

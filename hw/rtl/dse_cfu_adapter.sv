// Drives a CFU of CFU-Playground from the instruction seam. The unit's side keeps that project's names.
//
// An instruction offers one command until the CFU takes it, and ends with the response, which may come
// in the same cycle. The core is always ready for a response.
module dse_cfu_adapter import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  input  req_t        req_i,
  output rsp_t        rsp_o,

  output logic        cmd_valid,
  input  logic        cmd_ready,
  output logic [9:0]  cmd_payload_function_id,
  output logic [31:0] cmd_payload_inputs_0,
  output logic [31:0] cmd_payload_inputs_1,
  input  logic        rsp_valid,
  output logic        rsp_ready,
  input  logic [31:0] rsp_payload_outputs_0
);

  logic taken, taken_q;

  assign cmd_valid               = req_i.valid & ~taken_q;
  assign cmd_payload_function_id = {instr_i[31:25], instr_i[14:12]};
  assign cmd_payload_inputs_0    = req_i.rs1;
  assign cmd_payload_inputs_1    = req_i.rs2;
  assign rsp_ready               = 1'b1;

  assign taken        = taken_q | (cmd_valid & cmd_ready);
  assign rsp_o.ready  = taken & rsp_valid;
  assign rsp_o.result = rsp_payload_outputs_0;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      taken_q <= 1'b0;
    end else begin
      taken_q <= taken & ~rsp_valid;
    end
  end

endmodule

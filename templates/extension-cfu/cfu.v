// A running CRC-32. Bit 0 of funct3 chooses: 0 sets the CRC to rs1, and 1 takes in the word rs1.
// Both give the new CRC.
module Cfu #(
  parameter BITS_PER_CYCLE = 8
) (
  input         clk,
  input         reset,
  input         cmd_valid,
  output        cmd_ready,
  input  [9:0]  cmd_payload_function_id,
  input  [31:0] cmd_payload_inputs_0,
  input  [31:0] cmd_payload_inputs_1,
  output        rsp_valid,
  input         rsp_ready,
  output [31:0] rsp_payload_outputs_0
);

  reg        busy;
  reg [5:0]  bits_left;
  reg [31:0] crc, shifted;

  assign cmd_ready             = !busy;
  assign rsp_valid             = busy && bits_left == 0;
  assign rsp_payload_outputs_0 = crc;

  integer i;
  always @* begin
    shifted = crc;
    for (i = 0; i < BITS_PER_CYCLE; i = i + 1) shifted = (shifted >> 1) ^ (shifted[0] ? 32'hedb88320 : 0);
  end

  // bits_left needs no reset: every command writes it.
  always @(posedge clk) begin
    if (reset) begin
      busy <= 0;
      crc  <= 32'hffffffff;
    end else if (cmd_valid && cmd_ready) begin
      busy      <= 1;
      crc       <= cmd_payload_function_id[0] ? crc ^ cmd_payload_inputs_0 : cmd_payload_inputs_0;
      bits_left <= cmd_payload_function_id[0] ? 32 : 0;
    end else if (rsp_valid) begin
      busy <= !rsp_ready;
    end else if (busy) begin
      crc       <= shifted;
      bits_left <= bits_left - BITS_PER_CYCLE[5:0];
    end
  end

endmodule

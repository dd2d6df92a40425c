// Decodes the instructions of a manifest, for a unit whose interface has no decoder of its own.
module dse_table_decoder import dse_ext_pkg::*; #(
  parameter int unsigned            Count    = 1,
  parameter logic [Count-1:0][31:0] Match    = '0,
  parameter logic [Count-1:0][31:0] Mask     = '0,
  parameter logic [Count-1:0]       ReadsRs1 = '0,
  parameter logic [Count-1:0]       ReadsRs2 = '0,
  parameter logic [Count-1:0]       WritesRd = '0
) (
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  output logic [31:0] instr_o    // zero unless accepted, so that an idle unit does not toggle
);

  logic [Count-1:0] hit;

  for (genvar i = 0; i < Count; i++) begin : g_instruction
    assign hit[i] = (instr_i & Mask[i]) == Match[i];
  end

  assign decode_o = {|hit, |(hit & ReadsRs1), |(hit & ReadsRs2), |(hit & WritesRd)};
  assign instr_o  = |hit ? instr_i : '0;

endmodule

// Stands between the core and one extension. It holds the operands at zero while the instruction
// is another's, so that an idle datapath does not toggle, and it silences the extension's answers,
// so that the hub can OR them.
module dse_ext_slot import dse_ext_pkg::*; (
  input  logic    hold_i,  // delay the start: a register of the wide port is still being written

  output decode_t core_decode_o,
  input  req_t    core_req_i,
  output rsp_t    core_rsp_o,

  input  decode_t ext_decode_i,
  output req_t    ext_req_o,
  input  rsp_t    ext_rsp_i
);

  assign core_decode_o = ext_decode_i.accept ? ext_decode_i : '0;

  assign ext_req_o.valid = ext_decode_i.accept & core_req_i.valid & ~hold_i;
  assign ext_req_o.rs1   = ext_decode_i.accept ? core_req_i.rs1 : '0;
  assign ext_req_o.rs2   = ext_decode_i.accept ? core_req_i.rs2 : '0;

  assign core_rsp_o.ready  = ext_decode_i.accept & ext_rsp_i.ready & ~hold_i;
  assign core_rsp_o.result = ext_decode_i.accept ? ext_rsp_i.result : '0;

endmodule

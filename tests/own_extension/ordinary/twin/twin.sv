// Every name here is also one of `legacy`, of Ibex or of a built-in extension.
`ifndef TURN_BY
`define TURN_BY 9
`endif
localparam int STEP = 11;

package ibex_pkg;
  localparam int Twice = 2 * STEP;
endpackage
import ibex_pkg::*;

interface total;
  logic [31:0] word;
endinterface

module ibex_alu (total in, output logic [31:0] y);
  assign y = in.word + Twice + ibex_pkg::Twice + $unit::STEP;
endmodule

module aes_sbox (input logic [31:0] a, output logic [31:0] y);
  total link ();
  assign link.word = a << `TURN_BY;
  ibex_alu u_alu (link, y);
endmodule

module unit import dse_ext_pkg::*; (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic [31:0] instr_i,
  output decode_t     decode_o,
  input  req_t        req_i,
  output rsp_t        rsp_o
);
  assign decode_o = {(instr_i & 32'hfe00707f) == 32'h0000007b, 3'b111};
  assign rsp_o.ready = 1'b1;
  aes_sbox u_box (req_i.rs1, rsp_o.result);
endmodule

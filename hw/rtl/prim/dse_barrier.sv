// One bit of an optimisation barrier. For SecureIbex, synthesis sees nothing of what is inside, and puts
// one of the library's buffers in its place. So it cannot prove a redundant check away.
module dse_barrier (
  input  logic in_i,
  output logic out_o
);

  assign out_o = in_i;

endmodule

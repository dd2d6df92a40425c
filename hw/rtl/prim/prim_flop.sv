// A register with an asynchronous reset. The barrier keeps synthesis from merging bits that are always equal.
module prim_flop #(
  parameter int               Width      = 1,
  parameter logic [Width-1:0] ResetValue = '0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o
);

  logic [Width-1:0] d;

  prim_buf #(.Width(Width)) u_barrier (
    .in_i (d_i),
    .out_o(d)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) q_o <= ResetValue;
    else         q_o <= d;
  end

endmodule

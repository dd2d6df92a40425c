// Chi and iota on some slices of the state, and the parities of the resulting columns.
module keccak_chi #(
  parameter int unsigned Slices = 1
) (
  input  logic              enable_i,     // without it the lanes pass unchanged
  input  logic [Slices-1:0] constant_i,
  input  logic [Slices-1:0] lanes_i[25],
  output logic [Slices-1:0] lanes_o[25],
  output logic [Slices-1:0] parities_o[5]
);

  for (genvar x = 0; x < 5; x++) begin : g_column
    for (genvar y = 0; y < 5; y++) begin : g_row
      logic [Slices-1:0] term;
      assign term = ~lanes_i[(x+1)%5+5*y] & lanes_i[(x+2)%5+5*y] & {Slices{enable_i}};
      assign lanes_o[x+5*y] = lanes_i[x+5*y] ^ term ^ (x + y == 0 ? constant_i : '0);
    end
    assign parities_o[x] = lanes_o[x] ^ lanes_o[x+5] ^ lanes_o[x+10] ^ lanes_o[x+15] ^ lanes_o[x+20];
  end

endmodule

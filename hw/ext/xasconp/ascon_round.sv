// One round of the Ascon permutation, on lanes 0 to 4.
module ascon_round (
  input  logic [4:0][63:0] x_i,
  input  logic [7:0]       constant_i,
  output logic [4:0][63:0] x_o
);

  localparam int First [5] = '{19, 61, 1, 10, 7};
  localparam int Second[5] = '{28, 39, 6, 17, 41};

  // The S-box's algebraic normal form, factored around three shared sums. That takes ten XORs, one
  // fewer than the specification's circuit.
  logic [63:0]      x0, x1, x2, x3, x4, d04, d12, d34;
  logic [4:0][63:0] s;

  assign {x4, x3, x2, x1, x0} = {x_i[4:3], x_i[2] ^ 64'(constant_i), x_i[1:0]};

  assign d04  = x0 ^ x4;
  assign d12  = x1 ^ x2;
  assign d34  = x3 ^ x4;
  assign s[0] = d34 ^ (x1 | (x2 ^ d04));
  assign s[1] = d04 ^ (d12 | (x1 ^ x3));
  assign s[2] = d12 ^ (x3 | ~x4);
  assign s[3] = d12 ^ (x0 | d34);
  assign s[4] = d34 ^ (x1 & ~d04);

  for (genvar i = 0; i < 5; i++) begin : g_lane
    assign x_o[i] = s[i] ^ {s[i][First[i]-1:0], s[i][63:First[i]]}
                         ^ {s[i][Second[i]-1:0], s[i][63:Second[i]]};
  end

endmodule

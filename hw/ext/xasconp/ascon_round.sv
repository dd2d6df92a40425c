// One round of the Ascon permutation, on lanes 0 to 4.
module ascon_round (
  input  logic [4:0][63:0] x_i,
  input  logic [7:0]       constant_i,
  output logic [4:0][63:0] x_o
);

  localparam int First [5] = '{19, 61, 1, 10, 7};
  localparam int Second[5] = '{28, 39, 6, 17, 41};

  // The S-box is Keccak's chi between two affine layers.
  logic [4:0][63:0] a, chi, s;
  logic [63:0]      x2;

  assign x2 = x_i[2] ^ 64'(constant_i);
  assign a  = {x_i[4] ^ x_i[3], x_i[3], x2 ^ x_i[1], x_i[1], x_i[0] ^ x_i[4]};
  assign s  = {chi[4], chi[3] ^ chi[2], ~chi[2], chi[1] ^ chi[0], chi[0] ^ chi[4]};

  for (genvar i = 0; i < 5; i++) begin : g_lane
    assign chi[i] = a[i] ^ (~a[(i+1)%5] & a[(i+2)%5]);
    assign x_o[i] = s[i] ^ {s[i][First[i]-1:0], s[i][63:First[i]]}
                         ^ {s[i][Second[i]-1:0], s[i][63:Second[i]]};
  end

endmodule

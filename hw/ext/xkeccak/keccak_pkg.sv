// The constants of Keccak-f[1600], from FIPS 202. Lane (x, y) has the index x + 5y.
package keccak_pkg;

  localparam int Rounds = 24;

  localparam int Rotations[25] = '{
     0,  1, 62, 28, 27,
    36, 44,  6, 55, 20,
     3, 10, 43, 25, 39,
    41, 45, 15, 21,  8,
    18,  2, 61, 56, 14
  };

  // A linear-feedback shift register gives seven bits for each round.
  function automatic logic [7*Rounds-1:0] constant_bits();
    logic [7:0] lfsr = 8'h01;
    for (int i = 0; i < 7 * Rounds; i++) begin
      constant_bits[i] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction

  localparam logic [7*Rounds-1:0] ConstantBits = constant_bits();

  // What iota adds once `rounds` rounds have begun: nothing before the first.
  function automatic logic [63:0] round_constant(logic [4:0] rounds);
    logic [6:0] bits = '0;
    for (int i = 0; i < Rounds; i++) begin
      if (rounds == 5'(i + 1)) bits = ConstantBits[7*i+:7];
    end
    round_constant = '0;
    for (int j = 0; j < 7; j++) round_constant[(1<<j)-1] = bits[j];
  endfunction

endpackage

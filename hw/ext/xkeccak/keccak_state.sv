// Keccak's 1,600 bits, as 25 rings that turn by Slices bits in a cycle.
//
// Chi, iota and theta work within a slice, apart from five parities that theta takes from the slice
// before. So they are applied to the bits that pass the end of the rings. Rho and pi only move bits, and
// are wiring that the last cycle of a turn loads. A bit thus has two sources, whatever Slices is.
//
// Data enters through theta's XOR gates, with only its row's clock running.
module keccak_state import keccak_pkg::*; #(
  parameter int unsigned Slices = 8
) (
  input  logic              clk_i,
  input  logic [4:0]        rows_i,      // those that change in this cycle
  input  logic              turn_i,      // they turn,
  input  logic              scatter_i,   // or turn and then move by rho and pi; with neither they clear
  input  logic              first_i,     // slice 0 is at the end of the rings
  input  logic              chi_i,
  input  logic              theta_i,
  input  logic [Slices-1:0] constant_i,
  input  logic              last_constant_i,  // bit 63 of the round's constant
  input  logic [4:0]        columns_i,   // those to which data_i is added
  input  logic [Slices-1:0] data_i,
  output logic [63:0]       lanes_o[25]
);

  logic [Slices-1:0] leaving[25], mixed[25], parities[5], added[5];
  logic [0:0]        last_slice[25], unused_last_mixed[25], last_parities[5];
  logic [63:0]       turned[25];

  keccak_chi #(.Slices(Slices)) u_chi (
    .enable_i(chi_i), .constant_i, .lanes_i(leaving), .lanes_o(mixed), .parities_o(parities)
  );

  // Slice 0 needs the parities of slice 63, whose turn comes last.
  keccak_chi #(.Slices(1)) u_last_chi (
    .enable_i(chi_i), .constant_i(last_constant_i), .lanes_i(last_slice),
    .lanes_o(unused_last_mixed), .parities_o(last_parities)
  );

  logic [4:0] row_clks;

  for (genvar y = 0; y < 5; y++) begin : g_gate
    prim_clock_gating u_gate (.clk_i, .en_i(rows_i[y]), .test_en_i(1'b0), .clk_o(row_clks[y]));
  end

  for (genvar x = 0; x < 5; x++) begin : g_column
    localparam int Next = (x + 1) % 5;

    logic              earlier_q;
    logic [Slices-1:0] theta;

    always_ff @(posedge row_clks[0]) earlier_q <= parities[Next][Slices-1];

    assign theta    = parities[(x+4)%5] ^ Slices'({parities[Next], first_i ? last_parities[Next] : earlier_q});
    assign added[x] = theta & {Slices{theta_i}} | data_i & {Slices{columns_i[x]}};

    for (genvar y = 0; y < 5; y++) begin : g_row
      localparam int Lane = x + 5 * y, Source = (x + 3 * y) % 5 + 5 * x, Bits = Rotations[Source];

      logic [63:0] lane_q, scattered;

      assign leaving[Lane]    = lane_q[Slices-1:0];
      assign last_slice[Lane] = lane_q[63];
      assign turned[Lane]     = lane_q >> Slices | 64'(Slices'(mixed[Lane] ^ added[x])) << 64 - Slices;
      assign scattered        = turned[Source] << Bits | turned[Source] >> 64 - Bits;
      assign lanes_o[Lane]    = lane_q;

      always_ff @(posedge row_clks[y]) lane_q <= turned[Lane] & {64{turn_i}} | scattered & {64{scatter_i}};
    end
  end

endmodule

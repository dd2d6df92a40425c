`define TURN_BY 5
// The core's own files test these two.
`define DSE_UPSTREAM
`define RVFI

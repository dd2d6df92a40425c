`ifndef SETTINGS_SVH
`define SETTINGS_SVH
localparam int STEP = 5;
typedef struct packed {logic [15:0] high, low;} halves_t;
function automatic logic [31:0] swapped(halves_t word);
  return {word.low, word.high};
endfunction
function automatic void never_called();
  $system("true");
endfunction
`endif

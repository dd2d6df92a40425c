// Unrolls clocked logic into programs with no clock and no loop.
//
// A cycle is a high phase, which starts with the rising edge and the new inputs, then a low phase.
// Its *state* has a bit per flip-flop or latch: the value in the high phase or, for a latch that is
// open in every low phase, the value that it brings into the high phase.
#pragma once

#include "circuit.h"
#include "program.h"

// Inputs: the first cycle's ports. Outputs: its state, which is 0 but for presets and open latches.
Program powerUpProgram(const Circuit &circuit);

// Inputs: a cycle's state, its ports, the next cycle's ports. Outputs: the next cycle's state.
Program stepProgram(const Circuit &circuit);

// Inputs: a cycle's state, its ports.
// Outputs: each of the first `count` nets in the high and the low phase, then each checked net in the low.
Program netsProgram(const Circuit &circuit, size_t count);

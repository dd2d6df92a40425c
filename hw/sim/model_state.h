// The raw bytes of the whole Verilated model. The gate-level replay takes hints from them.
#pragma once

#include <string_view>

class Vdse_sim_top;

std::string_view model_state(const Vdse_sim_top &top);

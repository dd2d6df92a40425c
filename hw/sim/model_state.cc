// The only part of the testbench that depends on the core, so the compiler cache serves the rest.
#include "model_state.h"

#include "Vdse_sim_top__Syms.h"

std::string_view model_state(const Vdse_sim_top &top) {
  return {reinterpret_cast<const char *>(top.rootp->vlSymsp), sizeof(Vdse_sim_top__Syms)};
}

// Reads "rst_n set_n data" for each cycle, and prints every net after each edge of the clock.
#include <cstdio>

#include "Vtop.h"

int main() {
  Vtop top;
  top.rst_n = top.set_n = 1;
  top.eval();
  unsigned rst_n, set_n, data;
  for (bool first = true; std::scanf("%u %u %u", &rst_n, &set_n, &data) == 3; first = false) {
    top.clk = !first;
    top.eval();
    top.rst_n = rst_n;
    top.set_n = set_n;
    top.data = data;
    for (int phase = 0; phase < 2; ++phase) {
      top.eval();
      for (int word = sizeof top.nets / 4; word--;) std::printf("%08x", top.nets[word]);
      std::printf("\n");
      top.clk = 0;
    }
  }
}

// Lets Python set the bench's pins and read them back.
#include <cstring>

#include "Vaxi_bench.h"

extern "C" void settle(const char *inputs, char *outputs) {
  static Vaxi_bench *bench = new Vaxi_bench;
  std::memcpy(bench->pins_i.data(), inputs, 32);
  bench->eval();
  std::memcpy(outputs, bench->pins_o.data(), 32);
}

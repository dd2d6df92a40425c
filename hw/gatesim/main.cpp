// Replays a port trace into a mapped netlist and counts every toggle. docs/energy.md has the method.
// The verdict goes to FOLDER/verdict.json, beside the files that counter.h describes.
#include <iostream>

#include "counter.h"
#include "sequencer.h"

namespace {

void replay(const Circuit &circuit, Trace &trace, Counter &counter, std::ostream &verdict) {
  Sequencer sequencer(circuit, trace.ahead().front());
  uint64_t passes = 0;
  for (; !trace.ahead().empty(); ++passes) {
    const int proven = sequencer.pass(trace.ahead());
    for (int k = 0; k < proven; ++k) {
      if (const auto wrong = counter.count(trace.ahead()[k], sequencer.states(k))) {
        verdict << R"({"mismatch": )" << wrong->check << R"(, "cycle": )" << wrong->cycle
                << R"(, "expected": )" << wrong->expected << "}\n";
        return;
      }
    }
    trace.drop(proven);
  }
  counter.finish();
  verdict << R"({"cycles": )" << counter.measuredCycles() << R"(, "passes": )" << passes << "}\n";
}

}  // namespace

int main(int argc, char **argv) {
  if (argc != 9) {
    std::cerr << "usage: gatesim FOLDER CIRCUIT BIN_CYCLES PORTS OFFSET RECORD_BYTES SNAPSHOTS "
                 "SNAPSHOT_BYTES\n";
    return 2;
  }
  const std::string folder = argv[1];
  std::ofstream verdict(folder + "/verdict.json");
  try {
    const Circuit circuit = readCircuit(argv[2]);
    Counter counter(circuit, folder, std::stoull(argv[3]));
    Trace trace({argv[4], std::stoull(argv[5]), std::stoull(argv[6]), argv[7], std::stoull(argv[8])});
    replay(circuit, trace, counter, verdict);
  } catch (const Loop &loop) {
    verdict << R"({"loop": )" << loop.net << "}\n";
  } catch (const std::exception &error) {
    std::cerr << "gatesim: " << error.what() << "\n";
    return 1;
  }
  return verdict.flush() ? 0 : 1;
}

// Replays a port trace into a mapped netlist. docs/energy.md has the method.
//
//   count  counts every settled toggle, and writes the files that counter.h describes
//   time   after that, times chosen cycles, and writes the files that timer.h describes
//
// Both read FOLDER/circuit, and give their verdict in FOLDER/verdict.json.
#include <iostream>

#include "counter.h"
#include "revisit.h"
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
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool counts = words.size() == 8 && words[0] == "count";
  if (!counts && !(words.size() == 7 && words[0] == "time")) {
    std::cerr << "usage: gatesim count FOLDER TRACE BIN_CYCLES | gatesim time FOLDER TRACE\n"
                 "where TRACE is PORTS OFFSET RECORD_BYTES SNAPSHOTS SNAPSHOT_BYTES\n";
    return 2;
  }
  const std::string &folder = words[1];
  std::ofstream verdict(folder + "/verdict.json");
  try {
    const Circuit circuit = readCircuit(folder + "/circuit");
    Trace trace({words[2], std::stoull(words[3]), std::stoull(words[4]), words[5], std::stoull(words[6])});
    if (counts) {
      Counter counter(circuit, folder, std::stoull(words[7]));
      replay(circuit, trace, counter, verdict);
    } else {
      const TimedCircuit timed = readTimedCircuit(folder + "/timed-circuit");
      Timer timer(circuit, timed, folder);
      revisit(circuit, trace, folder, timer);
      verdict << "{}\n";
    }
  } catch (const Loop &loop) {
    verdict << R"({"loop": )" << loop.net << "}\n";
  } catch (const std::exception &error) {
    std::cerr << "gatesim: " << error.what() << "\n";
    return 1;
  }
  return verdict.flush() ? 0 : 1;
}

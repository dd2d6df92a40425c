// Replays a port trace into a mapped netlist. docs/energy.md has the method.
//
//   count  counts every settled toggle, writes the files that counter.h describes, and keeps up to
//          NOTE_BYTES of notes for timing
//   time   after that, times the cycles that choices.h describes, and writes the files that timer.h does.
//          It reads the notes, or if it is given the trace again, makes them anew
//
// Both read FOLDER/circuit, and give their verdict in FOLDER/verdict.json. No file grows with the trace.
#include <iostream>

#include "counter.h"
#include "revisit.h"

namespace {

constexpr size_t kTraceWords = 5;

// Gives the verdict's fields.
std::string replay(const Circuit &circuit, const std::string &folder, uint64_t binCycles,
                   const std::string *traceWords, const NoteTaker &take) {
  Trace trace({traceWords[0], std::stoull(traceWords[1]), std::stoull(traceWords[2]), traceWords[3],
               std::stoull(traceWords[4])});
  Counter counter(circuit, folder, binCycles, take);
  Sequencer sequencer(circuit, trace.ahead().front());
  uint64_t passes = 0;
  for (; !trace.ahead().empty(); ++passes) {
    const int proven = sequencer.pass(trace.ahead());
    for (int k = 0; k < proven; ++k) {
      if (const auto wrong = counter.count(trace.ahead()[k], sequencer.states(k))) throw *wrong;
    }
    trace.drop(proven);
  }
  counter.finish();
  return R"("cycles": )" + std::to_string(counter.measuredCycles()) + R"(, "checked": )" +
         std::to_string(trace.cyclesRead()) + R"(, "passes": )" + std::to_string(passes);
}

std::string countAll(const Circuit &circuit, const std::vector<std::string> &words) {
  Notebook notebook(words[1] + "/notes", std::stoull(words[3]));
  const std::string fields = replay(circuit, words[1], std::stoull(words[2]), &words[4],
                                    [&](const Note &note) { notebook.add(note); });
  return fields + R"(, "has_notes": )" + std::to_string(notebook.finish());
}

std::string timeChosen(const Circuit &circuit, const std::vector<std::string> &words) {
  const std::string &folder = words[1];
  const uint64_t binCycles = std::stoull(words[2]);
  const TimedCircuit timed = readTimedCircuit(folder + "/timed-circuit");
  Timer timer(circuit, timed, folder);
  Choices choices(folder, binCycles);
  Visitor visitor(circuit, choices, timer);
  const auto visit = [&](const Note &note) { visitor.visit(note); };
  std::string fields;
  if (words.size() > 3) {
    fields = replay(circuit, folder, binCycles, &words[3], visit);
  } else {
    readNotes(circuit, folder + "/notes", visit);
  }
  visitor.finish();
  return fields;
}

}  // namespace

int main(int argc, char **argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const bool counts = words.size() == 4 + kTraceWords && words[0] == "count";
  const bool times = (words.size() == 3 || words.size() == 3 + kTraceWords) && words[0] == "time";
  if (!counts && !times) {
    std::cerr << "usage: gatesim count FOLDER BIN_CYCLES NOTE_BYTES TRACE\n"
                 "       gatesim time FOLDER BIN_CYCLES [TRACE]\n"
                 "where TRACE is PORTS OFFSET RECORD_BYTES SNAPSHOTS SNAPSHOT_BYTES\n";
    return 2;
  }
  std::ofstream verdict(words[1] + "/verdict.json");
  try {
    const Circuit circuit = readCircuit(words[1] + "/circuit");
    const std::string fields = counts ? countAll(circuit, words) : timeChosen(circuit, words);
    verdict << "{" << fields << "}\n";
  } catch (const Mismatch &wrong) {
    verdict << R"({"mismatch": )" << wrong.check << R"(, "cycle": )" << wrong.cycle << R"(, "expected": )"
            << wrong.expected << "}\n";
  } catch (const Loop &loop) {
    verdict << R"({"loop": )" << loop.net << "}\n";
  } catch (const std::exception &error) {
    std::cerr << "gatesim: " << error.what() << "\n";
    return 1;
  }
  return verdict.flush() ? 0 : 1;
}

// What counting passes on to timing: a *note* on each stretch of the window, and on each that leads into it.
// A note is enough to simulate its stretch again.
#pragma once

#include <array>
#include <functional>

#include "binary.h"
#include "circuit.h"
#include "trace.h"

constexpr uint16_t kOutside = 0xFFFF;

struct Note {
  uint64_t firstCycle = 0;
  // Cycles in which about as many nets change are of one stratum. Outside the window it is kOutside.
  std::array<uint16_t, kWordBits> strata{};
  std::vector<Word> start;   // a bit for each flip-flop or latch: its first state
  std::vector<Word> inputs;  // a word of cycles for each of the circuit's input bits
};

using NoteTaker = std::function<void(const Note &)>;

// Keeps notes in a file, unless they outgrow `mostBytes`. Then it keeps none.
class Notebook {
 public:
  Notebook(const std::string &path, uint64_t mostBytes) : path_(path), file_(path), mostBytes_(mostBytes) {}

  void add(const Note &note);
  // Whether it has every note.
  bool finish();

 private:
  std::string path_;
  std::optional<Writer> file_;
  uint64_t mostBytes_, bytes_ = 0;
};

void readNotes(const Circuit &circuit, const std::string &path, const NoteTaker &take);

// The part of a graph that some outputs need, ordered into long runs of nodes of one shape.
// Each shape has a loop compiled ahead of time, so a new netlist costs no compilation.
#pragma once

#include "bits.h"
#include "graph.h"

class Program {
 public:
  Program(const Graph &graph, const std::vector<Literal> &outputs);

  void set(size_t input, Word value) {
    values_[Graph::input(input)] = value;
    values_[Graph::input(input) + 1] = ~value;
  }
  void run();
  Word output(size_t index) const { return values_[outputs_[index]]; }

  // Whether any output depends on that input.
  bool reads(size_t input) const { return needed_[Graph::input(input) >> 1]; }
  // Where an output stands in values(); its inverse is at the index with the lowest bit flipped.
  Literal place(size_t output) const { return outputs_[output]; }
  const Word *values() const { return values_.data(); }

 private:
  struct Run {
    uint32_t shape, count;
  };

  size_t inputs_;
  std::vector<bool> needed_;
  std::vector<Run> runs_;
  std::vector<Literal> operands_, outputs_;
  std::vector<Word> values_;  // by literal: both polarities are stored, so no loop inverts
};

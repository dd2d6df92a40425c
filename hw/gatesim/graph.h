// A loop-free graph of small sums of products, in which equal nodes are built once.
#pragma once

#include <array>
#include <cstddef>
#include <unordered_map>

#include "circuit.h"

constexpr size_t kMaxProducts = 3, kMaxFactors = 4;

// The number of literals in each product, largest first, as the digits of one number.
constexpr uint32_t kShapeBase = kMaxFactors + 1;
constexpr uint32_t kShapes = kShapeBase * kShapeBase * kShapeBase;

struct Node {
  uint32_t shape = 0;  // 0 for an input of the graph
  uint32_t size = 0;
  std::array<Literal, kMaxProducts * kMaxFactors> operands{};

  bool operator==(const Node &other) const { return shape == other.shape && operands == other.operands; }
};

class Graph {
 public:
  // Nodes 1 to `inputs` are given from outside.
  explicit Graph(size_t inputs) : inputs_(inputs), nodes_(1 + inputs) {}

  static Literal input(size_t index) { return 2 * (1 + index); }
  Literal sum(Sum products);
  Literal both(Literal a, Literal b) { return sum({{a, b}}); }
  Literal choose(Literal select, Literal ifTrue, Literal ifFalse) {
    return sum({{select, ifTrue}, {select ^ 1, ifFalse}});
  }

  size_t inputs() const { return inputs_; }
  const std::vector<Node> &nodes() const { return nodes_; }

 private:
  struct Hash {
    size_t operator()(const Node &node) const;
  };

  bool simplify(Product &product);

  size_t inputs_;
  std::vector<Node> nodes_;
  std::unordered_map<Node, Literal, Hash> known_;
};

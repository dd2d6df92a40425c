#include "program.h"

#include <algorithm>
#include <utility>

namespace {

template <uint32_t kFactors>
inline Word product(const Word *values, const Literal *operands) {
  Word result = kFactors ? ~Word{0} : 0;
  for (uint32_t i = 0; i != kFactors; ++i) result &= values[operands[i]];
  return result;
}

template <uint32_t kShape>
const Literal *evaluate(const Word *values, const Literal *operands, Word *out, uint32_t count) {
  constexpr uint32_t a = kShape / kShapeBase / kShapeBase;
  constexpr uint32_t b = kShape / kShapeBase % kShapeBase, c = kShape % kShapeBase;
  if constexpr (a >= b && b >= c) {
    for (; count--; operands += a + b + c, out += 2) {
      const Word result = product<a>(values, operands) | product<b>(values, operands + a) |
                          product<c>(values, operands + a + b);
      out[0] = result;
      out[1] = ~result;
    }
  }
  return operands;
}

template <uint32_t... kShape>
constexpr auto loopsFor(std::integer_sequence<uint32_t, kShape...>) {
  return std::array{&evaluate<kShape>...};
}

constexpr auto kLoops = loopsFor(std::make_integer_sequence<uint32_t, kShapes>());

}  // namespace

Program::Program(const Graph &graph, const std::vector<Literal> &outputs)
    : inputs_(graph.inputs()), needed_(graph.nodes().size()) {
  const std::vector<Node> &nodes = graph.nodes();
  std::vector<std::vector<uint32_t>> readers(nodes.size()), ready(kShapes);
  std::vector<uint32_t> waitingFor(nodes.size()), slots(nodes.size());
  for (Literal output : outputs) needed_[output >> 1] = true;
  for (uint32_t id = nodes.size() - 1; id > inputs_; --id) {
    if (!needed_[id]) continue;
    for (uint32_t i = 0; i < nodes[id].size; ++i) {
      const uint32_t operand = nodes[id].operands[i] >> 1;
      needed_[operand] = true;
      if (operand <= inputs_) continue;
      readers[operand].push_back(id);
      ++waitingFor[id];
    }
    if (!waitingFor[id]) ready[nodes[id].shape].push_back(id);
  }

  uint32_t used = 0;
  for (; used <= inputs_; ++used) slots[used] = used;
  const auto placed = [&](Literal literal) { return 2 * slots[literal >> 1] + (literal & 1); };
  const auto shorter = [](const auto &a, const auto &b) { return a.size() < b.size(); };
  for (;;) {
    const auto longest = std::max_element(ready.begin(), ready.end(), shorter);
    if (longest->empty()) break;
    // The list grows while it is read: a node may follow its own operand within a run.
    for (size_t next = 0; next < longest->size(); ++next) {
      const uint32_t id = (*longest)[next];
      slots[id] = used++;
      for (uint32_t i = 0; i < nodes[id].size; ++i) {
        operands_.push_back(placed(nodes[id].operands[i]));
      }
      for (uint32_t reader : readers[id]) {
        if (!--waitingFor[reader]) ready[nodes[reader].shape].push_back(reader);
      }
    }
    runs_.push_back({uint32_t(longest - ready.begin()), uint32_t(longest->size())});
    longest->clear();
  }
  for (Literal output : outputs) outputs_.push_back(placed(output));
  values_.resize(2 * used);
  for (uint32_t slot = 0; slot < used; ++slot) values_[2 * slot + 1] = ~Word{0};
}

void Program::run() {
  const Literal *operands = operands_.data();
  Word *out = values_.data() + Graph::input(inputs_);
  for (const Run run : runs_) {
    operands = kLoops[run.shape](values_.data(), operands, out, run.count);
    out += 2 * run.count;
  }
}

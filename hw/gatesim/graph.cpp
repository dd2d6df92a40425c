#include "graph.h"

#include <algorithm>

size_t Graph::Hash::operator()(const Node &node) const {
  uint64_t hash = node.shape;
  for (uint32_t i = 0; i < node.size; ++i) hash = (hash ^ node.operands[i]) * 0x9E3779B97F4A7C15;
  return hash ^ hash >> 32;
}

// Drops constants and repeats, and fits the product in a node. False if it can never hold.
bool Graph::simplify(Product &product) {
  std::sort(product.begin(), product.end());
  product.erase(std::unique(product.begin(), product.end()), product.end());
  if (!product.empty() && product[0] == kFalse) return false;
  if (!product.empty() && product[0] == kTrue) product.erase(product.begin());
  for (size_t i = 1; i < product.size(); ++i) {
    if (product[i] == (product[i - 1] ^ 1)) return false;
  }
  while (product.size() > kMaxFactors) {
    const Literal tail = sum({Product(product.end() - kMaxFactors, product.end())});
    product.resize(product.size() - kMaxFactors);
    product.push_back(tail);
  }
  return true;
}

Literal Graph::sum(Sum products) {
  for (size_t i = products.size(); i--;) {
    if (!simplify(products[i])) {
      products.erase(products.begin() + i);
    } else if (products[i].empty()) {
      return kTrue;
    }
  }
  if (products.empty()) return kFalse;
  std::sort(products.begin(), products.end(), [](const Product &a, const Product &b) {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  });
  if (products[0].size() == 1) {
    if (products.size() == 1) return products[0][0];
    Product inverses;
    for (const Product &product : products) inverses.push_back(product[0] ^ 1);
    return sum({inverses}) ^ 1;
  }
  if (products.size() > kMaxProducts) {
    const Literal head = sum(Sum(products.begin(), products.begin() + kMaxProducts));
    products.erase(products.begin(), products.begin() + kMaxProducts);
    products.push_back({head});
    return sum(std::move(products));
  }
  Node node;
  for (size_t i = 0; i < kMaxProducts; ++i) {
    node.shape *= kShapeBase;
    if (i >= products.size()) continue;
    node.shape += products[i].size();
    for (Literal literal : products[i]) node.operands[node.size++] = literal;
  }
  const auto [entry, isNew] = known_.try_emplace(node, 2 * nodes_.size());
  if (isNew) nodes_.push_back(node);
  return entry->second;
}

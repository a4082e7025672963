#pragma once

#include <cstdint>
#include <span>

#include "math/probability/meter.hpp"

namespace oddsworth::math {

/// A directed graph in compressed sparse rows. Only the first `explored` nodes have their edges; the others
/// lead nowhere.
struct Graph {
  std::uint32_t nodes = 0;
  std::uint32_t explored = 0;
  Vector<std::uint32_t> firstEdges{0};
  Vector<std::uint32_t> targets;

  std::uint32_t firstEdge(std::uint32_t node) const { return node < explored ? firstEdges[node] : 0; }
  std::uint32_t endEdge(std::uint32_t node) const { return node < explored ? firstEdges[node + 1] : 0; }
};

/// The strongly connected components, in topological order: the largest sets of nodes that can all reach each
/// other, such that edges between sets only lead forward. Solvers need only treat each set's own cycles
/// together. It takes linear time, and keeps its own stack, since a path may be millions of nodes long.
class Components {
 public:
  /// Where nodes were numbered breadth first, searching from the last keeps close to that order, and so to
  /// memory that was just used.
  enum class Search : bool { FromFirst, FromLast };

  explicit Components(const Graph& graph, Search search = Search::FromFirst);

  /// The component that starts at this position in the order.
  std::span<const std::uint32_t> startingAt(std::size_t position) const {
    std::size_t end = position + 1;
    while (end < order_.size() && together(order_[position], order_[end])) ++end;
    return {order_.data() + position, end - position};
  }
  /// The component that ends just before this position.
  std::span<const std::uint32_t> endingAt(std::size_t end) const {
    std::size_t position = end - 1;
    while (position > 0 && together(order_[position - 1], order_[end - 1])) --position;
    return {order_.data() + position, end - position};
  }
  std::uint32_t nodeAt(std::size_t position) const { return order_[position]; }
  void prefetch(std::uint32_t node) const { __builtin_prefetch(&ranks_[node]); }
  bool together(std::uint32_t a, std::uint32_t b) const { return ranks_[a] == ranks_[b]; }

 private:
  Vector<std::uint32_t> ranks_;
  Vector<std::uint32_t> order_;
};

}  // namespace oddsworth::math

#include "math/markov/components.hpp"

#include <algorithm>

namespace oddsworth::math {

// Pearce's form of Tarjan's search, which needs one number a node: first its lowest link, then its component.
// The front of `order_` is the stack of unfinished nodes, while the finished ones fill it from the back.
Components::Components(const Graph& graph, Search search) : ranks_(graph.nodes), order_(graph.nodes) {
  struct Visit {
    std::uint32_t node;
    std::uint32_t edge;
    std::uint32_t rank;
  };
  Vector<Visit> path;
  Vector<std::uint32_t> members;
  std::uint32_t nextRank = 1;
  std::uint32_t nextComponent = graph.nodes;
  std::size_t waiting = 0;
  std::size_t finished = graph.nodes;
  const auto enter = [&](std::uint32_t node) {
    ranks_[node] = nextRank;
    path.push_back({node, graph.firstEdge(node), nextRank++});
  };
  const auto finish = [&](std::uint32_t node) {
    ranks_[node] = nextComponent;
    order_[--finished] = node;
    --nextRank;
  };
  for (std::uint32_t i = 0; i < graph.nodes; ++i) {
    const std::uint32_t root = search == Search::FromFirst ? i : graph.nodes - 1 - i;
    if (ranks_[root] == 0) enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      const std::uint32_t node = visit.node;
      const std::uint32_t end = graph.endEdge(node);
      std::uint32_t edge = visit.edge;
      std::uint32_t lowest = ranks_[node];
      for (; edge < end && ranks_[graph.targets[edge]] != 0; ++edge)
        lowest = std::min(lowest, ranks_[graph.targets[edge]]);
      ranks_[node] = lowest;
      visit.edge = edge;
      if (edge < end) {
        enter(graph.targets[edge]);
        continue;
      }
      const std::uint32_t rank = visit.rank;
      path.pop_back();
      if (ranks_[node] != rank) {
        order_[waiting++] = node;
        continue;
      }
      // They keep the order in which their searches ended, reversed, which follows most of their edges.
      std::size_t first = waiting;
      while (first > 0 && ranks_[order_[first - 1]] >= rank) --first;
      members.assign(order_.data() + first, order_.data() + waiting);
      waiting = first;
      for (const std::uint32_t member : members) finish(member);
      finish(node);
      --nextComponent;
    }
  }
}

}  // namespace oddsworth::math

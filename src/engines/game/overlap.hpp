#pragma once

// A subgame pays when its inputs lead to different positions. When it uses them up, as a round of attacks
// does the enemy's hit points, its copies hold mostly the same positions, and playing it in place would merge
// them. Only exploring can tell which it is.

#include <boost/unordered/unordered_flat_set.hpp>

#include "engines/game/mover.hpp"
#include "engines/game/position_index.hpp"

namespace oddsworth::game {

/// Watches the subgames of one part.
class Overlap {
 public:
  bool isWatching() const { return edges_ < mostWatched; }

  /// Takes the subgame that the mover has just explored. `lasting` is a hash of those inputs that outlast it.
  void add(Mover& mover, const Subgame& subgame, std::uint64_t lasting) {
    for (std::uint32_t node = 1; node < subgame.nodes; ++node) {
      const exact::StopShape& shape = mover.read(node);
      std::uint64_t hash = mixHash(lasting, mover.stop());
      for (std::size_t i = 0; i < shape.kinds.size(); ++i)
        hash = hashOf(hash, shape.kinds[i], mover.key()[i]);
      const std::size_t edges = subgame.endEdge(node) - subgame.firstEdge(node);
      edges_ += edges;
      if (states_.insert(hash).second) edgesInPlace_ += edges;
    }
    leaves_ += subgame.leaves.size();
  }

  /// A node that enters a subgame has an edge for each leaf. In place, there would be hardly more edges to
  /// store, and far fewer to follow.
  bool isBetterInPlace() const {
    return edges_ >= fewestJudged && edges_ >= 4 * edgesInPlace_ && edgesInPlace_ <= 2 * leaves_;
  }

 private:
  static constexpr std::size_t fewestJudged = 10'000;
  static constexpr std::size_t mostWatched = 1'000'000;

  boost::unordered_flat_set<std::uint64_t> states_;
  std::size_t edges_ = 0;
  std::size_t edgesInPlace_ = 0;
  std::size_t leaves_ = 0;
};

}  // namespace oddsworth::game

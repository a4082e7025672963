#pragma once

// A subgame pays when its inputs lead to different positions. When it uses them up, as a round of attacks
// does the enemy's hit points, its copies hold mostly the same positions, and playing it in place would merge
// them. Only exploring can tell which it is.

#include <boost/unordered/unordered_flat_set.hpp>

#include "engines/game/game.hpp"

namespace oddsworth::game {

/// Watches the subgames of one part.
class Overlap {
 public:
  bool isWatching() const { return edges_ < mostWatched; }

  /// `state` is a hash of the node's state, and of those inputs that outlast the subgame.
  void addNode(std::uint64_t state, std::size_t edges) {
    edges_ += edges;
    if (states_.insert(state).second) edgesInPlace_ += edges;
  }
  void addLeaves(std::size_t leaves) { leaves_ += leaves; }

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

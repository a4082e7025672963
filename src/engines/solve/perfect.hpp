#pragma once

#include "engines/solve/policy.hpp"
#include "engines/solve/solution.hpp"

namespace oddsworth::solve {

/// The best strategy of a solved game whose positions were kept.
class Perfect final : public Policy {
 public:
  /// A node of the whole play, or one inside a subgame that such a node leads into.
  struct Place {
    std::uint32_t top = 0;
    std::uint32_t offset = 0;  ///< Of its subgame, in the subgame once that is unfolded.
    std::uint32_t subgame = 0;
    std::uint32_t node = 0;
  };

  Perfect(Solution solution, game::AsWritten asWritten);

  const Solution& solution() const { return solution_; }
  const game::Game& game() const { return solution_.game; }
  /// About how many edges one play would make it unfold, for each time that it enters a subgame.
  std::size_t largestSubgame() const { return largestSubgame_; }

  game::Settling settling() const override { return {asWritten_, game().outline.tactics.othersPlay}; }
  ir::Ids inputsOf(ir::Label choice) const override;
  void judge(ir::Label choice, const Slot* inputs, Verdict& verdict) const override;

  /// The place of one of a mark's positions. `outer` is that of the subgame it is in, if it is in one.
  Place placeOf(const game::Positions& positions, std::size_t row, const Place* outer) const;
  /// The subgame under which the positions are kept that a node leads into.
  std::uint32_t positionsIn(const Place& entry) const { return game().subgames[subgameIn(entry)].original; }
  void judge(const Place& place, Verdict& verdict) const;

 private:
  void judgeAsSolved(ir::Label choice, const Slot* inputs, Verdict& verdict) const;
  std::uint32_t subgameIn(const Place& entry) const {
    return game().subgames[entry.subgame].details[entry.node];
  }
  const double* unfolded(std::uint32_t top) const;

  Solution solution_;
  game::AsWritten asWritten_;
  std::uint64_t serial_;
  std::size_t largestSubgame_ = 0;
  std::vector<std::vector<std::uint32_t>> paths_;  // By label.
  game::PositionIndex index_;
};

}  // namespace oddsworth::solve

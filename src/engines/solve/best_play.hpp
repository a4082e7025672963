#pragma once

// Best play between two sides that see everything, for one setting of the knobs, if it can be solved.

#include <memory>

#include "engines/solve/goal_figures.hpp"
#include "engines/solve/perfect.hpp"
#include "engines/solve/rollout_worths.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth::solve {

/// What a question about positions needs to see of them as it was written.
struct Spared {
  std::set<std::string> lists;  ///< These are not replaced by their readings.
  bool allowsStandIns = true;
};

struct Wanted {
  bool comparisons = false;  ///< The goal as written, and each player's loss.
  passes::Events events = passes::Events::Dropped;
  std::vector<Slot> sides{};  ///< For rules with goals by player, as `betweenSides` takes them.
  Spared spared{};
  /// Positions beyond a threshold stay apart, as one of them may be asked about, unless they are too many.
  bool everyValue = false;
  std::uint64_t mostWork = workUnderAuto;  ///< Under `auto`.
  bool isPlayed = true;  ///< If not, only the goal may be asked for, and no position is kept.
};

/// The note for a game that is left to bots for this reason. Throws it if the options allow no estimate.
Diagnostic unsolvable(Diagnostic why, const Options& options);

class BestPlay {
 public:
  /// Takes the compiler's program. Throws `Error`. All that it is given must outlive it.
  BestPlay(const ir::Program& program, const ir::KnobValues& knobs, Wanted wanted, const Options& options,
           const Budget& budget);

  const Goal& goal() const { return goal_; }
  const std::vector<Diagnostic>& notes() const { return notes_; }
  /// Then the goal has only the bounds so far, and there is no strategy.
  bool wasInterrupted() const { return !played_ && !isUnsolved_; }
  /// It was too large, or only an estimate was asked for. The goal has no total, and nothing is `played`.
  bool isUnsolved() const { return isUnsolved_; }
  bool mayNotEnd() const { return perfect_ && perfect_->solution().termination() != Ends; }

  /// The rules with the strategy in place of their choices, for any engine. It has no knobs left.
  const ir::Program& played() const { return *played_; }
  /// The options for playing that, with no more plays than the strategy can make in reasonable time.
  Options forPlaying() const;

  /// The rules with their choices still open.
  const ir::Program& open() const { return open_; }
  /// The variables of which it holds one value for all those beyond a threshold.
  const std::set<std::string>& capped() const { return capped_; }
  /// Gives another compilation of the same rules the same two players and the same goal.
  ir::Program forTwoSides(ir::Program program) const;
  const ir::KnobValues& knobs() const { return knobs_; }
  const game::Trails& trails() const { return trails_; }
  /// Null if the game was not solved.
  const Perfect* perfect() const { return perfect_.get(); }
  /// Null unless it is unsolved, and comparisons were wanted.
  const RolloutWorths* rolloutWorths() const { return rolloutWorths_.get(); }

 private:
  ir::Program withChoices(const ir::Program& program, const ir::KnobValues& knobs, passes::Events events);
  std::optional<Goal::Figure> tryToSolve(const game::AsWritten& held, std::uint64_t mostWork);
  bool stopAtThresholds();
  void compareWithDefaults();
  void findReplies(std::uint64_t mostWork);
  bool solveExactly(bool isPlayed);
  void noteIdlePlayers(std::array<bool, 2> chooses);
  void findLosses();
  void keepBoundsSoFar();

  const ir::KnobValues& knobs_;
  const Options& options_;
  const Budget& budget_;
  game::Trails trails_;
  std::vector<Slot> sides_;
  Spared spared_;
  ir::Program open_;
  std::set<std::string> capped_;
  game::AsWritten held_;
  std::uint64_t mostWork_;
  bool hasStoppedAtThresholds_ = false;
  bool hasTwoPlayers_ = false;
  bool isUnsolved_ = false;
  Goal goal_;
  std::vector<Diagnostic> notes_;
  std::array<std::optional<Goal::Figure>, 2> replies_;  // The goal with that player held to the defaults.
  Range soFar_;
  std::unique_ptr<Perfect> perfect_;
  std::unique_ptr<RolloutWorths> rolloutWorths_;
  std::optional<ir::Program> played_;
};

}  // namespace oddsworth::solve

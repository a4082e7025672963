#pragma once

// Sample plays, in which one player follows a tactic. What it loses against best play is the sum of the
// regrets of its picks, averaged over its own plays, and that sum varies far less than the goal does.

#include <set>

#include "engines/advise/annotation.hpp"
#include "engines/solve/goal_sampling.hpp"

namespace oddsworth::advise {

/// Is told of each choice with more than one option. `position` is a hash of all that the verdict rests on,
/// and `play` is the same for the choices of one play.
using Learner = std::function<void(std::size_t topic, const Sighting& sighting, const Verdict& verdict,
                                   std::uint64_t position, std::uint64_t play)>;

struct Survey {
  Slot player = 0;  ///< Whose choices are watched. With 0, everyone's are, and there is no tactic.
  const Tactic* tactic = nullptr;
  std::uint64_t seed = 0;  ///< Is added to the options' own. Surveys with the same one roll the same dice.
  double effort = 1;       ///< As a share of the usual work.
  Learner learn{};
};

struct Sample {
  /// By play. In a game that was only estimated, the goal itself, signed so that more is worse.
  std::vector<double> losses;
  bool hasFailed = false;      ///< Some play met a fault, and is left out.
  bool hasUnfinished = false;  ///< Some play did not end.
  bool hasStalled = false;     ///< And went on choosing.
};

class Surveyor {
 public:
  /// All that it is given must outlive it.
  Surveyor(const solve::BestPlay& best, const Annotation& annotation, const Options& options,
           const Budget& budget);

  /// Everyone else plays perfectly; or, in a game that was only estimated, by the defaults.
  Sample run(const Survey& survey);
  /// The variables that have been seen to fail, or to take too long.
  const std::set<std::string>& unusable() const { return unusable_; }
  /// The home of the lists among a sighting's variables.
  Interner& interner() { return interner_; }

 private:
  class Run;

  ir::Program withPositions(ir::Program program) const;

  const std::set<std::string>& capped_;
  const Perfect* perfect_;  // One of these two is null.
  const solve::RolloutWorths* rolloutWorths_;
  const solve::Policy& policy_;
  const Annotation& annotation_;
  const Budget& budget_;
  std::uint64_t seed_;
  std::uint64_t mostSteps_;
  double sign_;
  // The two programs make the same play side by side. One says what the designer's words come to at a choice,
  // and the other which position the solver knows it as.
  std::vector<Annotation::Stop> stops_;
  runtime::Executable worded_;
  std::vector<Choice> solved_;
  runtime::Executable judged_;
  std::set<std::string> unusable_;
  Interner interner_;
  std::uint64_t plays_ = 0;  // In all the surveys.
};

}  // namespace oddsworth::advise

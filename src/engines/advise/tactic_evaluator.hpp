#pragma once

// Policy evaluation for advice: plays a tactic just as it is worded, to learn what it is worth beside the
// defaults. Solving the game with the tactic in place gives its exact loss against a best reply. Where that
// is too dear, sample plays face an opponent who keeps to best play, which can understate the loss.

#include "engines/advise/sample_plays.hpp"

namespace oddsworth::advise {

/// The `loss` of a game that was only estimated means nothing.
using Evaluation = SummaryLoss;

/// Whether it does better than the defaults, beyond doubt.
bool helps(const Evaluation& evaluation);

class TacticEvaluator {
 public:
  TacticEvaluator(const solve::BestPlay& best, const Annotation& annotation, Surveyor& surveyor,
                  const Options& options, const Budget& budget)
      : best_(best), annotation_(annotation), surveyor_(surveyor), options_(options), budget_(budget) {}

  /// Solves it if that is quick, and otherwise makes plays that nothing was learned from. Returns nothing if
  /// the tactic meets a fault, or puts off an end that it ought to reach.
  std::optional<Evaluation> evaluate(const Tactic& tactic, Slot player);
  /// How many evaluations can be spared for mistakes.
  std::uint64_t spareEvaluations() const;

 private:
  /// Nothing if it takes too long; infinite for a tactic that will not do.
  std::optional<double> solvedLoss(const Tactic& tactic, Slot player);
  std::optional<double> solvedLossAsWritten(Slot player);
  std::optional<Evaluation> sample(const Tactic& tactic, Slot player);
  bool isAcceptable(const Sample& sample) const;
  bool isQuickToSolve() const;
  bool mustEnd() const;
  double noise() const;

  const solve::BestPlay& best_;
  const Annotation& annotation_;
  Surveyor& surveyor_;
  const Options& options_;
  const Budget& budget_;
  std::uint64_t dearest_ = 0;  // The most work that a tactic has taken.
  bool maySolve_ = true;       // Until it once takes too long.
  std::map<Slot, std::optional<double>> solvedAsWritten_;
  std::map<Slot, Sample> sampledAsWritten_;
};

}  // namespace oddsworth::advise

#pragma once

// Plays two rows against each other, and measures the gap between them.

#include <atomic>

#include "engines/simulate/compiled_rules.hpp"
#include "questions/rating/field.hpp"
#include "questions/rating/fit.hpp"

namespace oddsworth::rating {

struct Meeting {
  std::optional<Gap> gap;  ///< Nothing if nobody ever won.
  std::optional<Diagnostic> refusal;
};

/// Any thread may use it. Each of its methods throws `Error` once the budget is spent.
class Arena {
 public:
  /// The arguments must outlive it. Needs a deep stack.
  Arena(const ir::Program& program, const Field& field, const Options& options, const Budget& budget);

  /// Why the rules cannot play this contest, if they cannot.
  std::optional<Diagnostic> refusalOf(Team first, Team second) const;
  /// One against one. The gap is the logarithm of the odds, with a draw as half a win.
  Meeting duel(std::size_t a, std::size_t b, std::uint64_t plays) const;
  /// Searches from the `expected` gap for the counts that make an even fight, up to `mostToOne`. The gap is
  /// the logarithm of how many of `b` match one of `a`.
  Meeting breakEven(std::size_t a, std::size_t b, double expected, int mostToOne, std::uint64_t plays) const;

  std::uint64_t playsMade() const { return plays_; }

 private:
  class Seating;
  struct Score;

  Score contest(Team a, Team b, std::uint64_t plays, bool stopsIfOneSided) const;

  const Field& field_;
  const Options& options_;
  simulate::OpenRules rules_;
  mutable std::atomic<std::uint64_t> plays_ = 0;
};

}  // namespace oddsworth::rating

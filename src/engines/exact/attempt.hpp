#pragma once

// One part of the rules, worked out with as many tries as it takes. It plans again after an obstacle, and
// cuts open-ended rolls later if an output turns out to be so rare that the tail matters to it.

#include "engines/exact/exact.hpp"
#include "engines/exact/tallies.hpp"

namespace oddsworth::exact {

struct Effort {
  std::uint64_t mostWork = 0;
  /// The chance that each cut may leave unresolved at first. If a play makes many cuts, it is tightened.
  double tolerance = 1e-15;
};

/// What came of trying to work out one part of the rules.
template <class W>
struct Attempt {
  Tallies<W> tallies;
  std::optional<double> endless{};  ///< Nothing if no play is endless.
  std::optional<Span> endlessLoop{};
  Explanation explanation{};
  std::optional<Diagnostic> fallbackReason{};  ///< Why it failed, if it did.
  bool isTooBig = false;                       ///< That was for want of work or memory.
  std::uint64_t work = 0;
};

/// Takes a simplified program. Throws `Error` for a fault in the rules, or when cancelled or out of time.
template <class W>
Attempt<W> attempt(const ir::Program& program, const std::vector<std::size_t>& sites, const Options& options,
                   const Budget& budget, Effort effort);

}  // namespace oddsworth::exact

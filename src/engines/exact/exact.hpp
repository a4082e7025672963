#pragma once

// Exact odds, by forward dynamic programming over the states of a play. It keeps a weight for each distinct
// state, and merges states as soon as the values that told them apart are dead, so the cost follows the
// number of states and not the number of ways to play. It fails where live values multiply, as with many hit
// point totals at once. It then refuses those outputs, and simulation answers them.

#include <optional>
#include <vector>

#include "engines/records/arrange.hpp"
#include "ir/core/program.hpp"
#include "support/base/budget.hpp"

namespace oddsworth::exact {

/// In units of work, for each part of the rules. It is about a second.
constexpr std::uint64_t workUnderAuto = 36'000'000;

/// Nothing, unless just to plan a loop among so many nodes would take all the time that `auto` has.
std::optional<Diagnostic> whyTooLong(std::size_t nodes);

/// Output statements that could not be worked out exactly.
struct Refusal {
  std::vector<std::size_t> sites;  ///< Empty when it is only the play's checks and ending that are unknown.
  Diagnostic why;                  ///< One line that names the place and the variable, and a hint.
  Explanation explanation;         ///< Without labels.
};

struct Odds {
  std::vector<records::Tallied> outputs;  ///< Each label that can be recorded, with its rows in order.
  std::optional<double> endless;
  std::vector<Refusal> refusals;
  std::vector<Explanation> explanations;  ///< When the options ask for them.
  std::vector<Diagnostic> notes;
  bool interrupted = false;
};

/// Works out the output statements numbered in `sites`, from the compiler's program. Under `Method::Auto`
/// the work allowed is about a second's. Throws `Error` for a fault, or when time runs out.
Odds workOut(const ir::Program& program, const ir::KnobValues& knobs, const std::vector<std::size_t>& sites,
             const Options& options, const Budget& budget);

}  // namespace oddsworth::exact

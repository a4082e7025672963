#pragma once

// A range among the words of a Text knob, as in `party vs 1..20 goblins`, stands for a number to vary. It
// becomes an Int knob that is named for the words after it, so every question treats it as it does any
// number.

#include <optional>
#include <vector>

#include "ir/core/program.hpp"
#include "oddsworth/options.hpp"

namespace oddsworth::odds {

/// Adds a count for each range in the Texts that are varied or set. Each such Text is then in `set`, and its
/// counts in `vary`. Throws `Error`.
void addCounts(const ir::Rules& rules, std::vector<KnobText>& vary, std::vector<KnobText>& set,
               ir::AddedKnobs& added);

/// For rules that failed in a question that varies no count: what to do, if they were given a range.
std::optional<Diagnostic> blameARange(const ir::Rules& rules, const std::vector<KnobText>& set);

}  // namespace oddsworth::odds

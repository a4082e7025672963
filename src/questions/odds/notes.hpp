#pragma once

// What the rules say about their answer, beside their outputs. Each of these needs a deep stack.

#include "ir/core/program.hpp"
#include "support/base/budget.hpp"

namespace oddsworth::odds {

/// The texts of the events of one kind in the first plays at this setting, each once and in order.
std::vector<std::string> eventsOf(const ir::Program& program, const ir::KnobValues& knobs, Event::Kind kind,
                                  const Budget& budget);

/// What they say through `note`.
std::vector<Diagnostic> notesOf(const ir::Program& program, const ir::KnobValues& knobs,
                                const Budget& budget);

/// What they ask for through `verdict`, `headline` and `tabulate`, if anything.
std::optional<Overview> overviewOf(const ir::Program& program, const ir::KnobValues& knobs,
                                   const Budget& budget);

}  // namespace oddsworth::odds

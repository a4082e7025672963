#pragma once

// Long rules take the exact engine seconds just to plan. So they are first played a few times, and a census
// of the states at the head of their main loop shows whether they could be worked out at all. Short rules are
// left to the engine's own foresight, since its rewrites often merge most of their states.

#include "engines/simulate/compiled_rules.hpp"

namespace oddsworth::odds {

bool isWorthScouting(const ir::Program& program);

/// Why `Method::Auto` would find no output exactly, if that is plain.
std::optional<Diagnostic> whyOutOfReach(const simulate::CompiledRules& compiled);

}  // namespace oddsworth::odds

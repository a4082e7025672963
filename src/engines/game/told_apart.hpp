#pragma once

// Keeps positions to what the rest of the play can tell apart, by the rewrites of plan/telling_apart.hpp.

#include "engines/game/outline.hpp"
#include "engines/game/position_values.hpp"
#include "ir/passes/rewrite.hpp"

namespace oddsworth::game {

/// Puts the readings of a hand, such as `hand.sum()`, in the positions in its place. The hand is still made
/// for outputs and events, and no roll changes. Takes a simplified program with its choices.
void keepReadingsAtChoices(Program& program, const RewriteOptions& options,
                           const std::set<std::string>& spared);

/// Merges alike cards and arranges like items, and gives the outline their stand-ins. Takes the program that
/// is about to be cut into parts.
void findStandIns(Program& program, const Liveness& liveness, Outline& outline);

}  // namespace oddsworth::game

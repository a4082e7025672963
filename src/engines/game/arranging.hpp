#pragma once

#include "engines/game/game.hpp"

namespace oddsworth::game {

/// Readies an explored subgame for backward induction: sorts its nodes topologically, measures it, and joins
/// runs of rolls. False if it has a cycle, and so cannot be a subgame.
bool arrange(Subgame& subgame, Game& game, math::Meter& meter);

/// Adds the chances of a roll whose outcomes are joined, the i-th into outcome `joined[i]`. Its own chances
/// start at `first`. Returns where the new ones do.
std::uint32_t joinChances(Game& game, std::uint32_t first, const std::vector<std::uint32_t>& joined);

/// Adds a copy of an arranged subgame whose leaves are joined likewise, and returns its number. Nodes keep
/// theirs.
std::uint32_t joinLeaves(Game& game, std::uint32_t number, const std::vector<std::uint32_t>& joined,
                         math::Meter& meter);

}  // namespace oddsworth::game

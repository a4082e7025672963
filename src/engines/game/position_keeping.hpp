#pragma once

// Writes down the position at each node where something is decided, so that a strategy can be asked about it.
// This comes after exploring, when it is known how much room they need.

#include "engines/game/row_mapping.hpp"

namespace oddsworth::game {

/// Of the subgame that the mover has just explored.
void keepPositions(Game& game, std::uint32_t subgame, Mover& mover, math::Meter& meter);

/// Of a whole play that lies in rows. Its nodes also get their turns, and their edges where they are not
/// rolls.
void keepPositionsOfRows(Game& game, RowKeys& keys, Mover& mover, math::Meter& meter);

}  // namespace oddsworth::game

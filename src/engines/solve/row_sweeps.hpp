#pragma once

// Backward induction over a play that lies in rows. Rows are taken in the order of their strongly connected
// components, and those of the same height on all cores. The answer does not depend on how many there are.

#include "engines/solve/backward_induction.hpp"

namespace oddsworth::solve {

/// Like `findValues`, but there are only picks if the game's positions were kept. Throws `game::Retry`, to do
/// without rows, if a play might not end or the rounding adds up to too much.
Values sweepRows(const game::Game& game, unsigned threads, const Budget& budget, math::Meter& meter);

}  // namespace oddsworth::solve

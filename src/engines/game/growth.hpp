#pragma once

// Heuristics that give up early on a game with endlessly many positions, or too many, and say which variable
// is to blame. Neither is a proof. A number that only stops growing after very many steps is taken to have no
// limit.

#include <functional>
#include <optional>

#include "engines/exact/stepper.hpp"

namespace oddsworth::game {

struct State {
  std::uint32_t stop = 0;
  std::vector<Slot> key;

  friend bool operator<(const State& a, const State& b) {
    return a.stop != b.stop ? a.stop < b.stop : a.key < b.key;
  }
};

/// Some of a state's moves: the first, and the one after the last.
using Moves = std::pair<std::size_t, std::size_t>;
/// Says which to make, given how many there are.
using PickMoves = std::function<Moves(std::size_t)>;
struct EveryMove {
  Moves operator()(std::size_t moves) const { return {0, moves}; }
};

using Successors = std::function<std::vector<State>(const State&, const PickMoves&)>;

/// A best-first search for the positions with the largest numbers. If one never stops growing, says which and
/// where.
std::optional<Diagnostic> findGrowth(const exact::Stepper& stepper, const State& start,
                                     const Successors& successors);

/// For a step that has just ended in `tooLarge`.
Diagnostic blameOverflow(const exact::Stepper& stepper);

/// Says where the positions multiplied. `largest` is the stop that has the most, if there is any stop.
Diagnostic blameSize(const exact::Stepper& stepper, const exact::StopShape* largest, bool isMemory);

/// Says about how many ways a play can go, and which rolls and choices make the most of them.
Diagnostic blameTree(const exact::Stepper& stepper, const State& start, const Successors& successors,
                     const math::Meter& meter);

/// What to do about a game that needs more memory or more work than it was given.
Hint allowMoreToSolve(bool isMemory);

/// Spends some `work` on random plays, and throws an `Obstacle` if the game is very likely to outgrow the
/// meter, even if its moves are made `speed` times as quickly as on the machine.
void foreseeSize(const State& start, const Successors& successors, math::Meter& meter, std::uint64_t work,
                 double speed);

}  // namespace oddsworth::game

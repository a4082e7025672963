#pragma once

// Backward induction (expectiminimax) over the game's strongly connected components, the last first. A
// position that is in no cycle takes one step, and only true cycles need policy iteration. Every value comes
// with a bound on its rounding. It needs every position in memory.

#include <optional>
#include <string>

#include "engines/solve/policy_iteration.hpp"

namespace oddsworth::solve {

/// Best play at each node of the whole play. Values are the first player's, and count what is
/// still to be added to the goal.
struct Values {
  Vector<double> values;
  Vector<Termination> terminations;
  Picks picks;
  double error = 0;            ///< The most by which the start's value is off.
  double tailError = 0;        ///< The part of that which allows for cut tails.
  std::uint64_t steps = 0;     ///< The most in a play, if a tail was cut. A cycle counts as one.
  std::string fraction;        ///< Of the start, if the game has fractions.
  std::vector<bool> circling;  ///< By edge: the options that a play could go on taking for ever.

  /// Whether any way of playing might not end.
  bool mayGoOn() const { return !circling.empty(); }
};

/// Whether two options of a choice that is in no cycle are equally good, but for rounding.
inline bool areTied(double a, double b) {
  return std::abs(a - b) <= 256 * rounding * (std::abs(a) + std::abs(b));
}

/// A reward is a sum of rounded terms, which may nearly cancel. `denominator` is one that they all share.
/// Throws a `Fault` if it is no fraction.
math::Fraction asFraction(double reward, double denominator);

/// In a `NoValue`, the node is one of the whole play's.
/// Also throws `game::Retry`, an `Obstacle`, and a `Fault` for a reward that is no fraction.
Values findValues(const game::Game& game, bool mustEnd, const Budget& budget, math::Meter& meter);

/// By node: its value, and the most by which that is off.
struct Estimates {
  Vector<double> values;
  Vector<double> errors{};
};

/// Solves some of a game's positions, which are laid out as a whole play is. Nothing if some way of playing
/// might stay among them for ever.
std::optional<Estimates> solvePiece(const game::Game& game, const game::Subgame& piece, const Budget& budget,
                                    math::Meter& meter);

}  // namespace oddsworth::solve

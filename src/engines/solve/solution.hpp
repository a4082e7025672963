#pragma once

#include "engines/solve/backward_induction.hpp"
#include "engines/solve/partial.hpp"

namespace oddsworth::solve {

struct Solving {
  game::AsWritten asWritten;
  game::Exploring exploring;
  std::uint64_t mostWork = 0;
  unsigned threads = 1;
  Range* soFar = nullptr;  ///< Is told what is known of a goal that is a chance, if the work is interrupted.
  bool usesStandIns = true;
};

/// For a value alone, with these options.
Solving solvingWith(const Options& options, game::AsWritten asWritten, std::uint64_t mostWork);

/// A game with best play at every node.
struct Solution {
  game::Game game;
  Values values;
  double sign = 1;                ///< Turns the first player's values into the goal's.
  std::array<bool, 2> chooses{};  ///< Whether each player has a choice, even one that is held to its default.
  bool isSettled = true;  ///< False if the far tail of a roll, which was cut, could still move the value.
  std::uint64_t work = 0;

  double value() const { return tidy(values.values[0] * sign); }
  /// A value of the goal, made 0 or certain if it is that but for rounding.
  double tidy(double value) const;
  Termination termination() const { return values.terminations[0]; }
  std::string fraction() const;
  /// At which someone chooses.
  std::uint64_t positions() const;
};

/// Thrown when the goal has no finite value.
struct Valueless {
  Diagnostic why;
  bool isUnbounded = false;
};

/// Takes a program from `game::withChoices`. Throws `game::OutOfReach`, `Valueless` or `Error`.
Solution solve(const ir::Program& program, const Solving& solving, const Budget& budget);

}  // namespace oddsworth::solve

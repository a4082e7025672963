#pragma once

// Policy evaluation: what each position is worth once every choice is fixed, and the game has become a Markov
// chain. A small or slow cycle is solved by elimination, which may fill in, and a large one by Gauss-Seidel
// sweeps with a bound on their error.

#include "engines/solve/termination.hpp"
#include "math/markov/elimination.hpp"
#include "math/probability/weight.hpp"

namespace oddsworth::solve {

/// The most by which one sum or product of doubles is off, as a share of its size.
constexpr double rounding = 0x1p-53;
/// An allowance for one weighted sum: its chances are rounded, and so are its terms.
constexpr double roundingsInARoll = 8;

/// A graph with its numbers. What lies beyond it is counted as a reward on the way out.
template <class W>
struct Cycle : GameGraph {
  Vector<W> weights;   ///< By edge: its chance, or for a choice, its reward.
  Vector<W> earnings;  ///< By node: the mean reward of a roll.
};

/// The first terms of the Laurent series (Puterman, chapter 8). Discounted at a small rate r, a play's total
/// is about `gain / r + bias + secondBias * r`. If it is sure to end, the bias is its expected total and the
/// others are not needed.
template <class W>
struct Evaluation {
  /// How plays that never end go on: a set of these bits.
  enum Endless : std::uint8_t { Rests = 1, Gains = 2, Loses = 4, Swings = 8 };

  Vector<W> gains;
  Vector<W> biases;
  Vector<W> secondBiases;
  Flags endless;
  double roundings = 0;  ///< How many roundings a bias may be off by.
};

template <class W>
class PolicyEvaluator {
 public:
  PolicyEvaluator(const Cycle<W>& cycle, math::Meter& meter) : cycle_(cycle), meter_(meter) {}

  /// The biases that `evaluation` holds already serve as a first guess. Throws an `Obstacle`.
  void evaluate(const Picks& picks, bool mightNotEnd, Evaluation<W>& evaluation);

 private:
  using Members = std::span<const std::uint32_t>;
  struct Guess {
    double value;
    double share;  // How much of it still rests on the first guess.
  };
  // The moves among the members at hand, by their ranks.
  struct Sweeping {
    Vector<std::uint32_t> firsts;
    Vector<std::uint32_t> targets;
    Vector<double> chances;
    Vector<Guess> found;
  };

  template <class Visit>
  void forEachMove(std::uint32_t node, Visit visit) const;
  W earningAt(std::uint32_t node) const;
  void settle(Members members, Evaluation<W>& evaluation);
  void settleClosed(Members members, Evaluation<W>& evaluation);
  template <class Earning>
  void sum(Members members, Vector<W>& values, Earning earning);
  void prepare(Members members, bool isClosed);
  bool iterate(Members members, const Vector<W>& guesses);

  const Cycle<W>& cycle_;
  math::Meter& meter_;
  const Picks* picks_ = nullptr;
  bool mightNotEnd_ = false;
  const W one_ = math::certain<W>();
  math::Graph moves_;
  Vector<std::uint32_t> ranks_;  // A node's place among the members at hand, if it is one of them.
  Vector<float> roundings_;
  double ownRoundings_ = 0;
  Vector<W> sums_;
  Sweeping sweeping_;
  math::Elimination<W> elimination_;
  bool isEliminated_ = false;
};

}  // namespace oddsworth::solve

#pragma once

// The values inside a subgame, from those at its leaves. They are never stored, as working them out again
// is one pass over a subgame that stays in the processor's cache.

#include <algorithm>
#include <array>
#include <cmath>

#include "engines/solve/policy_evaluation.hpp"

namespace oddsworth::solve {

/// The values of one node in several positions that share a subgame.
struct Lanes {
  static constexpr std::size_t count = 8;
  using Pair = double __attribute__((vector_size(16)));

  std::array<Pair, count / 2> pairs;

  double get(std::size_t lane) const { return pairs[lane / 2][lane % 2]; }
  void set(std::size_t lane, double value) { pairs[lane / 2][lane % 2] = value; }
};

/// A value in a cycle, given a guess at the value of the cycle's head.
struct Trend {
  double value = 0;
  double leaving = 0;       ///< The chance that best play leaves the cycle before it comes to the head.
  double leastLeaving = 0;  ///< The least that is, with any options that are nearly as good.
  double slack = 0;         ///< The most by which the value is off, over `rounding`.

  Trend plus(double reward) const {
    return {value + reward, leaving, leastLeaving, slack + std::abs(value + reward)};
  }

  /// Of a roll or a choice. `reached` gives that of each of its edges, counted from 0.
  template <class Reached>
  [[gnu::always_inline]] static Trend at(Turn turn, std::uint32_t count, const double* chances,
                                         double nearness, Reached reached) {
    if (turn == Turn::Chance) {
      Lanes::Pair front{};
      Lanes::Pair back{};
      double size = 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        const Trend& there = reached(i);
        front += chances[i] * Lanes::Pair{there.value, there.leaving};
        back += chances[i] * Lanes::Pair{there.leastLeaving, there.slack};
        size += chances[i] * std::abs(there.value);
      }
      return {front[0], front[1], back[0], back[1] + size * (roundingsInARoll + count)};
    }
    const double side = turn == Turn::First ? 1 : -1;
    Trend best = reached(0);
    for (std::uint32_t i = 1; i < count; ++i) {
      Trend other = reached(i);
      if ((other.value - best.value) * side > 0) std::swap(best, other);
      if (std::abs(other.value - best.value) > nearness) continue;
      best.leastLeaving = std::min(best.leastLeaving, other.leastLeaving);
      best.slack = std::max(best.slack, other.slack);
    }
    return best;
  }
};

/// `values` has room for the unfolded subgame, and holds those of its leaves.
void unfold(const game::Game& game, const game::Subgame& subgame, double* values);
void unfold(const game::Game& game, const game::Subgame& subgame, Lanes* values);
void unfold(const game::Game& game, const game::Subgame& subgame, Trend* values, double nearness);

}  // namespace oddsworth::solve

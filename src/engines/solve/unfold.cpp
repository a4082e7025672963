#include "engines/solve/unfold.hpp"

namespace oddsworth::solve {
namespace {

using game::Subgame;

template <class Work>
double each(double a, double b, Work work) {
  return work(a, b);
}

// Spelled out, so that all the pairs stay in registers.
template <class Work>
[[gnu::always_inline]] inline Lanes each(const Lanes& a, const Lanes& b, Work work) {
  return {{work(a.pairs[0], b.pairs[0]), work(a.pairs[1], b.pairs[1]), work(a.pairs[2], b.pairs[2]),
           work(a.pairs[3], b.pairs[3])}};
}

// Only a `Trend` has a `nearness`.
template <bool HasGains, class Value, class... Nearness>
void unfoldWith(const game::Game& game, const Subgame& subgame, Value* values, Nearness... nearness) {
  constexpr bool isTrend = std::is_same_v<Value, Trend>;
  const std::uint32_t* targets = subgame.targets.data();
  const auto reached = [&](std::uint32_t edge) {
    const Value& there = values[targets[edge]];
    if constexpr (!HasGains) {
      return there;
    } else if constexpr (isTrend) {
      return there.plus(subgame.rewards[edge]);
    } else {
      return each(there, there, [reward = subgame.rewards[edge]](auto a, auto) { return a + reward; });
    }
  };
  for (const std::uint32_t node : subgame.order) {
    const std::uint32_t first = subgame.firstEdges[node];
    const std::uint32_t end = subgame.firstEdges[node + 1];
    if (subgame.turns[node] == Turn::Subgame) {
      const Subgame& inner = game.subgames[subgame.details[node]];
      Value* inside = values + subgame.offsets[node];
      for (std::uint32_t edge = first; edge < end; ++edge) inside[inner.leaves[edge - first]] = reached(edge);
      unfold(game, inner, inside, nearness...);
      values[node] = inside[0];
    } else if constexpr (isTrend) {
      const Turn turn = subgame.turns[node];
      const double* chances = game.chances.data() + (turn == Turn::Chance ? subgame.details[node] : 0);
      values[node] = Trend::at(turn, end - first, chances, nearness...,
                               [&](std::uint32_t i) { return reached(first + i); });
    } else if (subgame.turns[node] == Turn::Chance) {
      const double* chance = game.chances.data() + subgame.details[node];
      Value sum{};
      for (std::uint32_t edge = first; edge < end; ++edge) {
        sum = each(sum, reached(edge), [p = *chance++](auto a, auto b) { return a + b * p; });
      }
      values[node] = sum;
    } else {
      const auto best = [&](auto better) {
        Value found = reached(first);
        for (std::uint32_t edge = first + 1; edge < end; ++edge) found = each(found, reached(edge), better);
        values[node] = found;
      };
      subgame.turns[node] == Turn::First ? best([](auto a, auto b) { return a > b ? a : b; })
                                         : best([](auto a, auto b) { return a < b ? a : b; });
    }
  }
}

}  // namespace

void unfold(const game::Game& game, const Subgame& subgame, double* values) {
  subgame.rewards.empty() ? unfoldWith<false>(game, subgame, values)
                          : unfoldWith<true>(game, subgame, values);
}

void unfold(const game::Game& game, const Subgame& subgame, Lanes* values) {
  subgame.rewards.empty() ? unfoldWith<false>(game, subgame, values)
                          : unfoldWith<true>(game, subgame, values);
}

void unfold(const game::Game& game, const Subgame& subgame, Trend* values, double nearness) {
  subgame.rewards.empty() ? unfoldWith<false>(game, subgame, values, nearness)
                          : unfoldWith<true>(game, subgame, values, nearness);
}

}  // namespace oddsworth::solve

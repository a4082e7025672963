// Backward induction on each pair of scores, from the highest total down. What the throws that score are
// worth is added up once, and only the turn that comes back after a 1 is iterated.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "solvers.hpp"

double solveHog() {
  constexpr int target = 100;
  constexpr int mostDice = 50;
  // By the number of dice: the chance of each sum with no 1, and of no 1 at all.
  std::vector<std::array<double, 6 * mostDice + 1>> sums(mostDice + 1);
  std::array<double, mostDice + 1> scores{1};
  sums[0][0] = 1;
  for (int dice = 1; dice <= mostDice; ++dice) {
    scores[dice] = scores[dice - 1] * 5 / 6;
    for (int sum = 0; sum <= 6 * (dice - 1); ++sum) {
      for (int face = 2; face <= 6; ++face) sums[dice][sum + face] += sums[dice - 1][sum] / 6;
    }
  }
  std::vector<std::array<double, target>> wins(target);  // At the start of a turn.
  using ByDice = std::array<double, mostDice + 1>;
  const auto byScoring = [&](int mine, int theirs) {
    ByDice worth = scores;
    for (int dice = 1; dice <= mostDice; ++dice) {
      for (int sum = 2 * dice; sum <= 6 * dice && mine + sum < target; ++sum)
        worth[dice] -= sums[dice][sum] * wins[theirs][mine + sum];
    }
    return worth;
  };
  const auto improve = [&](int mine, int theirs, const ByDice& worth) {
    double best = 0;
    for (int dice = 1; dice <= mostDice; ++dice)
      best = std::max(best, worth[dice] + (1 - scores[dice]) * (1 - wins[theirs][mine]));
    const double change = std::abs(best - wins[mine][theirs]);
    wins[mine][theirs] = best;
    return change;
  };
  for (int sum = 2 * target - 2; sum >= 0; --sum) {
    for (int a = std::max(0, sum - target + 1); 2 * a <= sum; ++a) {
      const ByDice first = byScoring(a, sum - a);
      const ByDice second = byScoring(sum - a, a);
      while (improve(a, sum - a, first) + improve(sum - a, a, second) > 1e-14) continue;
    }
  }
  return wins[0][0];
}

// The attacker's chance from each pair of armies, in one table, from the smallest up.

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "solvers.hpp"

namespace {

// The chance that the defender loses none, one or two.
std::array<double, 3> lossesOf(int attack, int defence) {
  int rolls = 1;
  for (int die = 0; die < attack + defence; ++die) rolls *= 6;
  std::array<double, 3> chances{};
  for (int roll = 0; roll < rolls; ++roll) {
    std::array<int, 3> red{};
    std::array<int, 3> white{};
    for (int die = 0, rest = roll; die < attack + defence; ++die, rest /= 6)
      (die < attack ? red[die] : white[die - attack]) = 1 + rest % 6;
    std::sort(red.begin(), red.end(), std::greater<>());
    std::sort(white.begin(), white.end(), std::greater<>());
    int lost = 0;
    for (int pair = 0; pair < std::min(attack, defence); ++pair) lost += red[pair] > white[pair] ? 1 : 0;
    ++chances[lost];
  }
  for (double& chance : chances) chance /= rolls;
  return chances;
}

}  // namespace

double solveRisk() {
  constexpr int armies = 1000;
  std::array<std::array<std::array<double, 3>, 3>, 4> losses{};
  for (int attack = 1; attack <= 3; ++attack) {
    for (int defence = 1; defence <= 2; ++defence) losses[attack][defence] = lossesOf(attack, defence);
  }
  std::vector<std::array<double, armies + 1>> wins(armies + 1);
  for (int attackers = 1; attackers <= armies; ++attackers) {
    wins[attackers][0] = 1;
    for (int defenders = 1; defenders <= armies; ++defenders) {
      const int pairs = std::min({attackers, defenders, 2});
      const std::array<double, 3>& chances = losses[std::min(attackers, 3)][std::min(defenders, 2)];
      double win = 0;
      for (int lost = 0; lost <= pairs; ++lost)
        win += chances[lost] * wins[attackers - pairs + lost][defenders - lost];
      wins[attackers][defenders] = win;
    }
  }
  return wins[armies][armies];
}

#include <array>
#include <cstdio>
#include <string_view>
#include <utility>

#include "solvers.hpp"

int main(int count, char** words) {
  constexpr std::array<std::pair<std::string_view, double (*)()>, 7> games{{
      {"pig", solvePig},
      {"hog", solveHog},
      {"fighter", solveFighter},
      {"blackjack", solveBlackjack},
      {"risk", solveRisk},
      {"yahtzee", solveYahtzee},
      {"dragon-farkle", solveDragonFarkle},
  }};
  for (const auto& [name, solve] : games) {
    if (count != 2 || name != words[1]) continue;
    std::printf("%.13g\n", solve());
    return 0;
  }
  std::fputs("usage: solver pig|hog|fighter|blackjack|risk|yahtzee|dragon-farkle\n", stderr);
  return 2;
}

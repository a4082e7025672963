#include <cstdio>
#include <string_view>

#include "solvers.hpp"

int main(int count, char** words) {
  const std::string_view game = count == 2 ? words[1] : "";
  double (*solve)() = game == "pig"             ? solvePig
                      : game == "risk"          ? solveRisk
                      : game == "yahtzee"       ? solveYahtzee
                      : game == "dragon-farkle" ? solveDragonFarkle
                                                : nullptr;
  if (solve == nullptr) {
    std::fputs("usage: solver pig|risk|yahtzee|dragon-farkle\n", stderr);
    return 2;
  }
  std::printf("%.13g\n", solve());
}

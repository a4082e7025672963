// For each card that the dealer shows, a table of hands by their total and whether they hold an ace.

#include <algorithm>
#include <array>

#include "solvers.hpp"

namespace {

constexpr int totals = 32;
constexpr int bust = 22;

double chanceOf(int card) { return card == 10 ? 4.0 / 13 : 1.0 / 13; }
int countOf(int total, bool ace) { return std::min(bust, ace && total + 10 <= 21 ? total + 10 : total); }

// The chance of each count that the dealer stops at.
std::array<double, bust + 1> dealerFrom(int up) {
  std::array<std::array<double, 2>, totals> hands{};
  std::array<double, bust + 1> counts{};
  hands[up][up == 1] = 1;
  for (int total = 1; total < totals; ++total) {
    for (const bool ace : {false, true}) {
      if (countOf(total, ace) >= 17) {
        counts[countOf(total, ace)] += hands[total][ace];
        continue;
      }
      for (int card = 1; card <= 10; ++card)
        hands[total + card][ace || card == 1] += hands[total][ace] * chanceOf(card);
    }
  }
  return counts;
}

double worthAgainst(int up) {
  const std::array<double, bust + 1> dealer = dealerFrom(up);
  std::array<double, bust + 1> standing{};
  standing[bust] = -1;
  for (int mine = 2; mine < bust; ++mine) {
    for (int theirs = 17; theirs <= bust; ++theirs)
      standing[mine] += dealer[theirs] * (theirs == bust || mine > theirs ? 1 : mine < theirs ? -1 : 0);
  }
  std::array<std::array<double, 2>, totals> later{};  // With three cards or more.
  std::array<std::array<double, 2>, totals> first{};
  for (int total = totals - 1; total >= 2; --total) {
    for (const bool ace : {false, true}) {
      later[total][ace] = standing[countOf(total, ace)];
      if (total > 21) continue;
      double hitting = 0;
      double doubling = 0;
      for (int card = 1; card <= 10; ++card) {
        hitting += chanceOf(card) * later[total + card][ace || card == 1];
        doubling += chanceOf(card) * 2 * standing[countOf(total + card, ace || card == 1)];
      }
      later[total][ace] = std::max(later[total][ace], hitting);
      first[total][ace] = std::max(later[total][ace], doubling);
    }
  }
  double worth = 0;
  for (int a = 1; a <= 10; ++a) {
    for (int b = 1; b <= 10; ++b) worth += chanceOf(a) * chanceOf(b) * first[a + b][a == 1 || b == 1];
  }
  return worth;
}

}  // namespace

double solveBlackjack() {
  double worth = 0;
  for (int up = 1; up <= 10; ++up) worth += chanceOf(up) * worthAgainst(up);
  return worth;
}

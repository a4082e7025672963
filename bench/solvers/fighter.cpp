// A table of the chance to win, filled from the end of the last fight back. A round in which everyone misses
// comes back to its start, so each value is kept as a sum and a share of that start, which is then solved
// for.

#include <algorithm>
#include <array>
#include <vector>

#include "solvers.hpp"

namespace {

constexpr int fullHealth = 44;
constexpr int ogreHealth = 59;
constexpr int mostManeuvers = 4;
constexpr double hits = 17.0 / 20;
constexpr double isHit = 11.0 / 20;

struct Fighter {
  int fight, wind, surge, maneuvers, hp, ogre;
};

class Table {
 public:
  /// With so many attacks left in this round.
  double& during(const Fighter& f, int attacks) { return cellOf(f)[attacks]; }
  double& atStart(const Fighter& f) { return cellOf(f)[5]; }

  double after(Fighter f, int attacks) {
    if (f.ogre > 0) return during(f, attacks);
    return f.fight == 1 ? 1 : atStart({1, f.wind, f.surge, f.maneuvers, f.hp, ogreHealth});
  }

  double afterHit(Fighter f, int attacks) {
    double sum = 0;
    f.ogre -= 4;
    for (int face = 1; face <= 8; ++face) {
      --f.ogre;
      sum += f.ogre > 0 ? cellOf(f)[6 + attacks] : after(f, attacks);
    }
    return sum / 8;
  }

  void fill(const Fighter& f) {
    double wounded = 0;
    for (int roll = 2; roll <= 16 && roll + 4 < f.hp; ++roll) {
      Fighter next = f;
      next.hp -= roll + 4;
      wounded += std::min(roll - 1, 17 - roll) / 64.0 * atStart(next);
    }
    const int mostAttacks = f.surge == 1 ? 2 : 4;
    std::array<double, 5> sums{isHit * wounded};
    std::array<double, 5> shares{1 - isHit};
    for (int attacks = 1; attacks <= mostAttacks; ++attacks) {
      sums[attacks] = hits * afterHit(f, attacks - 1) + (1 - hits) * sums[attacks - 1];
      shares[attacks] = (1 - hits) * shares[attacks - 1];
    }
    double best = sums[2] / (1 - shares[2]);
    if (f.surge == 1) best = std::max(best, during({f.fight, f.wind, 0, f.maneuvers, f.hp, f.ogre}, 4));
    if (f.wind == 1) {
      double healed = 0;
      for (int face = 1; face <= 10; ++face)
        healed += atStart({f.fight, 0, f.surge, f.maneuvers, std::min(fullHealth, f.hp + face + 5), f.ogre});
      best = std::max(best, healed / 10);
    }
    atStart(f) = best;
    for (int attacks = 0; attacks <= mostAttacks; ++attacks)
      during(f, attacks) = sums[attacks] + shares[attacks] * best;
    // After a hit, with the choice of a maneuver still to come.
    for (int attacks = 0; attacks < mostAttacks; ++attacks) {
      double spent = 0;
      for (int face = 1; face <= 8 && f.maneuvers > 0; ++face)
        spent += after({f.fight, f.wind, f.surge, f.maneuvers - 1, f.hp, f.ogre - face}, attacks);
      cellOf(f)[6 + attacks] = std::max(during(f, attacks), spent / 8);
    }
  }

 private:
  using Cell = std::array<double, 10>;

  Cell& cellOf(const Fighter& f) {
    const int kit = ((f.fight * 2 + f.wind) * 2 + f.surge) * (mostManeuvers + 1) + f.maneuvers;
    return cells_[(kit * fullHealth + f.hp - 1) * ogreHealth + f.ogre - 1];
  }

  std::vector<Cell> cells_ = std::vector<Cell>(8 * (mostManeuvers + 1) * fullHealth * ogreHealth);
};

}  // namespace

double solveFighter() {
  Table table;
  for (int fight = 1; fight >= 0; --fight) {
    for (int kit = 0; kit < 4 * (mostManeuvers + 1); ++kit) {
      for (int hp = 1; hp <= fullHealth; ++hp) {
        for (int ogre = 1; ogre <= ogreHealth; ++ogre)
          table.fill({fight, kit % 2, kit / 2 % 2, kit / 4, hp, ogre});
      }
    }
  }
  return table.atStart({0, 1, 1, mostManeuvers, fullHealth, ogreHealth});
}

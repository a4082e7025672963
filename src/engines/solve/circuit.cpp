#include "engines/solve/circuit.hpp"

#include <algorithm>
#include <cmath>

namespace oddsworth::solve {
namespace {

constexpr int mostHeadsTried = 3;
// Between two players, Newton's method may go round in circles.
constexpr int mostGuesses = 12;
// Rounding is multiplied by the number of turns, which elimination avoids.
constexpr double leastLeaving = 1e-3;
// Options within this share of the largest value might turn out best.
constexpr double nearShare = 1e-9;
constexpr std::size_t waysPerUnit = 16;

}  // namespace

// Returns the head if every cycle goes through it, and otherwise a member of one that does not.
std::uint32_t Circuit::sortFrom(std::uint32_t head) {
  for (Member& member : members_) {
    member.search = Search::Waiting;
    member.nextWay = member.firstWay;
  }
  order_.clear();
  path_.assign(1, head);
  for (std::uint32_t root = 0; order_.size() < members_.size();) {
    if (path_.empty()) {
      while (members_[root].search == Search::Done) ++root;
      path_.push_back(root);
    }
    Member& member = members_[path_.back()];
    member.search = Search::Open;
    const auto isSettled = [&](std::uint32_t to) {
      return to == outside || to == head || members_[to].search == Search::Done;
    };
    while (member.nextWay < member.endWay && isSettled(ways_[member.nextWay].to)) ++member.nextWay;
    if (member.nextWay == member.endWay) {
      member.search = Search::Done;
      order_.push_back(path_.back());
      path_.pop_back();
      continue;
    }
    const std::uint32_t to = ways_[member.nextWay].to;
    if (members_[to].search == Search::Open) return to;
    path_.push_back(to);
  }
  return head;
}

void Circuit::pass(std::uint32_t head, double guess, double nearness) {
  std::size_t edges = ways_.size();
  for (const std::uint32_t number : order_) {
    Member& member = members_[number];
    const std::uint32_t count = member.endWay - member.firstWay;
    const auto reached = [&](std::uint32_t i) {
      const Way& way = ways_[member.firstWay + i];
      if (way.to == outside) return Trend{way.worth, 1, 1, 2 * std::abs(way.worth)};
      const Trend there = way.to == head ? Trend{guess, 0, 0, 0} : members_[way.to].trend;
      return way.worth == 0 ? there : there.plus(way.worth);
    };
    if (member.turn != Turn::Subgame) {
      member.trend = Trend::at(member.turn, count, chances_.data() + member.firstWay, nearness, reached);
      continue;
    }
    const game::Subgame& subgame = game_.subgames[member.subgame];
    if (inside_.size() < subgame.unfoldedNodes) inside_.resize(subgame.unfoldedNodes);
    for (std::uint32_t i = 0; i < count; ++i) inside_[subgame.leaves[i]] = reached(i);
    unfold(game_, subgame, inside_.data(), nearness);
    member.trend = inside_[0];
    edges += subgame.unfoldedEdges;
  }
  meter_.spend(1 + edges / waysPerUnit);
}

bool Circuit::solve(std::uint32_t head) {
  for (int tries = 1;; ++tries) {
    const std::uint32_t other = sortFrom(head);
    if (std::exchange(head, other) == other) break;
    if (tries == mostHeadsTried) return false;
  }
  double guess = 0;
  double largest = 0;
  for (auto way = ways_.rbegin(); way != ways_.rend(); ++way) {
    if (way->to == outside) guess = way->worth;
    largest = std::max(largest, std::abs(way->worth));
  }
  Trend& found = members_[head].trend;
  for (int round = 0; round < mostGuesses; ++round) {
    // At first every option counts as near, to see that no way of playing stays in the cycle for ever.
    const double nearness = round == 0 ? HUGE_VAL : nearShare * std::max(largest, std::abs(guess));
    pass(head, guess, nearness);
    if (!(found.leastLeaving > 0)) return false;
    const double excess = found.value - guess;
    if (round > 0 && std::abs(excess) <= found.slack * rounding) {
      // Close to the guess only near options are ever best, so the excess falls at least this steeply.
      errorAtHead_ = (std::abs(excess) + found.slack * rounding) / found.leastLeaving;
      return found.leastLeaving >= leastLeaving &&
             std::ranges::all_of(order_, [&](std::uint32_t member) { return 4 * error(member) <= nearness; });
    }
    const double next = guess + excess / found.leaving;
    if (!std::isfinite(next)) return false;
    // What is left after all the digits have cancelled is only rounding, which would never quite reach 0.
    guess = std::abs(next) <= nearShare * std::abs(guess) ? 0 : next;
  }
  return false;
}

double Circuit::error(std::uint32_t member) const {
  return errorAtHead_ + members_[member].trend.slack * rounding;
}

}  // namespace oddsworth::solve

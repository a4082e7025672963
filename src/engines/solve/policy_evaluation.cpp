#include "engines/solve/policy_evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace oddsworth::solve {
namespace {

constexpr std::uint32_t outside = UINT32_MAX;
// Larger cycles are iterated first, as taking their states out one by one may join each to all the rest.
constexpr std::size_t mostEliminatedAtOnce = 16;
// Iterating is given up if it would take more sweeps than this, or than the cycle has states.
constexpr double mostSweeps = 3000;
constexpr double fewestSweeps = 100;
constexpr std::size_t sweepsBeforeJudging = 30;
// A leap is made once its length changes by less than this share from sweep to sweep.
constexpr double steadyLeap = 1e-3;
constexpr int mostLeaps = 8;
constexpr std::size_t movesPerUnit = 12;

template <class W>
W zero() {
  return math::ratio<W>(0, 1);
}

}  // namespace

template <class W>
template <class Visit>
void PolicyEvaluator<W>::forEachMove(std::uint32_t node, Visit visit) const {
  if (cycle_.turns[node] != Turn::Chance) return visit(cycle_.targets[(*picks_)[node]], one_);
  for (std::uint32_t edge = cycle_.firstEdges[node]; edge < cycle_.firstEdges[node + 1]; ++edge) {
    visit(cycle_.targets[edge], cycle_.weights[edge]);
  }
}

template <class W>
W PolicyEvaluator<W>::earningAt(std::uint32_t node) const {
  return cycle_.turns[node] == Turn::Chance ? cycle_.earnings[node] : cycle_.weights[(*picks_)[node]];
}

template <class W>
void PolicyEvaluator<W>::evaluate(const Picks& picks, bool mightNotEnd, Evaluation<W>& evaluation) {
  picks_ = &picks;
  mightNotEnd_ = mightNotEnd;
  const std::uint32_t nodes = cycle_.nodes;
  moves_.nodes = moves_.explored = nodes;
  moves_.firstEdges.resize(1);
  moves_.targets.clear();
  moves_.targets.reserve(cycle_.targets.size());
  for (std::uint32_t node = 0; node < nodes; ++node) {
    forEachMove(node, [&](std::uint32_t to, const W&) { moves_.targets.push_back(to); });
    moves_.firstEdges.push_back(static_cast<std::uint32_t>(moves_.targets.size()));
  }
  meter_.spend(nodes / 2 + moves_.targets.size() / 4);
  evaluation.biases.resize(nodes, zero<W>());
  evaluation.gains.resize(mightNotEnd ? nodes : 0, zero<W>());
  evaluation.secondBiases.resize(mightNotEnd ? nodes : 0, zero<W>());
  evaluation.endless.assign(nodes, 0);
  evaluation.roundings = 0;
  ranks_.assign(nodes, outside);
  roundings_.assign(nodes, 0);
  const math::Components components(moves_);
  for (std::size_t end = nodes; end > 0;) {
    const Members members = components.endingAt(end);
    end -= members.size();
    if (members[0] != Ends) settle(members, evaluation);
  }
}

template <class W>
void PolicyEvaluator<W>::settle(Members members, Evaluation<W>& evaluation) {
  for (std::uint32_t i = 0; i < members.size(); ++i) ranks_[members[i]] = i;
  bool isClosed = true;
  std::uint8_t endless = 0;
  float before = 0;
  for (const std::uint32_t node : members) {
    forEachMove(node, [&](std::uint32_t to, const W&) {
      isClosed = isClosed && ranks_[to] != outside;
      endless |= evaluation.endless[to];
      before = std::max(before, roundings_[to]);
    });
  }
  isEliminated_ = false;
  ownRoundings_ = members.size() == 1 && cycle_.turns[members[0]] != Turn::Chance ? 1 : 3;
  for (const std::uint32_t node : members) evaluation.endless[node] = endless;
  if (isClosed) {
    settleClosed(members, evaluation);
  } else if (mightNotEnd_) {
    sum(members, evaluation.gains, [](std::uint32_t) { return zero<W>(); });
    sum(members, evaluation.biases,
        [&](std::uint32_t node) { return earningAt(node) - evaluation.gains[node]; });
    sum(members, evaluation.secondBiases,
        [&](std::uint32_t node) { return zero<W>() - evaluation.biases[node]; });
  } else {
    sum(members, evaluation.biases, [&](std::uint32_t node) { return earningAt(node); });
  }
  evaluation.roundings = std::max(evaluation.roundings, before + ownRoundings_);
  for (const std::uint32_t node : members) {
    ranks_[node] = outside;
    roundings_[node] = before + static_cast<float>(ownRoundings_);
  }
}

// A play stays among these for ever. Its sums are taken between one visit to the first of them and the next.
template <class W>
void PolicyEvaluator<W>::settleClosed(Members members, Evaluation<W>& evaluation) {
  double largest = 0;
  for (const std::uint32_t node : members)
    largest = std::max(largest, std::abs(math::approximate(earningAt(node))));
  for (const std::uint32_t node : members) {
    evaluation.endless[node] = Evaluation<W>::Rests;
    evaluation.biases[node] = zero<W>();
    if (mightNotEnd_) evaluation.gains[node] = evaluation.secondBiases[node] = zero<W>();
  }
  if (largest == 0 || !mightNotEnd_) return;

  prepare(members, true);
  const auto untilBack = [&](auto earning) {
    Vector<W> sums;
    for (std::size_t i = 0; i < members.size(); ++i) sums.push_back(earning(i));
    elimination_.sumEarnings(sums);
    return sums;
  };
  const W steps = untilBack([&](std::size_t) { return one_; })[0];
  const auto meanOf = [&](auto earning) { return untilBack(earning)[0] / steps; };
  const auto centred = [&](Vector<W>& values, auto earning) {
    const Vector<W> sums = untilBack(earning);
    const W mean = meanOf([&](std::size_t i) { return sums[i]; });
    for (std::size_t i = 0; i < members.size(); ++i) values[members[i]] = sums[i] - mean;
  };
  const W gain = meanOf([&](std::size_t i) { return earningAt(members[i]); });
  centred(evaluation.biases, [&](std::size_t i) { return earningAt(members[i]) - gain; });
  centred(evaluation.secondBiases, [&](std::size_t i) { return zero<W>() - evaluation.biases[members[i]]; });
  const double rough = math::approximate(gain);
  const bool isLevel = std::abs(rough) <= largest * ownRoundings_ * rounding * 8;
  for (const std::uint32_t node : members) {
    evaluation.gains[node] = isLevel ? zero<W>() : gain;
    evaluation.endless[node] = isLevel     ? Evaluation<W>::Swings
                               : rough > 0 ? Evaluation<W>::Gains
                                           : Evaluation<W>::Loses;
  }
}

template <class W>
template <class Earning>
void PolicyEvaluator<W>::sum(Members members, Vector<W>& values, Earning earning) {
  if (members.size() == 1) {
    const std::uint32_t node = members[0];
    W total = earning(node);
    W away = zero<W>();
    bool returns = false;
    forEachMove(node, [&](std::uint32_t to, const W& chance) {
      returns = returns || to == node;
      if (to == node) return;
      math::addProduct(total, chance, values[to]);
      away += chance;
    });
    if (returns && !math::isFraction<W> && math::approximate(away) == 0) throw Obstacle{Obstacle::TooRare};
    values[node] = returns ? total / away : total;
    return;
  }
  sums_.clear();
  for (const std::uint32_t node : members) {
    W& total = sums_.emplace_back(earning(node));
    forEachMove(node, [&](std::uint32_t to, const W& chance) {
      if (ranks_[to] == outside) math::addProduct(total, chance, values[to]);
    });
  }
  if (isEliminated_ || members.size() <= mostEliminatedAtOnce || !iterate(members, values)) {
    if (!isEliminated_) prepare(members, false);
    elimination_.sumEarnings(sums_);
  }
  for (std::size_t i = 0; i < members.size(); ++i) values[members[i]] = sums_[i];
}

template <class W>
void PolicyEvaluator<W>::prepare(Members members, bool isClosed) {
  elimination_.reset(members.size());
  for (std::uint32_t i = 0; i < members.size(); ++i) {
    forEachMove(members[i], [&](std::uint32_t to, const W& chance) {
      if (ranks_[to] == outside || (isClosed && ranks_[to] == 0)) {
        elimination_.addExit(i, chance);
      } else {
        elimination_.addMove(i, ranks_[to], chance);
      }
    });
  }
  elimination_.eliminate(meter_, std::numeric_limits<double>::infinity());
  isEliminated_ = true;
  ownRoundings_ = std::max(ownRoundings_, 8 + 2 * std::sqrt(static_cast<double>(members.size())));
}

// A small change proves nothing, as a cycle may be left once in a million turns. So beside each value goes
// the share of it that still rests on the first guess. Returns false if that share falls too slowly.
//
// After a while, all the values are off by nearly the same multiple of their shares. Adding that gives a far
// better first guess to start again from (Aitken's extrapolation). A poor leap only costs time.
template <class W>
bool PolicyEvaluator<W>::iterate(Members members, const Vector<W>& guesses) {
  if constexpr (math::isFraction<W>) {
    return false;
  } else {
    const std::size_t count = members.size();
    auto& [firsts, targets, chances, found] = sweeping_;
    firsts.assign(1, 0);
    targets.clear();
    chances.clear();
    found.clear();
    for (const std::uint32_t node : members) {
      forEachMove(node, [&](std::uint32_t to, double chance) {
        if (ranks_[to] == outside) return;
        sweeping_.targets.push_back(ranks_[to]);
        sweeping_.chances.push_back(chance);
      });
      firsts.push_back(static_cast<std::uint32_t>(targets.size()));
      found.push_back({guesses[node], 1});
    }
    Vector<double> firstGuesses;
    for (const Guess& guess : found) firstGuesses.push_back(guess.value);
    double leap = 0;
    int leaps = 0;
    double shareBefore = 1;
    double sweepsThatCount = 1;  // The roundings of a sweep fade just as the first guess does.
    for (std::size_t sweep = 1;; ++sweep) {
      meter_.spend((count + targets.size()) / movesPerUnit);
      double share = 0;
      double moved = 0;
      double largest = 0;
      Guess change{0, 0};
      for (std::size_t i = count; i-- > 0;) {
        Guess next{sums_[i], 0};
        for (std::uint32_t k = firsts[i], end = firsts[i + 1]; k < end; ++k) {
          next.value += chances[k] * found[targets[k]].value;
          next.share += chances[k] * found[targets[k]].share;
        }
        change = {change.value + (next.value - found[i].value), change.share + (found[i].share - next.share)};
        found[i] = next;
        share = std::max(share, next.share);
        moved = std::max(moved, std::abs(next.value - firstGuesses[i]));
        largest = std::max(largest, std::abs(next.value));
      }
      sweepsThatCount += share;
      if (share <= 0.5 && 2 * share * moved <= 4 * rounding * largest) break;
      const double lastLeap = std::exchange(leap, change.share > 0 ? change.value / change.share : 0);
      const bool isWorthLeaping = share * std::abs(leap) * steadyLeap > rounding * largest;
      if (leaps < mostLeaps && isWorthLeaping && std::abs(leap - lastLeap) < steadyLeap * std::abs(leap)) {
        for (std::size_t i = 0; i < count; ++i)
          found[i] = {firstGuesses[i] = found[i].value + found[i].share * leap, 1};
        ++leaps;
        sweep = 0;
        leap = 0;
        shareBefore = sweepsThatCount = 1;
        continue;
      }
      if (sweep % sweepsBeforeJudging != 0) continue;
      const double fall = std::log(shareBefore / share) / sweepsBeforeJudging;
      if (!(fall * std::clamp(static_cast<double>(count), fewestSweeps, mostSweeps) > -std::log(rounding)))
        return false;
      shareBefore = share;
    }
    for (std::size_t i = 0; i < count; ++i) sums_[i] = found[i].value;
    ownRoundings_ = std::max(ownRoundings_, 16 * sweepsThatCount);
    return true;
  }
}

template class PolicyEvaluator<double>;
template class PolicyEvaluator<math::Fraction>;

}  // namespace oddsworth::solve

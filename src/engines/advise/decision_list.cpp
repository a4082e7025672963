// Learns a decision list by cost-sensitive classification: the cost of a wrong action is its regret, so a
// rule may be wrong wherever that hardly matters. A CART tree is grown well past the size wanted and cut back
// by cost-complexity pruning. Its leaves become clauses, whose bounds are then moved or dropped one at a time
// (coordinate descent). Every step is greedy, so a better list may exist, and tests that only pay together,
// as in an exclusive or, can be missed.

#include "engines/advise/decision_list.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <numeric>
#include <span>
#include <utility>

namespace oddsworth::advise {
namespace {

constexpr std::size_t mostLevels = 200;
constexpr std::size_t leavesPerClause = 10;
constexpr std::size_t mostFeaturesInAClause = 3;
// In the whole list. Five rules of six comparisons each are no rules of thumb.
constexpr std::size_t mostComparisons = 8;
constexpr std::size_t mostRivals = 6;
// As shares of what the best single action loses: what a clause, and a test in one, must save to be kept.
constexpr double worthAClause = 0.002;
constexpr double worthATest = 0.001;
// In the end, each must also save this share of what the clauses still lose, or of what they gain if that is
// less.
constexpr double worthRemembering = 0.08;
constexpr std::size_t lastActionsTried = 2;
constexpr int polishings = 2;
// A difference or a remainder is harder to read, so only this much of what it gains counts.
constexpr double compoundShare = 0.75;
// And clauses without one are taken instead, if they cost no more than this share extra.
constexpr double worthACompound = 0.3;
constexpr double slight = 1e-9;

using Rows = std::vector<std::uint32_t>;
using ByRow = std::vector<std::uint8_t>;
using Sums = std::vector<double>;  // Of regret, by action.

std::size_t bestOf(const Sums& sums) {
  return static_cast<std::size_t>(std::ranges::min_element(sums) - sums.begin());
}

// What one action would win and lose, if it took the place of the best.
struct Stakes {
  double won = 0;
  double lost = 0;

  // The Gini index, weighted by regret. Splitting by regret itself would see no point in a split that only
  // pays after the next one.
  double impurity() const { return won <= 0 || lost <= 0 ? 0 : won * lost / (won + lost); }
  void add(double change) { (change > 0 ? won : lost) += std::abs(change); }
};

class ListFitter {
 public:
  struct Fit {
    std::vector<Clause> clauses;
    double cost = HUGE_VAL;  // What they lose, and the price of each.
    double atStake = 0;      // What the best last action would lose by itself.
  };

  // Only the first so many features may be used.
  ListFitter(const RegretTable& table, const FitLimits& limits, std::size_t features)
      : table_(table),
        limits_(limits),
        count_(table.regrets.size() / table.actions),
        features_(table.features.data(), features) {}

  Fit fit() {
    Rows all(count_);
    std::iota(all.begin(), all.end(), 0);
    addNode(std::move(all), {});
    grow(limits_.clauses * leavesPerClause);
    const Sums& sums = nodes_[0].sums;
    std::vector<std::size_t> lasts(limits_.actions);
    std::iota(lasts.begin(), lasts.end(), 0);
    std::ranges::stable_sort(lasts, {}, [&](std::size_t action) { return sums[action]; });
    lasts.resize(std::min(lasts.size(), lastActionsTried));
    if (limits_.lastAction) lasts = {*limits_.lastAction};
    Fit best{{}, HUGE_VAL, sums[lasts[0]]};
    for (const std::size_t last : lasts) {
      last_ = last;
      const double cost = makeClauses(best.atStake);
      if (cost < best.cost * (1 - slight)) best = {clauses_, cost, best.atStake};
    }
    return best;
  }

 private:
  // Returns their cost.
  double makeClauses(double atStake) {
    // The highest price that leaves enough clauses. Those that save least are then dropped.
    clauses_.clear();
    for (double price = std::max(atStake * worthAClause, 1e-300);; price *= 1.15) {
      std::vector<Clause> pruned;
      prune(0, price, pruned);
      const bool areFew = pruned.size() < limits_.clauses;
      if (clauses_.empty() || pruned.size() + 1 >= limits_.clauses) clauses_ = std::move(pruned);
      if (areFew) break;
    }
    std::ranges::stable_sort(clauses_, std::greater(), &Clause::saving);
    clauses_.resize(std::min(clauses_.size(), limits_.clauses - 1));
    clauses_.push_back({{}, last_});
    for (int round = 0; round < polishings; ++round) polishAll(atStake * worthATest);
    const double left = regretLeft();
    double price = std::max(atStake * worthATest, worthRemembering * std::min(left, atStake - left));
    for (shorten(price); comparisons() > mostComparisons; shorten(price)) price *= 1.25;
    for (Clause& clause : clauses_) std::ranges::sort(clause.tests, {}, &Clause::Test::feature);
    const auto always =
        std::ranges::find_if(clauses_, [](const Clause& clause) { return clause.tests.empty(); });
    clauses_.erase(always + 1, clauses_.end());
    return regretLeft() + static_cast<double>(clauses_.size()) * atStake * worthAClause;
  }

  // A tree often splits one idea over two leaves. Neither can go alone, but one can if the other is widened.
  void shorten(double price) {
    const auto cost = [&] { return regretLeft() + price * static_cast<double>(comparisons()); };
    polishAll(price);
    double least = cost();
    for (std::size_t i = clauses_.size() - 1; i-- > 0;) {
      if (clauses_.size() <= 2 || i + 1 >= clauses_.size()) continue;
      std::vector<Clause> before = clauses_;
      clauses_.erase(clauses_.begin() + static_cast<std::ptrdiff_t>(i));
      polishAll(price);
      const double own = cost();
      if (own >= least) clauses_ = std::move(before);
      least = std::min(least, own);
    }
  }

  std::size_t comparisons() const {
    std::size_t count = 0;
    for (const Clause& clause : clauses_) {
      for (const Clause::Test& test : clause.tests)
        count += std::isfinite(test.high - test.low) && test.low != test.high ? 2 : 1;
    }
    return count;
  }

  double regretLeft() const {
    double sum = 0;
    const ByRow firsts = firstFits(0);
    for (std::uint32_t row = 0; row < count_; ++row) sum += regret(row, clauses_[firsts[row]].action);
    return sum;
  }

  // A bound or a clause that saves less than the price is dropped.
  void polishAll(double price) {
    for (std::size_t i = clauses_.size() - 1; i-- > 0;) polish(i, price);
  }

  struct Node {
    Rows rows;
    std::vector<Clause::Test> tests;
    Sums sums;
    double gain = 0;  // Of the best split.
    std::size_t feature = 0;
    std::size_t level = 0;
    std::size_t children = 0;  // The first of two, once it is split.
  };

  double regret(std::uint32_t row, std::size_t action) const {
    return table_.regrets[row * table_.actions + action];
  }

  void addNode(Rows rows, std::vector<Clause::Test> tests) {
    const std::size_t actions = limits_.actions;
    Node node{std::move(rows), std::move(tests), Sums(actions)};
    for (const std::uint32_t row : node.rows) {
      for (std::size_t a = 0; a < actions; ++a) node.sums[a] += regret(row, a);
    }
    const std::size_t best = bestOf(node.sums);
    std::vector<Stakes> whole(actions);
    for (const std::uint32_t row : node.rows) {
      for (std::size_t a = 0; a < actions; ++a) whole[a].add(regret(row, best) - regret(row, a));
    }
    std::vector<std::size_t> rivals(actions);
    std::iota(rivals.begin(), rivals.end(), 0);
    std::erase_if(rivals, [&](std::size_t a) { return whole[a].won == 0; });
    std::ranges::stable_sort(
        rivals, [&](std::size_t a, std::size_t b) { return whole[a].impurity() > whole[b].impurity(); });
    rivals.resize(std::min(rivals.size(), mostRivals));
    for (std::size_t feature = 0; feature < features_.size(); ++feature) {
      const bool isUsed = std::ranges::count(node.tests, feature, &Clause::Test::feature) != 0;
      if (!isUsed && node.tests.size() == mostFeaturesInAClause) continue;
      const BinnedFeature& binned = features_[feature];
      for (const std::size_t rival : rivals) {
        std::vector<Stakes> byLevel(binned.lows.size());
        for (const std::uint32_t row : node.rows)
          byLevel[binned.levels[row]].add(regret(row, best) - regret(row, rival));
        const Stakes all = whole[rival];
        Stakes below;
        for (std::size_t level = 0; level + 1 < byLevel.size(); ++level) {
          below = {below.won + byLevel[level].won, below.lost + byLevel[level].lost};
          const Stakes above{all.won - below.won, all.lost - below.lost};
          const double gain = (all.impurity() - below.impurity() - above.impurity()) *
                              (feature < table_.plain ? 1 : compoundShare);
          if (gain <= node.gain * (1 + slight) || gain <= all.impurity() * slight) continue;
          node.gain = gain;
          node.feature = feature;
          node.level = level;
        }
      }
    }
    nodes_.push_back(std::move(node));
  }

  void grow(std::size_t mostLeaves) {
    for (std::size_t leaves = 1; leaves < mostLeaves; ++leaves) {
      const auto best = std::ranges::max_element(nodes_, {}, &Node::gain);
      if (std::exchange(best->gain, 0) == 0) return;
      best->children = nodes_.size();
      const Node node = {std::move(best->rows), best->tests, {}, 0, best->feature, best->level};
      const BinnedFeature& binned = features_[node.feature];
      for (const bool isAbove : {false, true}) {
        Rows rows;
        std::ranges::copy_if(node.rows, std::back_inserter(rows),
                             [&](std::uint32_t row) { return (binned.levels[row] > node.level) == isAbove; });
        std::vector<Clause::Test> tests = node.tests;
        auto test = std::ranges::find(tests, node.feature, &Clause::Test::feature);
        if (test == tests.end()) test = tests.insert(test, {node.feature});
        (isAbove ? test->low : test->high) = isAbove ? binned.lows[node.level + 1] : binned.highs[node.level];
        addNode(std::move(rows), std::move(tests));
      }
    }
  }

  // The least that a subtree can cost, when each clause has a price.
  double prune(std::size_t index, double price, std::vector<Clause>& clauses) const {
    const Node& node = nodes_[index];
    const std::size_t action = bestOf(node.sums);
    const double asLeaf = std::min(node.sums[last_], node.sums[action] + price);
    const std::size_t before = clauses.size();
    if (node.children != 0) {
      const double below = prune(node.children, price, clauses);
      const double asTree = below + prune(node.children + 1, price, clauses);
      if (asTree < asLeaf) return asTree;
      clauses.resize(before);
    }
    if (asLeaf < node.sums[last_])
      clauses.push_back({node.tests, action, node.sums[last_] - node.sums[action]});
    return asLeaf;
  }

  // A feature at a time and without branches, as most of the fitting's time goes here.
  ByRow fitting(const Clause& clause) const {
    ByRow fits(count_, 1);
    for (const Clause::Test& test : clause.tests) {
      const BinnedFeature& binned = features_[test.feature];
      const auto first = std::ranges::lower_bound(binned.lows, test.low) - binned.lows.begin();
      const auto end = std::ranges::upper_bound(binned.highs, test.high) - binned.highs.begin();
      const auto width = static_cast<std::uint8_t>(std::max(first, end) - first);
      const std::uint8_t* level = binned.levels.data();
      for (std::uint8_t& fit : fits) fit &= static_cast<std::uint8_t>(*level++ - first) < width ? 1 : 0;
    }
    return fits;
  }

  // By row, the first clause that fits, of those from `from`. The last always does.
  ByRow firstFits(std::size_t from) const {
    ByRow firsts(count_, static_cast<std::uint8_t>(clauses_.size() - 1));
    for (std::size_t i = clauses_.size() - 1; i-- > from;) {
      const ByRow fits = fitting(clauses_[i]);
      const std::uint8_t* fit = fits.data();
      for (std::uint8_t& first : firsts) first = static_cast<std::uint8_t>(first - *fit++ * (first - i));
    }
    return firsts;
  }

  void polish(std::size_t index, double price) {
    Clause& clause = clauses_[index];
    // What the clause would save in each position that gets as far as it.
    std::vector<std::pair<std::uint32_t, double>> savings;
    const ByRow firsts = firstFits(0);
    const ByRow nexts = firstFits(index + 1);
    for (std::uint32_t row = 0; row < count_; ++row) {
      if (firsts[row] < index) continue;
      const double saving = regret(row, clauses_[nexts[row]].action) - regret(row, clause.action);
      if (saving != 0) savings.emplace_back(row, saving);
    }
    for (Clause::Test& test : clause.tests) {
      for (const bool isLow : {true, false}) {
        const BinnedFeature& binned = features_[test.feature];
        double& bound = isLow ? test.low : test.high;
        if (std::isinf(bound)) continue;
        const double was = std::exchange(bound, isLow ? -HUGE_VAL : HUGE_VAL);
        std::vector<double> byLevel(binned.lows.size());
        const ByRow fits = fitting(clause);
        for (const auto& [row, saving] : savings) byLevel[binned.levels[row]] += fits[row] != 0 ? saving : 0;
        double cut = 0;
        double best = price;
        for (std::size_t step = 1; step < byLevel.size(); ++step) {
          const std::size_t level = isLow ? step : byLevel.size() - 1 - step;
          cut -= byLevel[isLow ? level - 1 : level + 1];
          const double value = isLow ? binned.lows[level] : binned.highs[level];
          if (cut < best || (cut == best && value != was)) continue;
          best = cut;
          bound = value;
        }
      }
    }
    std::erase_if(clause.tests,
                  [](const Clause::Test& test) { return std::isinf(test.low) && std::isinf(test.high); });
    double saved = 0;
    const ByRow fits = fitting(clause);
    for (const auto& [row, saving] : savings) saved += fits[row] != 0 ? saving : 0;
    if (saved <= price) clauses_.erase(clauses_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  const RegretTable& table_;
  FitLimits limits_;
  std::size_t count_;
  std::span<const BinnedFeature> features_;
  std::vector<Node> nodes_;
  std::size_t last_ = 0;
  std::vector<Clause> clauses_;
};

}  // namespace

BinnedFeature::BinnedFeature(const std::vector<double>& values) {
  const boost::unordered_flat_set<double> met(values.begin(), values.end());
  std::vector<double> distinct(met.begin(), met.end());
  std::ranges::sort(distinct);
  const std::size_t count = std::min(distinct.size(), mostLevels);
  for (std::size_t i = 0; i < count; ++i) {
    lows.push_back(distinct[i * distinct.size() / count]);
    highs.push_back(distinct[(i + 1) * distinct.size() / count - 1]);
  }
  for (const double value : values)
    levels.push_back(static_cast<std::uint8_t>(std::ranges::lower_bound(highs, value) - highs.begin()));
}

std::vector<Clause> fitClauses(const RegretTable& table, const FitLimits& limits) {
  const ListFitter::Fit any = ListFitter(table, limits, table.features.size()).fit();
  const auto isCompound = [&](const Clause::Test& test) { return test.feature >= table.plain; };
  const auto hasCompound = [&](const Clause& clause) {
    return std::ranges::any_of(clause.tests, isCompound);
  };
  if (std::ranges::none_of(any.clauses, hasCompound)) return any.clauses;
  const ListFitter::Fit plain = ListFitter(table, limits, table.plain).fit();
  const double allowed = worthACompound * std::min(any.cost, any.atStake - any.cost);
  return plain.cost - any.cost <= allowed ? plain.clauses : any.clauses;
}

}  // namespace oddsworth::advise

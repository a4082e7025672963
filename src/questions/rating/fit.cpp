#include "questions/rating/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "math/markov/components.hpp"
#include "support/base/disjoint_sets.hpp"
#include "support/base/normal.hpp"

namespace oddsworth::rating {
namespace {

constexpr int fittingPasses = 12;
// A row's own misfit is believed as much as the table's once it has so many gaps.
constexpr double gapsToBelieve = 6;
// A bound that the strengths are far from has this much variance for each square unit, and so next to no say.
constexpr double slackVariance = 16;

// No scale holds as well between unequal rows as between equals.
double stretchOf(double gap) { return 1 + gap * gap / 4; }

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// For each row, those that some gap keeps from lying far below it; or with `isUpward` false, far above it.
std::vector<std::vector<std::size_t>> limitedBy(std::size_t rows, const std::vector<Gap>& gaps,
                                                bool isUpward) {
  std::vector<std::vector<std::size_t>> limited(rows);
  for (const Gap& gap : gaps) {
    if (gap.bound != (isUpward ? Bound::AtMost : Bound::AtLeast)) limited[gap.b].push_back(gap.a);
    if (gap.bound != (isUpward ? Bound::AtLeast : Bound::AtMost)) limited[gap.a].push_back(gap.b);
  }
  return limited;
}

}  // namespace

Fit::Fit(std::size_t rows, std::vector<Gap> gaps, Upsets upsets)
    : gaps_(std::move(gaps)),
      upsets_(upsets),
      strengths_(rows),
      groups_(rows),
      standings_(rows),
      oddities_(rows, 1) {
  findGroups();
  for (int pass = 0; pass < fittingPasses; ++pass) {
    if (pass > 0) estimateMisfit();
    weigh(1);
    std::vector<double> pulls(rows);
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const double pull = weights_[i] * (gaps_[i].size - expected(gaps_[i]));
      pulls[gaps_[i].a] += pull;
      pulls[gaps_[i].b] -= pull;
    }
    std::ranges::transform(strengths_, solve(std::move(pulls), 1e-5), strengths_.begin(), std::plus());
  }
  findStandings();
  // From few gaps, the misfit is itself uncertain.
  weigh(freedom_ >= 1 ? std::pow(studentIntervalErrors(freedom_) / intervalErrors, 2) : 1);
}

void Fit::findGroups() {
  const auto rows = static_cast<std::uint32_t>(groups_.size());
  math::Graph graph{rows, rows};
  for (const std::vector<std::size_t>& others : limitedBy(rows, gaps_, true)) {
    for (const std::size_t other : others) graph.targets.push_back(static_cast<std::uint32_t>(other));
    graph.firstEdges.push_back(static_cast<std::uint32_t>(graph.targets.size()));
  }
  const math::Components components(graph);
  for (std::size_t position = 0; position < rows;) {
    const std::span<const std::uint32_t> group = components.startingAt(position);
    for (const std::uint32_t row : group) groups_[row] = std::ranges::min(group);
    position += group.size();
  }
}

void Fit::findStandings() {
  const std::size_t rows = groups_.size();
  std::vector<std::size_t> sizes(rows);
  for (const std::size_t group : groups_) ++sizes[group];
  // Among groups of one size, the nearest to the middle. A row without a gap is no group.
  const auto meritOf = [&](std::size_t row) {
    return std::pair(totals_[row] > 0 ? sizes[row] : 0, -std::abs(strengths_[row]));
  };
  std::size_t core = 0;
  for (std::size_t row = 1; row < rows; ++row) {
    if (meritOf(row) > meritOf(core)) core = row;
  }
  if (totals_[core] == 0) return;
  std::vector<std::size_t> members;
  double sum = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (groups_[row] != core) continue;
    members.push_back(row);
    standings_[row] = Bound::None;
    sum += strengths_[row];
  }
  for (double& strength : strengths_) strength -= sum / static_cast<double>(members.size());
  for (const bool isUpward : {true, false}) {
    const std::vector<std::vector<std::size_t>> limited = limitedBy(rows, gaps_, isUpward);
    std::vector<std::size_t> reached = members;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const std::size_t other : limited[reached[next]]) {
        if (standings_[other]) continue;
        standings_[other] = isUpward ? Bound::AtLeast : Bound::AtMost;
        reached.push_back(other);
      }
    }
  }
}

double Fit::shortfall(const Gap& gap) const {
  return (gap.bound == Bound::AtMost ? -1 : 1) * (gap.size - expected(gap));
}

bool Fit::counts(const Gap& gap) const {
  return gap.bound == Bound::None ||
         (shortfall(gap) > 0 && (upsets_ == Upsets::Count || !areTied(gap.a, gap.b)));
}

// The method of Paule and Mandel: the misfit is what it takes for the residuals to be no surprise.
void Fit::estimateMisfit() {
  const std::size_t rows = groups_.size();
  std::vector<Gap> measured;
  std::ranges::copy_if(gaps_, std::back_inserter(measured),
                       [&](const Gap& gap) { return counts(gap) && areTied(gap.a, gap.b); });
  DisjointSets linked(rows);
  freedom_ = 0;
  for (const Gap& gap : measured) {
    const auto a = static_cast<std::uint32_t>(gap.a);
    const auto b = static_cast<std::uint32_t>(gap.b);
    if (linked.find(a) == linked.find(b)) ++freedom_;
    linked.unite(a, b);
  }
  misfit_ = 0;
  if (freedom_ == 0) return;
  const auto surpriseAt = [&](const Gap& gap) {
    return std::pow(gap.size - expected(gap), 2) / (gap.variance + misfit_ * stretchOf(expected(gap)));
  };
  double low = 0;
  double high = 1000;
  for (int halving = 0; halving < 30; ++halving) {
    misfit_ = (low + high) / 2;
    double surprise = 0;
    for (const Gap& gap : measured) surprise += surpriseAt(gap);
    (surprise > freedom_ ? low : high) = misfit_;
  }
  std::vector<double> surprises(rows, gapsToBelieve);
  std::vector<double> shares(rows, gapsToBelieve);
  for (const Gap& gap : measured) {
    for (const std::size_t row : {gap.a, gap.b}) {
      surprises[row] += surpriseAt(gap) * static_cast<double>(measured.size()) / freedom_;
      ++shares[row];
    }
  }
  std::ranges::transform(surprises, shares, oddities_.begin(), std::divides());
}

void Fit::weigh(double widening) {
  weights_.clear();
  totals_.assign(groups_.size(), 0);
  for (const Gap& gap : gaps_) {
    const double misfit =
        widening * misfit_ * stretchOf(expected(gap)) * std::max(oddities_[gap.a], oddities_[gap.b]);
    weights_.push_back(
        1 / (gap.variance + misfit + (counts(gap) ? 0 : slackVariance * std::pow(shortfall(gap), 2))));
    totals_[gap.a] += weights_.back();
    totals_[gap.b] += weights_.back();
  }
}

// How far each row moves under these pulls, if each gap is a spring as stiff as its weight. By conjugate
// gradients, since each row has few gaps.
std::vector<double> Fit::solve(std::vector<double> pulls, double tolerance) const {
  const std::size_t rows = pulls.size();
  std::vector<double> moves(rows);
  std::vector<double> way(rows);
  std::vector<double> scaled(rows);
  double before = 0;
  double first = 0;
  for (std::size_t turn = 0; turn < 2 * rows + 20; ++turn) {
    for (std::size_t i = 0; i < rows; ++i) scaled[i] = totals_[i] > 0 ? pulls[i] / totals_[i] : 0;
    const double left = dot(pulls, scaled);
    if (turn == 0) first = left;
    if (left <= std::max(1e-18, tolerance * tolerance * first)) break;
    for (std::size_t i = 0; i < rows; ++i) way[i] = scaled[i] + (turn == 0 ? 0 : left / before * way[i]);
    before = left;
    std::vector<double> resistance(rows);
    for (std::size_t i = 0; i < gaps_.size(); ++i) {
      const double force = weights_[i] * (way[gaps_[i].a] - way[gaps_[i].b]);
      resistance[gaps_[i].a] += force;
      resistance[gaps_[i].b] -= force;
    }
    const double stiffness = dot(way, resistance);
    if (!(stiffness > 0)) break;
    for (std::size_t i = 0; i < rows; ++i) {
      moves[i] += left / stiffness * way[i];
      pulls[i] -= left / stiffness * resistance[i];
    }
  }
  return moves;
}

double Fit::error(std::size_t row, std::optional<std::size_t> from) const {
  const auto core = static_cast<double>(std::ranges::count(standings_, Bound::None));
  std::vector<double> contrast;
  for (std::size_t i = 0; i < standings_.size(); ++i)
    contrast.push_back((i == row ? 1 : 0) - (from                           ? (i == from ? 1 : 0)
                                             : standings_[i] == Bound::None ? 1 / core
                                                                            : 0));
  const double variance = dot(contrast, solve(contrast, 1e-3));
  // A row that the scale is pinned to is still only so well known among its rivals.
  return std::sqrt(variance > 0 ? variance : 1 / totals_[row]);
}

std::optional<double> Fit::misfit() const {
  return freedom_ >= 1 ? std::optional(std::sqrt(misfit_)) : std::nullopt;
}

}  // namespace oddsworth::rating

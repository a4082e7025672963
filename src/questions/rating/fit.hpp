#pragma once

// One strength for each row, from the gaps that were measured between pairs of them.
//
// It is weighted least squares with random effects. A gap is the difference of two strengths, plus the luck
// of its plays, plus a misfit of that pair's own, as when rock meets paper. The size of the misfit is
// estimated from the gaps, for the table and for each row, and so it widens the errors however many plays are
// made.

#include <vector>

#include "oddsworth/ratings.hpp"

namespace oddsworth::rating {

using Bound = Ratings::Rating::Bound;

/// The strength of `a` less that of `b`.
struct Gap {
  std::size_t a = 0;
  std::size_t b = 0;
  double size = 0;
  double variance = 0;  ///< From luck alone.
  Bound bound = Bound::None;
};

class Fit {
 public:
  /// Whether a bound that the other gaps contradict still counts. That nothing beats a ghost without magic
  /// says nothing of how many it is worth among those who have some.
  enum class Upsets : bool { SetAside, Count };

  Fit(std::size_t rows, std::vector<Gap> gaps, Upsets upsets);

  /// The core is the largest set of rows whose gaps are limited both ways. Its mean strength is 0.
  double strength(std::size_t row) const { return strengths_[row]; }
  /// `None` in the core, and nothing for a row that lies neither above nor below it.
  std::optional<Bound> standing(std::size_t row) const { return standings_[row]; }
  bool areTied(std::size_t a, std::size_t b) const { return groups_[a] == groups_[b]; }
  /// The standard error of its strength less that of another row, or less the core's mean.
  double error(std::size_t row, std::optional<std::size_t> from) const;
  /// The standard deviation of a pair's misfit, if there are gaps enough to tell.
  std::optional<double> misfit() const;
  /// By how much the strengths fall short of a bound. It is negative if they keep it.
  double shortfall(const Gap& gap) const;

 private:
  void findGroups();
  void findStandings();
  bool counts(const Gap& gap) const;
  double expected(const Gap& gap) const { return strengths_[gap.a] - strengths_[gap.b]; }
  void estimateMisfit();
  void weigh(double widening);
  std::vector<double> solve(std::vector<double> pulls, double tolerance) const;

  std::vector<Gap> gaps_;
  Upsets upsets_;
  std::vector<double> strengths_;
  std::vector<std::size_t> groups_;  ///< The first row of each row's strongly connected set.
  std::vector<std::optional<Bound>> standings_;
  std::vector<double> weights_;
  std::vector<double> totals_;    ///< Of the weights at each row.
  std::vector<double> oddities_;  ///< Each row's misfit, as a multiple of the table's variance.
  double misfit_ = 0;             ///< As a variance.
  double freedom_ = 0;
};

}  // namespace oddsworth::rating

#include "questions/rating/levels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "questions/measures/labels.hpp"
#include "support/base/ascii.hpp"
#include "support/base/collections.hpp"
#include "support/base/decimal.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/normal.hpp"

namespace oddsworth::rating {
namespace {

using Rating = Ratings::Rating;

constexpr std::array usualHeadings{"challenge rating", "cr",   "challenge", "level", "lvl", "tier",
                                   "threat",           "cost", "points",    "price", "xp"};
constexpr std::size_t fewestLevels = 4;
// Below this, the levels say too little about the ratings for any row to be out of line.
constexpr double leastCorrelation = 0.3;
constexpr double scattersOff = 2;

std::string plainHeading(const std::string& heading) {
  std::string plain = lowered(trimmed(heading));
  std::ranges::replace(plain, '_', ' ');
  return plain;
}

/// "3", "1/4", "0,25", "1,500" or "5 (1,800 XP)". Anything else after the number must be the same in every
/// row.
std::optional<double> levelIn(std::string_view cell, std::optional<std::string>& unit) {
  cell = trimmed(cell.substr(0, cell.find('(')));
  std::string digits(cell.substr(0, cell.find_first_not_of("-0123456789.,/")));
  const std::string rest(cell.substr(digits.size()));
  while (digits.size() > 4 && !digits.starts_with("0,") && digits.rfind(',') != std::string::npos &&
         (digits.size() - digits.rfind(',') - 1) % 3 == 0)
    digits.erase(digits.rfind(','), 1);
  // A comma that does not part thousands is a decimal mark.
  std::ranges::replace(digits, ',', '.');
  const std::size_t slash = digits.find('/');
  const std::optional<double> top = finiteNumberIn(digits.substr(0, slash));
  const double bottom = slash == std::string::npos ? 1 : finiteNumberIn(digits.substr(slash + 1)).value_or(0);
  if (!top || bottom == 0 || unit.value_or(rest) != rest) return std::nullopt;
  unit = rest;
  return *top / bottom;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Equal values share the mean of their ranks, and the ranks are centred on 0.
std::vector<double> ranksOf(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) - (sorted.end() - end)) / 2);
  }
  return ranks;
}

std::optional<double> rankCorrelation(const std::vector<double>& a, const std::vector<double>& b) {
  const std::vector<double> x = ranksOf(a);
  const std::vector<double> y = ranksOf(b);
  double xy = 0;
  double xx = 0;
  double yy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    xy += x[i] * y[i];
    xx += x[i] * x[i];
    yy += y[i] * y[i];
  }
  return xx * yy > 0 ? std::optional(xy / std::sqrt(xx * yy)) : std::nullopt;
}

/// Strength as a straight line in the level, or with an `offset`, in the logarithm of their sum.
struct Trend {
  std::optional<double> offset;
  double slope = 0;
  double start = 0;
  double scatter = HUGE_VAL;

  double across(double level) const { return offset ? std::log(level + *offset) : level; }
  double strengthAt(double level) const { return start + slope * across(level); }
  double levelAt(double strength) const {
    const double x = (strength - start) / slope;
    return offset ? std::exp(std::min(x, 50.0)) - *offset : x;
  }
};

// Siegel's repeated medians, which the rows that are off cannot bend.
Trend trendOf(const std::vector<double>& levels, const std::vector<double>& strengths,
              std::optional<double> offset) {
  Trend trend{offset};
  const std::size_t rows = levels.size();
  std::vector<double> x;
  for (const double level : levels) x.push_back(trend.across(level));
  std::vector<double> slopes;
  for (std::size_t i = 0; i < rows; ++i) {
    std::vector<double> own;
    for (std::size_t j = 0; j < rows; ++j) {
      if (x[j] != x[i]) own.push_back((strengths[j] - strengths[i]) / (x[j] - x[i]));
    }
    if (own.empty()) return trend;
    slopes.push_back(median(std::move(own)));
  }
  trend.slope = median(slopes);
  std::vector<double> rest;
  for (std::size_t i = 0; i < rows; ++i) rest.push_back(strengths[i] - trend.slope * x[i]);
  trend.start = median(rest);
  for (double& each : rest) each = std::abs(each - trend.start);
  // The median distance as a standard deviation, with two rows spent on the line.
  trend.scatter = 1.4826 * median(rest) * static_cast<double>(rows) / static_cast<double>(rows - 2);
  return trend;
}

}  // namespace

Levels findLevels(const std::vector<Table>& tables, const std::vector<std::string>& names,
                  const std::string& wanted) {
  std::map<std::string, std::string> rated;
  for (const std::string& name : names) rated[lowered(name)] = name;
  Levels best;
  std::vector<std::string> numeric;
  for (const std::string& heading : wanted.empty()
                                        ? std::vector<std::string>(usualHeadings.begin(), usualHeadings.end())
                                        : std::vector{plainHeading(wanted)}) {
    for (const Table& table : tables) {
      for (const Table::Column& column : table.columns) {
        const bool isIt = plainHeading(column.heading) == heading;
        if (!isIt && wanted.empty()) continue;
        Levels found{column.heading, {}};
        std::optional<std::string> unit;
        std::set<double> different;
        for (std::size_t row = 0; row < std::min(table.names.size(), column.cells.size()); ++row) {
          const auto name = rated.find(lowered(table.names[row]));
          const std::optional<double> level =
              name != rated.end() ? levelIn(column.cells[row], unit) : std::nullopt;
          if (!level) continue;
          found.byName.emplace_back(name->second, *level);
          different.insert(*level);
        }
        // A field that the sheet lacks has its default in every row.
        if (different.size() < (wanted.empty() ? 2U : 1U)) continue;
        addOnce(numeric, column.heading);
        if (isIt && found.byName.size() > best.byName.size()) best = std::move(found);
      }
    }
  }
  if (wanted.empty() || !best.byName.empty()) return best;
  refuse(Cause::BadOption, fmt::format("no column called `{}` has a number for these rows", wanted),
         numeric.empty() ? "add it to their table" : "those that have are " + odds::listed(numeric));
}

void compareWithLevels(Ratings& found, const Levels& stated) {
  const bool isLogarithmic = found.scale == Ratings::Scale::Points;
  const auto strengthOf = [&](const Rating& each) {
    return isLogarithmic ? std::log(each.rating.value) : each.rating.value;
  };
  const auto errorOf = [&](const Rating& each) {
    return each.rating.error / (isLogarithmic ? each.rating.value : 1);
  };
  const std::map<std::string, double> byName(stated.byName.begin(), stated.byName.end());
  std::vector<Rating*> rows;
  std::vector<double> levels;
  std::vector<double> strengths;
  for (Rating& each : found.ratings) {
    if (!byName.contains(each.name)) continue;
    each.level = byName.at(each.name);
    found.levelColumn = stated.heading;
    rows.push_back(&each);
    levels.push_back(*each.level);
    strengths.push_back(strengthOf(each));
  }
  if (rows.size() < fewestLevels) return;
  found.correlation = rankCorrelation(levels, strengths);
  if (std::abs(found.correlation.value_or(0)) < leastCorrelation) return;

  const std::set<double> steps(levels.begin(), levels.end());
  const double lowest = *steps.begin();
  Trend trend = trendOf(levels, strengths, std::nullopt);
  for (const double bend : {0, 1, 4}) {
    const double offset = bend * (*std::next(steps.begin()) - lowest);
    if (lowest < 0 || lowest + offset <= 0) continue;
    if (const Trend curved = trendOf(levels, strengths, offset); curved.scatter < trend.scatter)
      trend = curved;
  }
  if (trend.slope * *found.correlation <= 0) return;

  for (std::size_t i = 0; i < rows.size(); ++i) {
    Rating& row = *rows[i];
    const double like = std::max(lowest < 0 ? -HUGE_VAL : 0, trend.levelAt(strengths[i]));
    row.fightsLike = like;
    const double excess = strengths[i] - trend.strengthAt(levels[i]);
    if (row.bound == (excess > 0 ? Rating::Bound::AtMost : Rating::Bound::AtLeast)) continue;
    const auto own = steps.find(levels[i]);
    const bool looksUp = own == steps.begin() || (like > levels[i] && std::next(own) != steps.end());
    const double step = std::abs(*(looksUp ? std::next(own) : std::prev(own)) - levels[i]);
    // A trend of the wrong shape could mislead, so it must also have passed a row that it should not have.
    bool hasPassed = false;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      hasPassed |= (levels[j] - levels[i]) * (like - levels[i]) >= 0 &&
                   rows[j]->bound != (excess > 0 ? Rating::Bound::AtLeast : Rating::Bound::AtMost) &&
                   (excess > 0 ? 1 : -1) * (strengths[i] - strengths[j]) >
                       1e-9 + intervalErrors * std::hypot(errorOf(row), errorOf(*rows[j]));
    }
    row.isOff = hasPassed && std::abs(like - levels[i]) >= 0.75 * step &&
                std::abs(excess) > scattersOff * std::max(trend.scatter, errorOf(row));
  }
}

}  // namespace oddsworth::rating

// Ratio estimators, with errors by the delta method. Every figure is a ratio of two sums over plays: a row's
// records to the label's, or their total to their number. For a ratio r of the sums of a and n, the variance
// is the sum of (a - r n)^2 over the square of the sum of n. That holds however the records of one play
// depend on each other.

#include "engines/simulate/estimation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engines/records/equal_reals.hpp"
#include "engines/simulate/heavy_tails.hpp"
#include "support/base/normal.hpp"
#include "support/base/timed_label.hpp"

namespace oddsworth::simulate {
namespace {

double real(__uint128_t count) { return static_cast<double>(count); }

// Bessel's correction, for a standard error.
double correction(double plays) { return plays > 1 ? std::sqrt(plays / (plays - 1)) : 1; }

// The label as if all its records had one value.
Counts wholeOf(const Account& account) {
  Counts whole = account.multiple;
  std::uint64_t records = account.histogram != nullptr ? account.histogram->records() : 0;
  for (const Cell& cell : account.cells) records += cell.counts.records();
  whole.singles = records - whole.sum;
  return whole;
}

// The sum of (a - r n)^2, from the sums of a^2, a n and n^2.
ExactSum deviations(ExactSum squares, const ExactSum& crossed, __uint128_t weights, double r) {
  squares.add(crossed, -r);
  squares.add(crossed, -r);
  const auto high = static_cast<std::uint64_t>(weights >> 64);
  ExactSum above;
  above.add(r, r, high);
  squares.add(above, 0x1p64);
  squares.add(r, r, static_cast<std::uint64_t>(weights));
  return squares;
}

class Summary {
 public:
  Summary(const Ledger& ledger, const Account& account, Played played)
      : ledger_(ledger), account_(account), played_(played), whole_(wholeOf(account)) {}

  Output make() && {
    const auto plays = static_cast<double>(played_.plays);
    output_.label = account_.heading.label;
    output_.method = Method::Simulate;
    // If no play records this label twice, a play that was cut short after recording it has lost nothing.
    const std::uint64_t silent = whole_.others == 0 ? played_.plays - whole_.plays() : played_.plays;
    output_.unresolved = static_cast<double>(std::min(played_.unresolved, silent)) / plays;
    output_.perPlay = static_cast<double>(whole_.records()) / plays;
    const double spread = real(whole_.singles + whole_.squares) / plays - output_.perPlay * output_.perPlay;
    output_.perPlayError = std::sqrt(std::max(0.0, spread) / plays) * correction(plays);
    output_.conditional = whole_.others == 0;

    if (account_.hasOnlyNumbers) {
      const Mean mean = meanOf(account_);
      output_.mean = mean.value;
      output_.sd = mean.sd;
      output_.meanError = mean.error();
      if (mean.sd > 0) inflation_ = std::max(1.0, mean.rawError / mean.sd * std::sqrt(mean.records));
    }
    const bool isBinned = account_.histogram != nullptr || looksContinuous();
    if (isBinned) addBins();
    for (const Cell& cell : account_.cells) {
      if (cell.counts.records() == 0 || (isBinned && isNumber(*cell.type))) continue;
      found_.emplace_back(valueOf(cell), cell.counts);
    }
    addRows();
    if (played_.areOnlyLong && account_.hasOnlyNumbers) judgeCutPlays();
    if (account_.hasOnlyNumbers && *output_.sd > 0) judgeExtremes();
    return std::move(output_);
  }

 private:
  // The plays that were cut short are taken to lie as far out as the furthest that ended.
  void judgeCutPlays() {
    if (output_.min->kind() == Value::Kind::Bool || *output_.sd == 0) return;
    const double furthest =
        std::max(*output_.mean - output_.min->number(), output_.max->number() - *output_.mean);
    const double drift = output_.unresolved / output_.perPlay * furthest;
    output_.bounded = drift <= output_.meanError;
    output_.sdBounded = output_.bounded && drift * furthest / (2 * *output_.sd) <= output_.meanError;
  }

  void judgeExtremes() {
    const auto records = static_cast<double>(whole_.records());
    std::vector<std::pair<double, double>> counts;
    for (const Row& row : output_.rows) counts.emplace_back(row.value.number(), std::round(row.p * records));
    for (const Bin& bin : output_.bins)
      counts.emplace_back(std::midpoint(bin.low, bin.high), std::round(bin.p * records));
    const Settled settled = judgeTail(std::move(counts), *output_.mean);
    output_.bounded &= settled.mean;
    output_.sdBounded &= settled.sd;
  }

  // A short run has too few values to overflow the cells. If none of them came twice, it is continuous all
  // the same.
  bool looksContinuous() const {
    if (!ledger_.isContinuous() || !account_.hasReals || !account_.hasOnlyNumbers) return false;
    const auto lone = std::count_if(account_.cells.begin(), account_.cells.end(),
                                    [](const Cell& cell) { return cell.counts.plays() == 1; });
    return lone >= 8 && static_cast<std::size_t>(lone) * 2 > account_.cells.size();
  }

  Value valueOf(const Cell& cell) const {
    if (account_.hasReals && isNumber(*cell.type)) return Value::ofReal(numberOf(cell));
    try {
      return ir::describe(*cell.type, account_.keys.data() + cell.key);
    } catch (const Fault& fault) {
      const ir::Rules& rules = ledger_.rules();
      throw Error(Error::Kind::Fault, ir::diagnose(rules, rules.outputs[account_.heading.site].span, fault));
    }
  }

  Value valueOf(double number) const {
    if (account_.hasReals) return Value::ofReal(number);
    return Value::ofInt(number >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(number));
  }

  void addBins() {
    Histogram histogram = account_.histogram != nullptr ? *account_.histogram : Histogram();
    for (const Cell& cell : account_.cells) {
      if (isNumber(*cell.type) && cell.counts.records() != 0) histogram.add(numberOf(cell), cell.counts);
    }
    if (histogram.records() == 0) return;
    const Histogram::Shape shape = histogram.shape();
    for (const Histogram::Point& point : shape.points)
      found_.emplace_back(valueOf(point.value), point.counts);
    const auto records = static_cast<double>(whole_.records());
    for (const Histogram::Stretch& stretch : shape.stretches) {
      const double p = static_cast<double>(stretch.records) / records;
      // A bin's own variance is lost when bins are joined, so its error is widened by the mean's design
      // effect.
      output_.bins.push_back({stretch.low, stretch.high, p, inflation_ * std::sqrt(p * (1 - p) / records)});
    }
    output_.min = valueOf(shape.min);
    output_.max = valueOf(shape.max);
  }

  void addRows() {
    records::spellAlike(found_);
    std::sort(found_.begin(), found_.end(), [](const auto& a, const auto& b) {
      const int order = compare(a.first, b.first);
      return order != 0 ? order < 0 : a.first.kind() > b.first.kind();
    });
    const auto records = static_cast<double>(whole_.records());
    for (auto next = found_.begin(); next != found_.end();) {
      auto [value, counts] = *next++;
      const auto second = next;
      for (; next != found_.end() && next->first == value; ++next) counts += next->second;
      const double p = static_cast<double>(counts.records()) / records;
      const double spread = real(counts.singles + counts.squares) -
                            2 * p * real(counts.singles + counts.crossed) +
                            p * p * real(whole_.singles + whole_.squares);
      double error = std::sqrt(std::max(0.0, spread)) / records;
      // As with bins, sums of squares do not survive the joining of two spellings that one play recorded.
      if (next != second && whole_.others != 0)
        error = std::max(error, inflation_ * std::sqrt(p * (1 - p) / records));
      output_.rows.push_back({std::move(value), p, error * correction(static_cast<double>(whole_.plays()))});
    }
    records::sortRows(ledger_.rules(), output_.rows);
    if (!output_.min && account_.hasOnlyNumbers) {
      output_.min = output_.rows.front().value;
      output_.max = output_.rows.back().value;
    }
  }

  const Ledger& ledger_;
  const Account& account_;
  Played played_;
  Counts whole_;
  double inflation_ = 1;  // The root of the design effect: errors over those of independent records.
  std::vector<std::pair<Value, Counts>> found_;
  Output output_;
};

}  // namespace

double Mean::error() const { return rawError * correction(plays); }

std::uint64_t recordsOf(const Account& account) { return wholeOf(account).records(); }

Mean meanOf(const Account& account) {
  const Counts whole = wholeOf(account);
  Moments moments = account.moments;
  for (const Cell& cell : account.cells) moments.addValue(numberOf(cell), cell.counts);
  const auto records = static_cast<double>(whole.records());
  double mean = moments.values.over(records);
  // One correction makes the mean of equal values that value, and so their spread exactly 0.
  ExactSum excess = moments.values;
  excess.add(-mean, 1, whole.records());
  mean += excess.over(records);
  return {mean, records, static_cast<double>(whole.plays()),
          deviations(moments.valueSquares, moments.values, whole.records(), mean).rootOver(records),
          deviations(moments.totalSquares, moments.crossed, whole.singles + whole.squares, mean)
              .rootOver(records * records)};
}

std::vector<records::Tallied> summarise(const Ledger& ledger, Played played,
                                        const std::vector<std::string>& only) {
  std::vector<records::Tallied> outputs;
  for (const auto& [label, account] : ledger.accounts()) {
    const std::string& shown = account.heading.label;
    const auto asksForIt = [&](const std::string& asked) { return asksFor(asked, shown); };
    if (recordsOf(account) != 0 && (only.empty() || std::ranges::any_of(only, asksForIt)))
      outputs.push_back({account.heading, Summary(ledger, account, played).make()});
  }
  std::stable_sort(outputs.begin(), outputs.end(),
                   [](const auto& a, const auto& b) { return records::comesBefore(a.heading, b.heading); });
  return outputs;
}

double widestInterval(const Output& output, std::uint64_t plays) {
  const double records = output.perPlay * static_cast<double>(plays);
  double independent = records;
  double widest = output.perPlay <= 1 ? output.perPlayError : 0;
  const auto consider = [&](double p, double error) {
    widest = std::max(widest, error);
    if (error > 0 && p >= 0.01 && p <= 0.99)
      independent = std::min(independent, p * (1 - p) / (error * error));
  };
  for (const Row& row : output.rows) consider(row.p, row.error);
  for (const Bin& bin : output.bins) consider(bin.p, bin.error);
  if (output.mean && output.meanError > 0) {
    independent = std::min(independent, std::pow(*output.sd / output.meanError, 2));
    // Numbers also have a chance of being at least any value.
    double below = 0;
    double spread = output.bins.empty() ? 0 : 0.25;
    for (const Row& row : output.rows) {
      below += row.p;
      spread = std::max(spread, below * (1 - below));
    }
    widest = std::max(widest, std::sqrt(spread / independent));
  }
  // What has not been seen in n records may still have a chance of 3 in n.
  return std::max(intervalErrors * widest, unseenRecords / std::min(records, static_cast<double>(plays)));
}

}  // namespace oddsworth::simulate

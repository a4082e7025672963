#include "questions/measures/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "engines/records/rounding.hpp"
#include "questions/measures/fraction_sum.hpp"
#include "questions/measures/goal_measures.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::odds {
namespace {

using Test = Measure::Test;

// For rounding in a sum of chances.
constexpr double tolerance = 1e-12;

// As the rules' own tests compare.
int compareLoosely(const Value& a, const Value& b) {
  if (a.isNumber() && b.isNumber() && (a.kind() == Value::Kind::Real || b.kind() == Value::Kind::Real) &&
      nearlyEqual(a.number(), b.number())) {
    return 0;
  }
  if (a.kind() != b.kind() || a.items().empty() || a.text() != b.text()) return compare(a, b);
  const std::size_t shared = std::min(a.items().size(), b.items().size());
  for (std::size_t i = 0; i < shared; ++i) {
    if (const int order = compareLoosely(a.items()[i], b.items()[i]); order != 0) return order;
  }
  return static_cast<int>(a.items().size() > shared) - static_cast<int>(b.items().size() > shared);
}

/// How much of a bin fits, taking its chance as evenly spread.
double shareOf(const Bin& bin, Test test, double bound) {
  if (test == Test::Equal || test == Test::NotEqual) return test == Test::Equal ? 0 : 1;
  const double below = bound >= bin.high  ? 1
                       : bound <= bin.low ? 0
                                          : (bound - bin.low) / (bin.high - bin.low);
  return test == Test::Less || test == Test::AtMost ? below : 1 - below;
}

double sdError(const Output& output, double mean, double sd, double records) {
  if (records == 0 || sd == 0) return 0;
  double kurtosis = 0;
  for (const Piece& piece : piecesOf(output)) {
    kurtosis += piece.p * std::pow((piece.low / 2 + piece.high / 2 - mean) / sd, 4);
  }
  return sd / 2 * std::sqrt(std::max(0.0, kurtosis - 1) / records);
}

std::optional<Reading> readPercentile(const Output& output, double share, double records) {
  const std::optional<double> value = quantile(output, share);
  if (!value) return std::nullopt;
  const double reach = intervalErrors * errorOf(share, records);
  const double low = quantile(output, std::max(0.0, share - reach)).value_or(*value);
  const double high = quantile(output, std::min(1.0, share + reach)).value_or(*value);
  // So far out, the true value may be among those that were cut off, or that no play happened to show.
  const double unknown = records > 0 ? 1 / records : output.unresolved > 0 ? 2 * tolerance : -1;
  return Reading{.value = *value,
                 .error = std::max(high - *value, *value - low) / intervalErrors,
                 .bounded = std::min(share, 1 - share) > unknown};
}

// The total variation distance. Luck can only add to it where the curves agree, so its error allows for that.
Reading readDistance(const std::vector<Row>& curve, const Output& output, double records) {
  double missing = 0;
  double shortShare = 0;
  double noise = 0;
  for (const Beside& each : besideCurve(curve, output)) {
    missing += std::max(0.0, each.wanted - each.found);
    shortShare += each.wanted > each.found ? each.found : 0;
    noise += errorOf(each.found, records);
  }
  // A curve and an output may each have had a tail cut.
  constexpr double cutTails = 1e-10;
  return {.value = missing < cutTails ? 0 : std::min(missing, 1.0),
          .error = std::max(errorOf(shortShare, records), noise / 3),
          .bounded = output.unresolved < 1e-6};
}

}  // namespace

std::vector<Beside> besideCurve(const std::vector<Row>& curve, const Output& output) {
  std::vector<Beside> both;
  auto wanted = curve.begin();
  for (const Row& row : output.rows) {
    for (; wanted != curve.end() && compareLoosely(wanted->value, row.value) < 0; ++wanted)
      both.push_back({wanted->value, wanted->p});
    const bool isWanted = wanted != curve.end() && compareLoosely(wanted->value, row.value) == 0;
    both.push_back({row.value, isWanted ? wanted++->p : 0, row.p});
  }
  for (; wanted != curve.end(); ++wanted) both.push_back({wanted->value, wanted->p});
  return both;
}

std::vector<Piece> piecesOf(const Output& output) {
  std::vector<Piece> pieces;
  pieces.reserve(output.rows.size() + output.bins.size());
  auto bin = output.bins.begin();
  const auto addBinsBelow = [&](double bound) {
    for (; bin != output.bins.end() && bin->low < bound; ++bin) {
      pieces.push_back({bin->low, bin->high, bin->p, bin->error});
    }
  };
  for (const Row& row : output.rows) {
    addBinsBelow(row.value.number());
    pieces.push_back({row.value.number(), row.value.number(), row.p, row.error, &row});
  }
  addBinsBelow(HUGE_VAL);
  return pieces;
}

const Output* findOutput(const Result& result, const std::string& label) {
  const auto found = std::ranges::find(result.outputs, label, &Output::label);
  return found != result.outputs.end() ? &*found : nullptr;
}

bool isBool(const Output& output) {
  return !output.rows.empty() && output.bins.empty() && std::ranges::all_of(output.rows, [](const Row& row) {
    return row.value.kind() == Value::Kind::Bool;
  });
}

bool isNumeric(const Output& output) {
  if (output.rows.empty()) return !output.bins.empty();
  return !isBool(output) && output.rows.front().value.isNumber() && output.rows.back().value.isNumber();
}

bool hasFractions(const Output& output) { return !output.rows.empty() && !output.rows[0].fraction.empty(); }

bool isOnceAPlay(const Output& output) {
  return output.perPlay <= 1 + 1e-9 && output.perPlay + output.unresolved >= 1 - 1e-9;
}

Chance noChance(const Output& output, const Result& result) {
  Chance chance;
  chance.unresolved = output.unresolved;
  if (output.method != Method::Simulate) return chance;
  // The best-measured row shows what the records are worth: as many independent ones would give its error.
  chance.records =
      std::max(1.0, static_cast<double>(result.plays.value_or(1)) * std::min(1.0, output.perPlay));
  double widest = 0;
  const auto consider = [&](double p, double error) {
    if (error <= 0 || p * (1 - p) <= widest) return;
    widest = p * (1 - p);
    chance.records = std::max(1.0, widest / (error * error));
  };
  for (const Row& row : output.rows) consider(row.p, row.error);
  for (const Bin& bin : output.bins) consider(bin.p, bin.error);
  return chance;
}

double errorOf(double p, double records) {
  return records > 0 ? std::sqrt(std::max(0.0, p * (1 - p)) / records) : 0;
}

bool fits(const Value& value, Test test, const Value& bound) {
  if ((value.kind() == Value::Kind::None) != (bound.kind() == Value::Kind::None))
    return test == Test::NotEqual;
  const int order = compareLoosely(value, bound);
  switch (test) {
    case Test::Equal: return order == 0;
    case Test::NotEqual: return order != 0;
    case Test::Less: return order < 0;
    case Test::AtMost: return order <= 0;
    case Test::Greater: return order > 0;
    case Test::AtLeast: return order >= 0;
  }
  return false;
}

Chance chanceOf(const Output& output, const Result& result, Test test, const Value& bound) {
  Chance chance = noChance(output, result);
  chance.always = true;
  FractionSum fraction;
  std::size_t fitting = 0;
  for (const Row& row : output.rows) {
    if (!fits(row.value, test, bound)) {
      chance.always = false;
      continue;
    }
    ++fitting;
    chance.p += row.p;
    chance.error = row.error;
    fraction.add(row.fraction);
  }
  chance.found = fitting > 0;
  for (const Bin& bin : output.bins) {
    const double share = shareOf(bin, test, bound.number());
    chance.p += bin.p * share;
    chance.found = chance.found || share > 0;
    chance.always = chance.always && share == 1;
  }
  chance.always = chance.always && chance.found;
  chance.p = records::withoutRounding(std::min(chance.p, 1.0));
  if (fitting != 1 || !output.bins.empty()) chance.error = errorOf(chance.p, chance.records);
  if (hasFractions(output)) chance.fraction = fraction.text();
  return chance;
}

std::optional<double> quantile(const Output& output, double share) {
  if (!isNumeric(output) && !isBool(output)) return std::nullopt;
  const std::vector<Piece> pieces = piecesOf(output);
  // A sum of chances comes within rounding of 1 long before the last row.
  if (share >= 1 && output.unresolved == 0) return pieces.back().high;
  double below = 0;
  for (const Piece& piece : pieces) {
    if (below + piece.p >= share - tolerance) {
      const double part = piece.p > 0 ? std::clamp((share - below) / piece.p, 0.0, 1.0) : 0;
      return piece.low + part * (piece.high - piece.low);
    }
    below += piece.p;
  }
  return std::nullopt;
}

std::optional<Reading> readOutput(const Measure& measure, const Output& output, const Result& result) {
  if (!wasRecorded(output)) return std::nullopt;
  if (measure.kind == Measure::Kind::Chance) {
    const Chance chance = chanceOf(output, result, measure.test, measure.value);
    return Reading{chance.p, chance.error, chance.fraction};
  }
  if (!output.mean) return std::nullopt;
  if (measure.kind == Measure::Kind::Mean)
    return Reading{*output.mean, output.meanError, output.meanFraction, output.bounded};
  const double records = noChance(output, result).records;
  if (measure.kind == Measure::Kind::Percentile)
    return readPercentile(output, measure.percent / 100, records);
  if (measure.kind == Measure::Kind::Distance) return readDistance(measure.curve, output, records);
  if (!output.sd) return std::nullopt;
  return Reading{*output.sd, sdError(output, *output.mean, *output.sd, records), {}, output.sdBounded};
}

}  // namespace oddsworth::odds

namespace oddsworth {

std::optional<Reading> read(const Measure& measure, const Result& result) {
  if (measure.kind == Measure::Kind::Goal) {
    const Goal::Figure* goal = odds::figureFor(measure.player, result);
    if (goal == nullptr || !goal->value) return std::nullopt;
    return Reading{*goal->value, goal->error, goal->fraction, goal->bounded};
  }
  const Output* output = odds::findOutput(result, measure.label);
  if (measure.kind == Measure::Kind::PerPlay) {
    return output != nullptr ? Reading{output->perPlay, output->perPlayError} : Reading{};
  }
  if (output == nullptr) return std::nullopt;
  return odds::readOutput(measure, *output, result);
}

}  // namespace oddsworth

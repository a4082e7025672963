#include "questions/balance/targets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "language/syntax/characters.hpp"
#include "questions/balance/balance.hpp"
#include "questions/balance/curves.hpp"
#include "questions/balance/evaluator.hpp"
#include "questions/measures/goal_measures.hpp"
#include "questions/measures/measure_parser.hpp"
#include "questions/measures/statistics.hpp"
#include "support/base/ascii.hpp"
#include "support/base/decimal.hpp"

namespace oddsworth::balance {
namespace {

// An exact value that should sit on the end of a range may be off by this much of its size.
constexpr double rounding = 1e-10;

bool readsAChance(const ir::Rules& rules, const Measure& measure) {
  if (measure.kind == Measure::Kind::Goal) return rules.goalIsChance;
  if (measure.kind != Measure::Kind::Mean) return measure.kind == Measure::Kind::Chance;
  const odds::Sites sites = odds::sitesGiving(rules, measure.label);
  return std::ranges::all_of(
      sites, [&](std::size_t site) { return rules.outputs[site].type->form == ir::Type::Form::Bool; });
}

/// Nothing for an open end.
std::optional<double> readEnd(std::string_view text, std::string_view whole) {
  std::string digits(text);
  std::erase_if(digits, [](char letter) { return letter == '_' || letter == ' '; });
  if (digits.empty()) return std::nullopt;
  const bool percent = digits.ends_with('%');
  if (percent) digits.pop_back();
  const std::optional<double> number = finiteNumberIn(digits);
  if (!number) {
    refuse(
        Cause::BadMeasure, fmt::format("`{}` is not a target", whole),
        "write a number or a range: `60%`, `55%..65%` or `..5`; or `max`, `min`, or a curve such as `2d6`");
  }
  return percent ? *number / 100 : *number;
}

std::optional<Target::Aim> aimIn(std::string_view text) {
  const std::string word = lowered(trimmed(text));
  if (word == "max" || word == "maximum" || word == "highest") return Target::Aim::Most;
  if (word == "min" || word == "minimum" || word == "lowest") return Target::Aim::Least;
  return std::nullopt;
}

void checkChance(const Target& target) {
  for (const std::optional<double>& end : {target.low, target.high}) {
    if (!target.isChance || !end || (*end >= 0 && *end <= 1)) continue;
    refuse(Cause::BadMeasure,
           fmt::format("`{}` is a chance, so it cannot be {:g}", target.measure.text, *end),
           *end > 1 && *end <= 100 ? fmt::format("for a percentage, write `{:g}%`", *end)
                                   : "a chance lies between 0% and 100%");
  }
}

}  // namespace

Target readTarget(const ir::Rules& rules, const Measure& measure, std::string_view written) {
  const std::string plain = syntax::withPlainSigns(written);
  const std::string_view text = plain;
  if (const std::optional<Target::Aim> aim = aimIn(text))
    return {.measure = measure, .isChance = readsAChance(rules, measure), .aim = *aim};
  if (std::optional<std::vector<Row>> curve = readCurve(trimmed(text))) {
    if (measure.kind != Measure::Kind::Mean || readsAChance(rules, measure)) {
      refuse(Cause::BadMeasure, fmt::format("`{}` is one figure, so it cannot have a curve", measure.text),
             "name an output that is a number, by its label alone");
    }
    const bool isShort = text.size() <= 24 && text.find_first_of(",:") == std::string_view::npos;
    Measure distance{fmt::format("distance from {}", isShort ? trimmed(text) : "the curve"), measure.label,
                     Measure::Kind::Distance};
    distance.curve = std::move(*curve);
    return {.measure = std::move(distance), .isChance = true, .aim = Target::Aim::Least};
  }
  const std::size_t dots = text.find("..");
  Target target{measure, readEnd(text.substr(0, dots), text), {}, readsAChance(rules, measure)};
  target.high = dots == std::string_view::npos ? target.low : readEnd(text.substr(dots + 2), text);
  if (!target.low && !target.high)
    refuse(Cause::BadMeasure, "a target needs a number", "write `60%`, `55%..65%` or `..5`");
  if (target.low && target.high && *target.low > *target.high) {
    refuse(Cause::BadMeasure, fmt::format("the target `{}` is empty", text),
           "write the lower end first, and give both ends of a percentage their `%`");
  }
  checkChance(target);
  return target;
}

std::vector<Target> expectationsOf(const ir::Rules& rules) {
  std::vector<Target> targets;
  for (const ir::Expectation& line : rules.expectations) {
    try {
      const Measure measure = odds::parseMeasure(rules, line.measure);
      targets.push_back(
          {measure, line.low, line.high, readsAChance(rules, measure), rules.sources.line(line.span)});
      checkChance(targets.back());
    } catch (const Error& error) {
      throw Error(error.kind(), rules.sources.place(line.span, error.diagnostics()[0]));
    }
  }
  return targets;
}

std::vector<Measure> measuresOf(const std::vector<Target>& targets) {
  std::vector<Measure> measures;
  for (const Target& target : targets) measures.push_back(target.measure);
  return measures;
}

bool isSingleValue(const Target& target) { return target.low && target.low == target.high; }

double missOf(const Target& target, double value) {
  const double miss =
      value - std::clamp(value, target.low.value_or(-HUGE_VAL), target.high.value_or(HUGE_VAL));
  return std::abs(miss) <= rounding * std::abs(value) ? 0 : miss;
}

double coarsened(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::round(std::ldexp(fraction, 30)), exponent - 30);
}

Verdict judge(const Target& target, const std::optional<Estimate>& found) {
  Verdict verdict{target, found};
  if (!found) return verdict;
  if (!found->bounded) return {target, found, Verdict::Kind::Unsettled};
  const double reach = intervalErrors * found->error;
  if (std::abs(missOf(target, found->value)) > reach) return verdict;
  const auto isInside = [&](double value) {
    return missOf(target, found->isChance ? std::clamp(value, 0.0, 1.0) : value) == 0;
  };
  const bool isClear = isInside(found->value - reach) && isInside(found->value + reach);
  verdict.kind = isClear ? Verdict::Kind::Met : Verdict::Kind::Close;
  return verdict;
}

Measure chanceOfOutcome(const std::string& label, const Value& value) {
  const std::string quote = value.kind() == Value::Kind::Text ? "\"" : "";
  return {.text = label + " == " + quote + value.toString() + quote,
          .label = label,
          .kind = Measure::Kind::Chance,
          .value = value};
}

std::vector<Measure> mainMeasures(const std::vector<const Result*>& results, std::size_t mostOutcomes) {
  struct Label {
    std::string text;
    bool isNumber = false;
    std::vector<Value> outcomes;
  };
  std::vector<Label> labels;
  std::map<std::string, std::size_t> places;
  for (const Result* result : results) {
    for (const Output& output : result->outputs) {
      const auto [place, isNew] = places.try_emplace(output.label, labels.size());
      Label& label = isNew ? labels.emplace_back(Label{output.label}) : labels[place->second];
      label.isNumber = label.isNumber || output.mean;
      for (const Row& row : output.rows) {
        if (label.isNumber || label.outcomes.size() > mostOutcomes) break;
        const auto isIt = [&](const Value& each) {
          return odds::fits(each, Measure::Test::Equal, row.value);
        };
        if (std::ranges::none_of(label.outcomes, isIt)) {
          label.outcomes.push_back(row.value);
        }
      }
    }
  }
  std::vector<Measure> measures = odds::goalsAmong(results);
  for (const Label& label : labels) {
    if (label.isNumber) {
      measures.push_back({label.text, label.text});
    } else if (label.outcomes.size() <= mostOutcomes) {
      for (const Value& outcome : label.outcomes) measures.push_back(chanceOfOutcome(label.text, outcome));
    }
  }
  return measures;
}

}  // namespace oddsworth::balance

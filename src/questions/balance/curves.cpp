#include "questions/balance/curves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "language/compiler/compile.hpp"
#include "language/compiler/value_text.hpp"
#include "questions/measures/statistics.hpp"
#include "questions/odds/odds.hpp"
#include "questions/odds/question.hpp"
#include "support/base/ascii.hpp"

namespace oddsworth::balance {
namespace {

// Percentages that were rounded may be this far from adding up.
constexpr double slackOfChances = 0.011;

[[noreturn]] void refuseCurve(std::string_view text, std::string_view problem) {
  refuse(Cause::BadMeasure, fmt::format("`{}` is not a curve: {}", text, problem),
         "write a roll such as `2d6`, or outcomes and their chances, as in `0: 25%, 1: 50%, 2: 25%`");
}

std::optional<double> chanceIn(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<Value> top = compiler::numberFrom(trimmed(text.substr(0, slash)));
  const std::optional<Value> bottom = slash == std::string_view::npos
                                          ? Value::ofInt(1)
                                          : compiler::numberFrom(trimmed(text.substr(slash + 1)));
  if (!top || !bottom || top->number() < 0 || bottom->number() <= 0) return std::nullopt;
  return top->number() / bottom->number();
}

std::vector<Row> curveOfChances(std::string_view text) {
  std::string_view rest =
      text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
  std::vector<Row> rows;
  double total = 0;
  bool areWeights = text.find_first_of("%/") == std::string_view::npos;
  while (!rest.empty()) {
    const std::string_view part = trimmed(rest.substr(0, rest.find(',')));
    rest.remove_prefix(std::min(rest.find(','), rest.size() - 1) + 1);
    const std::size_t colon = part.find(':');
    const std::optional<Value> outcome = text.find(':') == std::string_view::npos
                                             ? Value::ofInt(std::ssize(rows) + 1)
                                             : compiler::numberFrom(trimmed(part.substr(0, colon)));
    const std::optional<double> chance = chanceIn(part.substr(colon + 1));
    if (!outcome || !chance || (colon == std::string_view::npos && text.find(':') != colon))
      refuseCurve(text, fmt::format("cannot read `{}`", part));
    rows.push_back({*outcome, *chance});
    total += *chance;
    areWeights = areWeights && *chance == std::floor(*chance);
  }
  if (!(total > 0) || !std::isfinite(total) || (!areWeights && std::abs(total - 1) > slackOfChances))
    refuseCurve(text, fmt::format("its chances add up to {:.4g}%", 100 * total));
  for (Row& row : rows) row.p /= total;
  std::ranges::stable_sort(rows, {}, [](const Row& row) { return row.value.number(); });
  if (const auto twice = std::ranges::adjacent_find(rows, {}, &Row::value); twice != rows.end())
    refuseCurve(text, fmt::format("it has {} twice", twice->value.toString()));
  return rows;
}

std::vector<Row> curveOfRoll(std::string_view text) {
  // So that a roll that is far too large is refused, as a question's own limits do not reach here.
  constexpr double mostSeconds = 20;
  Report report;
  try {
    const ir::Program roll = odds::onDeepStack([&] {
      return compiler::compile({"<target>", std::string(text)}, {});
    });
    report = odds::run(roll, {.plays = 1, .threads = 1, .timeLimit = mostSeconds});
  } catch (const Error& error) {
    refuseCurve(text, error.what());
  }
  const std::vector<Output>& outputs = report.results[0].outputs;
  if (outputs.size() == 1 && (outputs[0].method != Method::Exact || !outputs[0].bins.empty()))
    refuseCurve(text, "its odds cannot be listed exactly");
  if (outputs.size() != 1 || !odds::isNumeric(outputs[0])) refuseCurve(text, "it is not one number");
  return outputs[0].rows;
}

}  // namespace

std::optional<std::vector<Row>> readCurve(std::string_view text) {
  if (std::ranges::any_of(text, [](char letter) { return lowered(letter) == 'd'; })) return curveOfRoll(text);
  // `1,000` and `0,5` are slips for a number, so a list of two needs its brackets, its outcomes or its `%`.
  const bool isList = text.find_first_of("[:") != std::string_view::npos ||
                      std::ranges::count(text, ',') > (std::ranges::count(text, '%') > 1 ? 0 : 2);
  return isList ? std::optional(curveOfChances(text)) : std::nullopt;
}

}  // namespace oddsworth::balance

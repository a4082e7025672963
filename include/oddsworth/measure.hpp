#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oddsworth/result.hpp"

namespace oddsworth {

/// One number to read off a result, such as `"damage" >= 10`. `Model::measure` makes one from text.
struct Measure {
  /// A `Distance` is the share of the output's results that would have to change for it to have a curve.
  enum class Kind { Mean, Chance, Sd, Percentile, PerPlay, Goal, Distance };
  enum class Test { Equal, NotEqual, Less, AtMost, Greater, AtLeast };

  std::string text;  ///< As it was written.
  std::string label;
  Kind kind = Kind::Mean;
  Test test = Test::Equal;  ///< For a chance, like `value`.
  Value value;
  double percent = 50;       ///< For a percentile.
  int player = 1;            ///< Whose goal.
  std::vector<Row> curve{};  ///< For a distance, in ascending order.
};

struct Reading {
  double value = 0;
  double error = 0;      ///< Standard error, when simulated.
  std::string fraction;  ///< When the result has fractions and the measure is one.
  bool bounded = true;   ///< False when the tail that was cut could still move the value.
};

/// Nothing when the result has no such number, as when the label was never recorded.
std::optional<Reading> read(const Measure& measure, const Result& result);

}  // namespace oddsworth

#include "language/compiler/knob_range.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "language/compiler/types.hpp"
#include "support/base/commas.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::compiler {
namespace {

// Three steps of 0.1 should be the 0.3 that a designer would type.
double tidy(double value, double step) {
  const double scale = std::pow(10.0, std::clamp(9 - std::floor(std::log10(step)), 0.0, 22.0));
  return std::abs(value * scale) < 0x1p52 ? std::round(value * scale) / scale : value;
}

}  // namespace

std::vector<std::vector<Slot>> knobRange(Kind kind, Slot low, Slot high, std::optional<Slot> step) {
  const bool whole = kind == Kind::Int;
  if (whole ? low > high : toReal(low) > toReal(high))
    throw Fault{"this range is empty", "write the lower end first"};
  if (step && (whole ? *step <= 0 : toReal(*step) <= 0)) throw Fault{"a step must be above zero"};
  if (low == high) return {{low}};
  const double width = toReal(high) - toReal(low);
  const double stride = step ? toReal(*step) : width / 10;
  const std::uint64_t gap = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const auto wholeStep = static_cast<std::uint64_t>(step.value_or(1));
  const std::uint64_t wholeSteps = whole ? gap / wholeStep : 0;
  const double steps = whole ? static_cast<double>(wholeSteps) : std::floor(width / stride + 1e-9);
  if (!(steps < mostKnobValues)) {
    throw Fault{steps < 0x1p53 ? fmt::format("this range has too many values ({})",
                                             withCommas(static_cast<std::uint64_t>(steps) + 1))
                               : "this range has too many values to count",
                fmt::format("the limit is {}; give it a larger `step`", withCommas(mostKnobValues))};
  }
  std::vector<std::vector<Slot>> values;
  for (std::uint64_t i = 0; i <= static_cast<std::uint64_t>(steps); ++i) {
    values.push_back(
        {whole ? static_cast<Slot>(static_cast<std::uint64_t>(low) + i * wholeStep)
               : checkedReal(i == 0 ? toReal(low)
                                    : tidy(toReal(low) + static_cast<double>(i) * stride, stride))});
  }
  return values;
}

std::vector<std::vector<Slot>> everyValueOf(const ir::Type& type) {
  const std::size_t count = type.form == Shape::Bool ? 2 : type.form == Shape::Enum ? type.members.size() : 0;
  std::vector<std::vector<Slot>> values;
  for (std::size_t i = 0; i < count; ++i) values.push_back({static_cast<Slot>(i)});
  return values;
}

bool mayBeAKnob(const ir::Type& type) {
  const Type single = isList(&type) ? itemOf(&type) : &type;
  return !hasItems(single) && !hasFields(single);
}

}  // namespace oddsworth::compiler

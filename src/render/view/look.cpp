#include "render/view/look.hpp"

#include <fmt/core.h>

#include "support/base/collections.hpp"

namespace oddsworth::view {
namespace {

std::string_view verbOf(Measure::Test test) {
  using enum Measure::Test;
  return lookUp(test, {{Equal, "is"},
                       {NotEqual, "is not"},
                       {Less, "is under"},
                       {AtMost, "is at most"},
                       {Greater, "is over"},
                       {AtLeast, "is at least"}});
}

}  // namespace

std::string Look::titleOf(const Measure& measure) const {
  if (!isLive) return measure.text;
  switch (measure.kind) {
    case Measure::Kind::Mean: return measure.label;
    case Measure::Kind::Sd: return "spread of " + measure.label;
    case Measure::Kind::PerPlay: return measure.label + ", times a play";
    case Measure::Kind::Percentile:
      return measure.percent == 50 ? "median of " + measure.label
                                   : fmt::format("percentile {} of {}", measure.percent, measure.label);
    case Measure::Kind::Chance:
      return fmt::format("{} {} {}", measure.label, verbOf(measure.test), measure.value.toString());
    case Measure::Kind::Goal:
    case Measure::Kind::Distance: break;
  }
  return measure.text;
}

}  // namespace oddsworth::view

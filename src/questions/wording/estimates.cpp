#include "questions/wording/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "questions/wording/figures.hpp"

namespace oddsworth::wording {

std::string wordsFor(const Estimate& estimate) {
  if (!estimate.bounded) return "unsettled";
  if (!estimate.isChance) return figure(estimate.value, estimate.error);
  if (!estimate.isSampled) return percentage(estimate.value);
  // The error of a chance that was never seen stands for 3 in so many records.
  return percentage({.p = estimate.value,
                     .error = estimate.error,
                     .records = estimate.error > 0 ? 3 / (intervalErrors * estimate.error) : 0,
                     .found = estimate.value > 0,
                     .always = estimate.value >= 1});
}

std::string wordsForChange(const Estimate& change) {
  const double scale = change.isChance ? 100 : 1;
  const std::string text = figure(scale * change.value, scale * change.error);
  const bool showsSize = text.substr(0, text.find(' ')).find_first_of("123456789") != std::string::npos;
  return change.value > 0 && showsSize ? "+" + text : text;
}

std::string wordsFor(const Target& target) {
  const auto end = [&](double value) {
    return target.isChance ? fmt::format("{:.10g}%", 100 * value) : fmt::format("{:.10g}", value);
  };
  if (target.aim != Target::Aim::Range) return target.aim == Target::Aim::Most ? "highest" : "lowest";
  if (!target.low) return target.high ? "at most " + end(*target.high) : "anything";
  if (!target.high) return "at least " + end(*target.low);
  return target.low == target.high ? end(*target.low) : end(*target.low) + " to " + end(*target.high);
}

std::string wordsFor(const std::vector<Setting>& settings) { return separated(settingsOf({settings}), ", "); }

std::vector<std::string> settingsOf(const Result& result, const std::vector<std::string>& leftOut) {
  std::vector<std::string> settings;
  for (const auto& [knob, value] : result.knobs) {
    if (std::ranges::count(leftOut, knob) == 0) settings.push_back(knob + " = " + value.toString());
  }
  return settings;
}

}  // namespace oddsworth::wording

#pragma once

// Measures, and what they should be.

#include <vector>

#include "questions/balance/trial.hpp"

namespace oddsworth::balance {

/// The rules' `expect` lines. Throws `Error` at the line of one whose measure is wrong.
std::vector<Target> expectationsOf(const ir::Rules& rules);

std::vector<Measure> measuresOf(const std::vector<Target>& targets);

bool isSingleValue(const Target& target);
/// How far the value lies above the target, or below it if negative; 0 inside.
double missOf(const Target& target, double value);

/// To nine digits, so that rounding breaks no tie.
double coarsened(double value);

/// For a range. A sampled value only misses when its whole 95% interval does.
Verdict judge(const Target& target, const std::optional<Estimate>& found);

/// The measures that sum up some results: the goal, the mean of each number and Bool, and the chance of each
/// outcome of anything else, if there are at most `mostOutcomes`.
std::vector<Measure> mainMeasures(const std::vector<const Result*>& results, std::size_t mostOutcomes);

/// `label == value`, as a designer would type it.
Measure chanceOfOutcome(const std::string& label, const Value& value);

}  // namespace oddsworth::balance

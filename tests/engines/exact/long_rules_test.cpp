// Rules of many lines. Work is counted, so these bound it without a clock.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "asking.hpp"

namespace oddsworth::exact::test {
namespace {

Odds explainedOddsOfLines(const std::string& line, int count) {
  std::string rules = "var x = 0\n";
  for (int i = 1; i <= count; ++i) rules += fmt::format(fmt::runtime(line), i) + '\n';
  Options options;
  options.explain = true;
  return oddsOf(rules + "output x", options);
}

std::uint64_t stepsOf(const Odds& odds) {
  std::uint64_t steps = 0;
  for (const Explanation& explanation : odds.explanations) steps += explanation.steps;
  return steps;
}

TEST(LongRules, AddUpDiceAsRows) {
  const Odds odds = explainedOddsOfLines("x += d6", 1000);
  ASSERT_TRUE(odds.refusals.empty());
  EXPECT_NEAR(odds.outputs.at(0).output.mean.value_or(0), 3500, 1e-8);
  EXPECT_LT(stepsOf(odds), 20'000U);
}

TEST(LongRules, DoNotPlayFromTheStartForEachOutput) {
  const Odds odds = explainedOddsOfLines(R"(x = (x + d2) % 3; output x as "after {}")", 200);
  ASSERT_EQ(odds.outputs.size(), 201U);
  for (const auto& [heading, output] : odds.outputs) {
    const double turns = std::min(static_cast<double>(heading.site) + 1, 200.0);
    EXPECT_NEAR(output.mean.value_or(0), 1 - std::pow(-0.5, turns), 1e-12) << output.label;
  }
  EXPECT_LT(stepsOf(odds), 200 * 6 * 8U);
}

}  // namespace
}  // namespace oddsworth::exact::test

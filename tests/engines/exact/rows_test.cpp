// Loops that are followed in rows. They are too large for brute force, so they are held against the same
// rules with a recursive function, which keeps the engine to one state at a time.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "asking.hpp"
#include "harness/grammar.hpp"

namespace oddsworth::exact::test {
namespace {

struct Answer {
  std::map<std::string, double> weights;  // Of each label and value, in one play.
  double endless = 0;
  std::string failure;
  bool isInRows = false;
};

Answer answerOf(const std::string& rules) {
  Options options;
  options.explain = true;
  Answer made;
  try {
    const Odds odds = oddsOf(rules, options);
    if (!odds.refusals.empty()) made.failure = "refused";
    made.endless = odds.endless.value_or(0);
    for (const auto& [heading, output] : odds.outputs) {
      for (const Row& row : output.rows)
        made.weights[output.label + row.value.toString()] = row.p * output.perPlay;
    }
    for (const Explanation& explanation : odds.explanations) {
      for (const std::string& words : explanation.techniques)
        made.isInRows |= words.find("a whole row of values") != std::string::npos;
    }
  } catch (const Error& error) {
    made.failure = error.kind() == Error::Kind::Fault ? "fault" : error.what();
  }
  return made;
}

// Returns whether it was followed in rows. The rules must use `start`.
bool expectSameAsOneByOne(const std::string& rules) {
  Answer inRows = answerOf("let start = 0\n" + rules);
  Answer oneByOne =
      answerOf("fn zero(n) -> Int { if n > 0 { zero(n - d1) } else { 0 } }\nlet start = zero(d2)\n" + rules);
  EXPECT_FALSE(oneByOne.isInRows) << rules;
  EXPECT_TRUE(inRows.failure.empty() || inRows.failure == "fault") << inRows.failure << rules;
  EXPECT_EQ(inRows.failure, oneByOne.failure) << rules;
  EXPECT_NEAR(inRows.endless, oneByOne.endless, 1e-11) << rules;
  for (const auto& [row, weight] : inRows.weights) oneByOne.weights.try_emplace(row, 0);
  for (const auto& [row, weight] : oneByOne.weights) {
    if (std::abs(inRows.weights[row] - weight) <= 2e-12 + 1e-11 * weight) continue;
    ADD_FAILURE() << row << " has " << inRows.weights[row] << " and not " << weight << " in\n" << rules;
    break;
  }
  return inRows.isInRows;
}

TEST(InRows, AgreeWithFollowingEachState) {
  const testing::Grammar grammar{
      {'v', {2, {"a", "b"}}},
      {'k', {4, {"7", "20", "33", "50"}}},
      {'g', {3, {"1", "d3", "2 * d2", "d3 - 1", "min($v, 3)", "$v // 40", "[1, 4][1 + $v // 30 % 2]"}}},
      {'c',
       {4,
        {"d2 == 1", "$v > $k", "$v != $k", "a <= b", "$v % 30 < 12", "abs(a - b) < $k", "2 * a > b + $k",
         "$k - $v >= 0 and d3 == 1", "$v * 0.5 > 9", "chance(1 / 3)"}}},
      {'s',
       {3,
        {"$v -= $g", "$v = max(0, $v - $g)", "if $c { $v -= $g }", "if d3 == 1 { $v = min(60, $v + $g) }",
         "if $c { $s }", "if $c { $s } else { $s }", "if $c and d4 == 1 { $v = $k }", "if $c { output $v }",
         "if $v == $k { break }", "if $c { mood = 1 - mood }; $v -= mood", "output $c",
         "let old = $v; $s; if $c { b -= min(old, 2) }",
         "let gap = 200 - 2 * $v; if d2 == 1 and gap > 99 + d9 { a -= 1 }",
         "if $v == 9 and $c { output [1, 2][d3] }", "if a == $k and b == 5 { loop { a = 1 - a } }",
         "for twice in 1..d2 { $v -= 1 }", "if a == b { output [a, b] }"}}},
      {'l', {3, {"while a > 0 and b > 0", "while min(a, b) > 0", "for turn in 1..24"}}},
      {'o', {3, {"a", "a > b", "(a, b)", "max(b, 0)", "[b]", "a - b"}}},
  };
  const char* wanted = std::getenv("MODELS");
  const std::uint64_t models = wanted != nullptr ? std::strtoull(wanted, nullptr, 10) : 16;
  std::uint64_t inRows = 0;
  for (std::uint64_t seed = 0; seed < models; ++seed) {
    std::mt19937_64 random(seed);
    constexpr std::string_view story =
        "var a = 110 + start\nvar b = 60\nvar mood = 0\n"
        "$l {\n  a -= d4 - 1\n  $s\n  b -= d4 - 1\n  $s\n}\noutput $o\n";
    if (expectSameAsOneByOne(testing::grow(grammar, story, random).text())) ++inRows;
  }
  fmt::print("{} of {} models are followed in rows\n", inRows, models);
  EXPECT_GE(inRows * 5, models);
}

TEST(InRows, SuitManyKindsOfLoop) {
  for (const char* rules : {
           // Steps of 50, an inner loop, and a blow that is told the hit points.
           "var a = 5000 + start; var b = 4000\n"
           "while a > 0 and b > 0 { if d2 == 1 { a -= 50 * d3 } else { b -= 50 * d3 } }; output a",
           "var a = 90 + start; var b = 90\n"
           "while a < 200 and b > 0 { let r = d3; a += r; b -= r; while b > 0 and d3 == 1 { b -= 2 } }; "
           "output b",
           "var a = 90 + start; var b = 90\nwhile a > 0 and b > 0 {\n"
           "if d6 == 1 { a = min(90, a + d4) } else { b = max(0, b - d4) }; if d2 == 1 { a = max(0, a - d6) "
           "} }\noutput a",
           "var hp = [80 + start, 80]; var who = 1\n"
           "while hp.all(> 0) { if d3 > 1 { hp[3 - who] -= d4 + hp[who] // 70 }; who = 3 - who }; output hp",
           // No end of rows, and no loop at all.
           "var a = 400 + start; var n = 0\nwhile a > 0 { if d2 == 1 { a -= d8 } else { n += 1 + n // 900 } "
           "}; output n",
           "var a = d200 + start; var b = d20\n"
           "for turn in 1..4 { a = max(0, a - d6 - b); if a < 99 { b += d2 } }; output a - b",
       }) {
    EXPECT_TRUE(expectSameAsOneByOne(rules)) << rules;
  }
}

TEST(InRows, LoseNoRareResultWhereWeightGoesOneWay) {
  const Odds odds = oddsOf(
      "var a = 200; var b = 200\n"
      "while a > 0 and b > 0 { match d3 { 1 => { a -= 1 }, 2 => { b -= 1 }, _ => {} } }; output a");
  const Output& left = odds.outputs.at(0).output;
  EXPECT_EQ(left.unresolved, 0);
  EXPECT_NEAR(left.rows.back().p / 0x1p-200, 1, 1e-12);
}

TEST(InRows, AFaultThatNoPlayReachesIsNone) {
  // `a` is never 51, though its rows take that in.
  expectSameAsOneByOne(
      "var a = 150 + start; var b = 90\nwhile a > 0 and b > 0 {\n"
      "let fall = d3; a -= if a - fall == 51 { 0 } else { fall }; b -= d2; output 5 // (a - 51) > 0 }");
}

}  // namespace
}  // namespace oddsworth::exact::test

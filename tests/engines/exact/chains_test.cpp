// Loops, cuts and limits, against closed forms.

#include <gtest/gtest.h>

#include <cmath>

#include "asking.hpp"

namespace oddsworth::exact::test {
namespace {

Output only(const std::string& rules, const Options& options = {}) {
  Odds odds = oddsOf(rules, options);
  if (!odds.refusals.empty()) throw Error(Error::Kind::Limit, odds.refusals[0].why);
  return std::move(odds.outputs.at(0).output);
}

double meanOf(const std::string& rules) { return only(rules).mean.value_or(NAN); }

std::string refusalOf(const std::string& rules, const Options& options = {}) {
  const Odds odds = oddsOf(rules, options);
  return odds.refusals.empty() ? "no refusal" : odds.refusals[0].why.message;
}

Options withLittleMemory() {
  Options options;
  options.memoryLimit = 4 << 20;
  return options;
}

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, text)

TEST(Cycles, CrapsIsAFraction) {
  const Output wins = only(R"(let point = d6 + d6
    var total = 0
    while point not in [2, 3, 7, 11, 12] and total != point and total != 7 { total = d6 + d6 }
    output point in [7, 11] or total == point)",
                           inFractions());
  EXPECT_EQ(wins.meanFraction, "244/495");
}

TEST(Cycles, ALongFairWalkIsSolvedDirectly) {
  const Output wins = only("var x = 1000; while x > 0 and x < 4000 { x += d{-1, 1} }; output x > 0");
  EXPECT_NEAR(wins.rows.at(1).p, 0.25, 1e-12);
}

TEST(Cycles, ALargeQuickCycleIsBoundedByWhatIsLeftInIt) {
  const Output even = only("var x = 0; while chance(1/2) { x = (7 * x + d8) % 1024 }; output x % 2 == 0");
  EXPECT_NEAR(even.rows.at(1).p, 0.75, 1e-13);
  EXPECT_GT(even.unresolved, 0);
  EXPECT_LT(even.unresolved, 1e-12);
}

TEST(Cycles, AnOutputInACycleCountsEveryVisit) {
  const Output face = only("loop { let x = d6; output x as \"face\"; if x == 6 { break } }");
  EXPECT_NEAR(face.perPlay, 6, 1e-12);
  EXPECT_NEAR(face.rows.at(0).p, 1.0 / 6, 1e-15);
}

TEST(Endless, IsKeptApartFromUnresolvedAndFromLaterOutputs) {
  for (const char* stuck : {"while x == 1 { }", "while x == 1 { if d6 == 7 { break } }",
                            "var y = 0; while x == 1 { y = 1 - y }"}) {
    const Odds odds = oddsOf(std::string("let x = d4\n") + stuck + "\noutput d6");
    EXPECT_EQ(odds.endless, 0.25) << stuck;
    EXPECT_NEAR(odds.outputs.at(0).output.perPlay, 0.75, 1e-15);
    EXPECT_EQ(odds.outputs.at(0).output.unresolved, 0);
  }
}

TEST(Endless, AnOutputThatIsRecordedForEverIsRefused) {
  EXPECT_MENTIONS(refusalOf("loop { output d6 as \"x\" }"), "may never end");
}

TEST(Cuts, ExplodingDiceLeaveAlmostNothingHoweverManyThereAre) {
  for (const int dice : {1, 10, 3000}) {
    const Output sum = only(std::to_string(dice) + "d6!");
    EXPECT_NEAR(sum.mean.value_or(0), 4.2 * dice, 1e-9 * dice);
    EXPECT_GT(sum.unresolved, 0);
    EXPECT_LE(sum.unresolved, 1e-12);
    EXPECT_TRUE(sum.bounded);
    EXPECT_EQ(sum.rows.at(0).value.integer(), dice);
  }
}

TEST(Cuts, ARareConditionIsFollowedFurther) {
  const Output more = only("let x = d6!; if x > 96 { output x - 96 }");
  EXPECT_NEAR(more.mean.value_or(0), 4.2, 1e-9);
}

TEST(Cuts, LabelsTooRareToSettleAreLeftOut) {
  const Odds odds = oddsOf("let x = d6!; output d2 == 1 as \"coin after {x}\"");
  EXPECT_GT(odds.outputs.size(), 70U);
  for (const auto& each : odds.outputs)
    EXPECT_NEAR(each.output.rows.at(0).p, 0.5, 1e-11) << each.output.label;
  EXPECT_MENTIONS(odds.notes.at(0).message, "left out");
}

TEST(Cuts, AnOutputBeyondTheFirstCutIsStillFound) {
  EXPECT_NEAR(meanOf("let x = d6!; if x > 300 { output x - 300 }"), 4.2, 1e-9);
  const Output mixed = only(R"(var n = 0; while d6 != 6 { n += 1 }
    if n > 250 { output 0 as "x" } else if 30d6 == 180 { output 1 as "x" })");
  EXPECT_NEAR(mixed.rows.at(1).p, std::pow(6, -30) / (std::pow(6, -30) + std::pow(5.0 / 6, 251)), 1e-12);
}

TEST(Rows, RealsMergeOnlyWhenTheyAreEqual) {
  EXPECT_EQ(only("d{1e-11, 2e-11, 3e-11}").rows.size(), 3U);
  EXPECT_EQ(only("d{0.0, 0.1 + 0.2 - 0.3}").rows.size(), 1U);
  EXPECT_NEAR(meanOf("d3 * 1e-16"), 2e-16, 1e-28);
  EXPECT_EQ(only("d{0.1, 0.3} + d{0.0, 0.2}").rows.size(), 3U);
}

TEST(Cuts, RecursionIsFollowedLikeALoop) {
  EXPECT_NEAR(meanOf("fn f() -> Int { if chance(2%) { 1 } else { 1 + f() } }; f()"), 50, 1e-9);
  EXPECT_NEAR(meanOf("fn f() -> Int { let x = d6; if x == 6 { x + f() } else { x } }; f()"), 4.2, 1e-12);
  EXPECT_NEAR(meanOf("fn f(n) -> Int { if chance(1/2) { f(n + 1) } else { n } }; f(0)"), 1, 1e-12);
  EXPECT_NEAR(meanOf("fn f() -> Int { if d6 == 1 { f() + f() } else { 1 } }; f()"), 1.25, 1e-11);
}

TEST(Cuts, AStakeThatDoublesHasNoSettledMean) {
  const Odds odds = oddsOf("var stake = 1; while chance(1/2) { stake *= 2 }; output stake");
  EXPECT_FALSE(odds.outputs.at(0).output.bounded);
  EXPECT_NEAR(odds.outputs.at(0).output.rows.at(0).p, 0.5, 1e-15);
  EXPECT_MENTIONS(odds.notes.at(0).message, "has not settled");
}

TEST(Cuts, ATailThatUnderflowsStillUnsettlesTheMean) {
  const Output stake = only("var stake = 1.0; while d2 == 1 { stake *= 1.99 }; output stake");
  EXPECT_GT(stake.unresolved, 0);
  EXPECT_FALSE(stake.bounded);
}

TEST(Cuts, NothingIsCutBeyondTheLastThreshold) {
  EXPECT_EQ(only("d6! >= 10", inFractions()).meanFraction, "1/12");
  const Output both = only(R"(var got = ["wood": 0, "brick": 0]
    while got["wood"] < 2 { if d2 == 1 { got["wood"] += 1 } else { got["brick"] += 1 } }
    output got["brick"] > 0)",
                           inFractions());
  EXPECT_EQ(both.meanFraction, "3/4");
}

TEST(Cuts, OnlyRowsThatTheTailCannotReachGetFractions) {
  const Output reaches = only("let r = d6!; r * r >= 100", inFractions());
  EXPECT_EQ(reaches.rows.at(0).fraction, "11/12");
  EXPECT_EQ(reaches.rows.at(1).fraction, "");
  EXPECT_EQ(reaches.meanFraction, "");
}

TEST(Totals, FarApartOnesGoBackIntoTheState) {
  EXPECT_NEAR(meanOf("var t = 0; for i in 1..30 { t += d{1, 10_000_000} }; output t"), 150'000'015, 1e-4);
}

TEST(Totals, LargeSumsAreAddedRowByRow) {
  EXPECT_NEAR(meanOf("100d100 - 90d99"), 550, 1e-9);
  EXPECT_EQ(only("2d6 + 3d4 - 2d3", inFractions()).rows.at(1).fraction, "7/20736");
}

TEST(Totals, TablesTooLargeForTheCacheLoseNothing) {
  EXPECT_EQ(only("d300 * d400 * d5", inFractions()).meanFraction, "362103/4");
  EXPECT_NEAR(meanOf("let x = d300 * d400; x + x % 2 * d5"), 150.5 * 200.5 + 0.75, 1e-7);
}

TEST(Continuous, RoundedOrComparedRollsAreExact) {
  EXPECT_EQ(only("floor(uniform(0, 6))").rows.size(), 6U);
  EXPECT_NEAR(meanOf("normal(0, 1) < 0"), 0.5, 1e-15);
  EXPECT_NEAR(meanOf("normal(10, 2) > 30") / 7.619853024160527e-24, 1, 1e-10);
  EXPECT_NEAR(meanOf("max(0, normal(0, 3)) == 0"), 0.5, 1e-15);
  EXPECT_NEAR(meanOf("round(clamp(2 * uniform(0, 10) + d2, 0, 100))"), 11.5, 1e-12);
  EXPECT_NEAR(
      meanOf(
          "let x = if d2 == 1 { uniform(0, 4) } else { 0.0 }; if x < 1 { 0 } else if x < 3 { 1 } else { 2 }"),
      0.5, 1e-12);
  EXPECT_MENTIONS(refusalOf("normal(0, 1) * normal(0, 1) > 1"), "continuous");
}

TEST(Limits, ARefusalNamesTheLineAndTheVariable) {
  EXPECT_MENTIONS(
      refusalOf("var far = 0\nwhile far != -1 { far += d{-1, 1} }\noutput far", withLittleMemory()),
      "line 2");
  EXPECT_MENTIONS(refusalOf("var n = 1\nwhile n % 2 < 2 { n += 1 }\noutput n", withLittleMemory()),
                  "`n` grew");
  EXPECT_MENTIONS(refusalOf("var n = 1; while not chance(1e-9) { n += 1 }; n", withLittleMemory()),
                  "`n` grew");
  EXPECT_MENTIONS(refusalOf("1000000d1000"), "too many outcomes");
  EXPECT_MENTIONS(refusalOf("fn f() -> Int { if d2 == 1 { f() + 0 * f() } else { 0 } }; f()"),
                  "calling itself");
}

TEST(Limits, OneHardOutputDoesNotSpoilAnother) {
  const Odds odds = oddsOf("output 40d20.ranked()\noutput 3d6", withLittleMemory());
  EXPECT_EQ(odds.refusals.at(0).sites, std::vector<std::size_t>{0});
  EXPECT_EQ(odds.outputs.at(0).output.label, "3d6");
}

TEST(Faults, OneThatNoOutputNeedsIsStillFound) {
  EXPECT_THROW(oddsOf("let x = 20d6.sum(); assert x < 120; output d6"), Error);
}

TEST(Faults, TheFirstThatAPlayMeetsIsReported) {
  try {
    oddsOf("let rows = 1..d2 - 1\nassert rows.size() > 0, \"no rows\"\noutput rows[1]");
    FAIL();
  } catch (const Error& error) {
    EXPECT_MENTIONS(error.what(), "no rows");
  }
}

TEST(Pools, LargeOnesAreNeverListed) {
  for (const char* rules : {
           "let p = 60d10; (p.highest(2).sum(), p.count(1))",
           "pool(9d6, 9d8, 9d10).filter(> 1).highest(2).sum()",
           "let p = 30d10; p.count(p.max())",
           "let p = 20d10; p.filter(>= p.max() - 2).sum()",
           "30d10.filter(> 1).lowest(2)",
           "pool(d4!, d6!, d8!, d10!).highest(2)",
           "var p: Pool[Int] = pool(); for i in 1..15 { p.add(d12) }; p.highest(3)",
           "var p = 20d10; p.add(5); p.highest(3)",
           "let p = 20d10; p.ranked()[2] + p.ranked().first()",
           "[20d10, 20d8][d2].highest(3)",
           "let l = [d12 for i in 1..15]; l.count(>= 7) - l.count(1)",
           "let l = [4d6kh3.sum() for i in 1..6]; l.max() - l.min()",
           "20d10!kh3",
           "12d10!!kh5",
           "fn best(p) { p.highest(3).sum() }; best(if d2 == 1 { 50d10 } else { 40d12 })",
           "let p = 50d10; if d6 > 3 { p.max() } else { p.largest_set() }",
           "[30d8, 30d10].map(p => p.highest(2).sum()).max()",
           "fn f(p) { for (face, n) in groups(p) { if n >= 9 { return face } }; 0 }; f(50d10)",
           "var deck = pool(1..60); let a = deck.draw(12); let b = deck.draw(12); a.max() > b.max()",
           "40d12.map(x => if x == 1 { d12 } else { x }).at([3, 30])",
       }) {
    EXPECT_EQ(refusalOf(rules, withLittleMemory()), "no refusal") << rules;
  }
}

}  // namespace
}  // namespace oddsworth::exact::test

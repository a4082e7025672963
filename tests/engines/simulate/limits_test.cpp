// Plays that fail or do not end, budgets, and single plays.

#include "sampling.hpp"

namespace oddsworth::simulate::test {
namespace {

TEST(Plays, AreEnoughForAUsefulPrecisionUnlessTheRulesAreHeavy) {
  EXPECT_EQ(Model("output d6").sample({}).plays, 100'000U);
  // It takes about 9,600 records to know an even chance to a point.
  const std::uint64_t forARareLabel = Model("if d50 == 1 { output d2 == 1 }").sample({}).plays;
  EXPECT_GT(forARareLabel, 450'000U);
  EXPECT_LT(forARareLabel, 550'000U);
  // Sorting is charged a step an item. The run is cancelled as soon as it has made its plan.
  const Model heavy("let n = d1\nlet many = 1..(n * 1_000_000)\noutput many.sorted()[d6] as \"x\"");
  std::atomic<bool> cancel = false;
  std::uint64_t planned = 0;
  heavy.sample({.cancel = &cancel, .progress = [&](const Progress& progress) {
                  planned = progress.total;
                  cancel = planned != 100'000;
                }});
  EXPECT_EQ(planned, 200U);
}

TEST(Runaway, NamesTheLoopAndTheVariableThatGrew) {
  const Error error = Model(R"(var side = 1
var gold = 0
while side > 0 {
  for i in 1..(d2 + 50) { side = 3 - side }
  gold += 2
}
output gold)")
                          .error({.maxSteps = 100'000});
  EXPECT_EQ(error.kind(), Error::Kind::Limit);
  EXPECT_EQ(error.diagnostics()[0].line, 3);
  EXPECT_TRUE(std::string(error.what())
                  .starts_with("this loop had not ended after 100,000 steps, and `gold` had grown to 3,"))
      << error.what();
}

TEST(Runaway, BlamesTheInnerLoopWhenThatIsTheOneStuck) {
  const Error error = Model("var hp = 0\nwhile d6 > 0 {\n  while hp < 1 { hp -= d1 }\n}\noutput hp")
                          .error({.maxSteps = 1000});
  EXPECT_EQ(error.diagnostics()[0].line, 3);
  EXPECT_STREQ(error.what(), "this loop had not ended after 1,000 steps, and `hp` had fallen to -1,001");
}

TEST(Runaway, EndsAHugeRunAfterAFewPlays) {
  std::uint64_t played = 0;
  const Error error = Model("loop { if d6 == 7 { break } }\noutput 1")
                          .error({.plays = 1'000'000'000'000,
                                  .progress = [&](const Progress& progress) { played = progress.done; }});
  EXPECT_STREQ(error.what(), "this loop had not ended after 10,000,000 steps");
  EXPECT_EQ(played, 8U);
}

TEST(Runaway, WhatAPlayRecordedBeforeItGotStuckCounts) {
  const Sample sample = Model("let n = d4\noutput n\nwhile n == 4 and d1 == 1 { output 0 as \"inside\" }")
                            .sample({.plays = 20'000, .maxSteps = 50});
  ASSERT_EQ(sample.outputs.size(), 1U);
  const Output& output = sample.outputs[0].output;
  ASSERT_EQ(output.rows.size(), 4U);
  EXPECT_EQ(output.unresolved, 0);
  EXPECT_NEAR(output.rows[3].p, 0.25, 0.015);
  EXPECT_EQ(sample.notes.at(0).line, 3);
}

TEST(Faults, ComeWithTheRollsThatLedToThem) {
  const Error error = Model("let a = d6\nlet b = d8\noutput 10 // (a + b - 2)").error();
  EXPECT_EQ(error.kind(), Error::Kind::Fault);
  const Diagnostic& fault = error.diagnostics()[0];
  EXPECT_EQ(fault.message, "division by zero");
  EXPECT_EQ(fault.line, 3);
  ASSERT_EQ(fault.rolls.size(), 2U);
  EXPECT_TRUE(fault.rolls[1].starts_with("line 2: d8") && fault.rolls[1].ends_with("1")) << fault.rolls[1];
}

TEST(Faults, TooRareToSimulateAreFoundWithLoadedDice) {
  const Model model("let total = 30d6\noutput 10 // (180 - total)");
  const Budget budget({});
  Diagnostic fault = Model("let total = 30d6\noutput 10 // (105 - total)").error().diagnostics()[0];
  const std::vector<std::string> rolls = rollsLeadingTo(model.program, model.knobs, {}, budget, fault);
  ASSERT_EQ(rolls.size(), 1U);
  EXPECT_NE(rolls[0].find("6 ×30"), std::string::npos) << rolls[0];
  fault.line = 1;
  EXPECT_TRUE(rollsLeadingTo(model.program, model.knobs, {}, budget, fault).empty());
}

TEST(Budgets, CancellingKeepsWhatWasPlayed) {
  std::atomic<bool> cancel = false;
  const Sample sample = Model(duel).sample(
      {.plays = 1'000'000'000'000, .cancel = &cancel, .progress = [&](const Progress& progress) {
         cancel = cancel || progress.done >= 10'000;
       }});
  EXPECT_TRUE(sample.interrupted);
  EXPECT_GE(sample.plays, 10'000U);
  EXPECT_EQ(sample.outputs.at(0).output.perPlay, 1);
}

TEST(Budgets, CancellingAtOnceLeavesNothingToShow) {
  const std::atomic<bool> cancel = true;
  EXPECT_EQ(Model(duel).error({.cancel = &cancel}).kind(), Error::Kind::Interrupted);
}

TEST(Budgets, TheTimeLimitStopsEvenOneEndlessPlay) {
  const Model model("if d100000 == 1 { loop { if d6 == 7 { break } } }\noutput 1");
  for (const bool jit : {false, true}) {
    const Error error =
        model.error({.plays = 100'000'000, .maxSteps = UINT64_MAX, .jit = jit, .timeLimit = 0.1});
    EXPECT_EQ(error.kind(), Error::Kind::Limit);
    EXPECT_STREQ(error.what(), "the time limit of 0.1 s was reached");
  }
}

TEST(Budgets, TheMemoryLimitCoversListsAndRecords) {
  const Options options{.threads = 1, .memoryLimit = 1 << 20};
  const Error lists = Model("var xs = [0]\nwhile d1 == 1 { xs.add(d6) }\noutput xs").error(options);
  EXPECT_EQ(lists.kind(), Error::Kind::Limit);
  EXPECT_EQ(lists.diagnostics()[0].line, 2);
  EXPECT_STREQ(Model("output (d1000000, 1)").error(options).what(),
               "the memory limit of 1 MB was reached, as this output has so many different values");
  EXPECT_STREQ(Model("output 1 as \"{d1000000}\"").error(options).what(),
               "the memory limit of 1 MB was reached, as this output has so many different labels");
}

TEST(Replay, ShowsThePlayThatWasSimulated) {
  const Model model(
      "var bag = 5d6\nlet hits = 8d10.count(>= 7)\noutput bag.draw() * 1000 + hits * 100 + 4d6kh3 as \"x\"");
  double total = 0;
  for (std::uint64_t play = 1; play <= 20; ++play) {
    const Trace trace = model.replay(play, {.seed = 9});
    ASSERT_TRUE(trace.finished);
    const std::string& last = trace.events.back().text;
    total += std::stod(last.substr(last.rfind(' ')));
  }
  EXPECT_DOUBLE_EQ(*model.first({.plays = 20, .seed = 9}).mean, total / 20);
}

TEST(Replay, CutsAnEndlessPlayShort) {
  const Trace trace = Model("loop { if d6 == 7 { break } }\noutput 1").replay(1, {.maxSteps = 100'000});
  EXPECT_FALSE(trace.finished);
  EXPECT_EQ(trace.events.back().text, "(only the first 1,000 events are shown)");
}

TEST(FindPlay, GivesTheFirstThatFits) {
  const Model model("output d1000 as \"roll\"");
  const Budget budget({});
  const auto find = [&](std::int64_t wanted, std::uint64_t plays) {
    return findPlay(model.program, model.knobs, {.plays = plays}, budget,
                    [&](const std::string& label, const Value& value) {
                      return label == "roll" && value.integer() == wanted;
                    });
  };
  const std::uint64_t play = find(777, 100'000).value();
  EXPECT_TRUE(model.replay(play).events.back().text.ends_with("777"));
  EXPECT_EQ(find(777, play - 1), std::nullopt);
}

}  // namespace
}  // namespace oddsworth::simulate::test

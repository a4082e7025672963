// The contract of `Play`, which every example must keep: a copy made at any choice goes on exactly as the
// original would have, whichever tier plays either of them.

#include "runtime/play/play.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "ir/passes/open_choices.hpp"
#include "language/compiler/compile.hpp"
#include "playing.hpp"

namespace oddsworth::vm::test {
namespace {

namespace fs = std::filesystem;
using runtime::Play;

constexpr std::uint64_t stepsInAPlay = 2'000'000;
// Random picks can keep a play going for long, so after so many the defaults take over.
constexpr int randomPicks = 60;

class OpenRules {
 public:
  explicit OpenRules(const ir::Program& given)
      : rules(given),
        executable(passes::withOpenChoices(given, initialKnobs(given)), {}, budget, {.isForSpeed = true}) {
    executable.optimise(0, 1e12);
    EXPECT_EQ(executable.native() != nullptr, jit::isSupported());
  }

  const Budget budget{Options{}};
  const ir::Program rules;
  runtime::Executable executable;
};

struct Played {
  std::string text;
  int choices = 0;
  std::size_t deepest = 0;  // The most calls that were under way at a choice.
};

// With several tiers, the play moves on to the next at every choice, and the one that it leaves is spoiled.
Played playThrough(const OpenRules& open, std::uint64_t number, const std::vector<Play::Tier>& tiers,
                   int atRandom) {
  Transcript transcript(*open.rules.rules);
  std::deque<Play> plays;
  for (const Play::Tier tier : tiers) plays.emplace_back(open.executable, transcript, tier);
  std::minstd_rand whims(static_cast<std::uint32_t>(number));
  Played played;
  Play* play = &plays[0];
  Halt halt = play->start(1, number, stepsInAPlay);
  while (halt == Halt::Stopped) {
    played.deepest = std::max(played.deepest, play->machine().depth());
    Play& next = plays[static_cast<std::size_t>(++played.choices) % plays.size()];
    if (&next != play) {
      next = *play;
      const std::string recorded = transcript.text;
      play->deal(2, number);
      play->pick(0);
      transcript.text = recorded;
      play = &next;
    }
    const std::string& name = open.rules.rules->choices.at(play->mark()).name;
    const std::size_t options = play->options().length;
    if (atRandom != 0)
      transcript.text += fmt::format("player {} has {} ways to {}\n", play->player(), options, name);
    halt = played.choices <= atRandom ? play->pick(whims() % options) : play->pickDefault();
  }
  played.text = halt == Halt::Finished ? transcript.text : "";
  if (halt == Halt::Finished && atRandom != 0) played.text += fmt::format("earned {}", play->earned());
  return played;
}

Played expectConformance(const ir::Program& rules, std::uint64_t plays) {
  using enum Play::Tier;
  const OpenRules open(rules);
  const runtime::Executable plain(prepared(rules), {}, open.budget);
  Played all;
  for (std::uint64_t number = 1; number <= plays; ++number) {
    Transcript asWritten(*rules.rules);
    EXPECT_EQ(Play(plain, asWritten).start(1, number, stepsInAPlay), Halt::Finished);
    EXPECT_EQ(playThrough(open, number, {Fastest, Interpreted}, 0).text, asWritten.text);

    const Played alone = playThrough(open, number, {Interpreted}, randomPicks);
    EXPECT_EQ(playThrough(open, number, {Fastest}, randomPicks).text, alone.text);
    EXPECT_EQ(playThrough(open, number, {Fastest, Fastest, Interpreted}, randomPicks).text, alone.text);
    all.text += alone.text;
    all.choices += alone.choices;
    all.deepest = std::max(all.deepest, alone.deepest);
  }
  EXPECT_NE(all.text, "");
  return all;
}

std::optional<compiler::SourceText> exampleFile(const std::string& /*from*/, const std::string& name) {
  const std::ifstream file(fs::path(ODDSWORTH_ROOT) / "examples" / name);
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return compiler::SourceText{name, text.str()};
}

TEST(Play, EveryExampleIsCopiedAndResumedAtEveryChoice) {
  int withChoices = 0;
  for (const auto& file : fs::directory_iterator(ODDSWORTH_ROOT "/examples")) {
    if (file.path().extension() != ".odds") continue;
    SCOPED_TRACE(file.path().filename().string());
    const ir::Program rules = compiler::compile(*exampleFile("", file.path().filename()), exampleFile);
    withChoices += expectConformance(rules, 3).choices != 0 ? 1 : 0;
  }
  EXPECT_GE(withChoices, 5);
}

TEST(Play, WaitsInsideRecursionWithTheListsOfEveryCaller) {
  const Played played = expectConformance(compileRules(R"(
    var log_book = [[d6], [d6, d6]]
    fn dig(depth, bag) -> Real {
      var mine = bag
      mine.add(d6)
      let page = log_book[d2]
      var found = uniform(0, 1)
      for face in 3d4 {
        if depth > 0 and choose(by: 1 + depth % 3, default: face > 2) { found += sift(depth - 1, mine) }
      }
      log_book[1].add(page.sum() + mine.sum())
      found + page.size() + mine.size()
    }
    fn sift(depth, bag) -> Real { choose([1, 2, d8], default: 1) * dig(depth, bag) + bag[1] }
    let start = [d20, d20]
    let haul = dig(3, start)
    maximize haul
    output haul
    output start
    output log_book)"),
                                          30);
  EXPECT_GE(played.deepest, 4U);
}

TEST(Play, CopiesNeedNoMoreMemoryAsTheyGo) {
  const OpenRules open(compileRules(R"(
    var rows = [[d6, d6], [d6]]
    for turn in 1..(d1 + 3) { rows[choose([1, 2])].add(d6) }
    output rows)"));
  Play original(open.executable);
  ASSERT_EQ(original.start(1, 1, stepsInAPlay), Halt::Stopped);
  Play copy = original;
  const std::size_t bytes = copy.machine().heap().bytes();
  for (int again = 0; again < 1000; ++again) {
    copy = original;
    ASSERT_EQ(copy.pick(1), Halt::Stopped);
  }
  EXPECT_EQ(copy.machine().heap().bytes(), bytes);
}

TEST(Play, ACopySharesWhatTheOriginalShared) {
  const OpenRules open(compileRules(R"(
    var row = [d6]
    for i in 1..(d1 + 500) { row.add(d6) }
    var grid = [row]
    for i in 1..(d1 + 500) { grid.add(row) }
    grid[choose([1, 2])][1] = 7
    output grid[1][1] + grid[2][1] + grid[d500][d500])"));
  Play original(open.executable);
  ASSERT_EQ(original.start(1, 1, stepsInAPlay), Halt::Stopped);
  Play copy = original;
  EXPECT_LE(copy.machine().heap().bytes(), original.machine().heap().bytes());
  for (Play* play : {&copy, &original}) ASSERT_EQ(play->pick(1), Halt::Finished);
  EXPECT_EQ(copy.stepsUsed(), original.stepsUsed());
}

TEST(Play, OtherDiceChangeOnlyTheCopy) {
  const OpenRules open(compileRules("maximize choose([1, 2]) * d1000000"));
  Play original(open.executable);
  original.start(1, 1, stepsInAPlay);
  Play same = original;
  Play other = original;
  other.deal(1, 2);
  for (Play* play : {&other, &same, &original}) ASSERT_EQ(play->pick(1), Halt::Finished);
  EXPECT_EQ(same.earned(), original.earned());
  EXPECT_NE(other.earned(), original.earned());
}

TEST(Play, TheInterpreterExplainsAFaultAfterAPick) {
  const OpenRules open(compileRules("let n = choose([1, 0])\noutput d6 // n"));
  Play fast(open.executable);
  Play slow(open.executable, Play::Tier::Interpreted);
  fast.start(1, 1, stepsInAPlay);
  slow = fast;
  EXPECT_EQ(fast.pick(1), Halt::Failed);
  EXPECT_EQ(fast.knowsFault(), !jit::isSupported());
  ASSERT_EQ(slow.pick(1), Halt::Failed);
  EXPECT_EQ(slow.error().diagnostics()[0].line, 2);
}

TEST(Play, ItsStepsRunOutAcrossChoices) {
  const OpenRules open(compileRules("var n = 0\nwhile choose(default: true) { n += 1 }\noutput n"));
  for (const Play::Tier tier : {Play::Tier::Fastest, Play::Tier::Interpreted}) {
    Play play(open.executable, tier);
    int choices = 0;
    Halt halt = play.start(1, 1, 100);
    for (; halt == Halt::Stopped; ++choices) halt = play.pickDefault();
    EXPECT_EQ(halt, Halt::OutOfSteps);
    EXPECT_EQ(choices, 101);
  }
}

}  // namespace
}  // namespace oddsworth::vm::test

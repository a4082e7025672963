// Every engine against brute force, on generated models.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "comparison.hpp"
#include "disagreement.hpp"
#include "long_search.hpp"
#include "small_models.hpp"

namespace oddsworth::testing {
namespace {

TEST(Engines, AgreeOnGeneratedModels) {
  const std::uint64_t wanted = setting("MODELS", 400);
  Coverage coverage;
  const auto complaintOf = [&](const std::string& text, bool counts) {
    Coverage unused;
    return disagreement(modelOf(text), counts ? coverage : unused);
  };
  LongSearch{smallModels(), randomStory, complaintOf, modelOf}.run(wanted, coverage.models);
  const auto intervals = static_cast<double>(coverage.intervals);
  const double held = static_cast<double>(coverage.intervalsThatHold) / intervals;
  fmt::print("{} models: {} with a fault, {} games; {:.1f}% of {} intervals hold\n", coverage.models,
             coverage.faulty, coverage.games, 100 * held, coverage.intervals);
  EXPECT_LT(coverage.faulty, wanted / 4);
  EXPECT_GE(coverage.games, wanted / 10);
  EXPECT_NEAR(held, 0.95, 0.005 + 4 * std::sqrt(0.95 * 0.05 / intervals));
}

// Each is what a long search found, after shrinking.
TEST(Engines, AgreeWhereTheyOnceDidNot) {
  const std::array models{
      // The hand is rolled in a subgame that ends before the choice among its subsets.
      R"(let a = d2
         let hand = 2d3
         for i in 1..2 { if choose([false, true], by: 1, default: a > i) { break } }
         let kept = choose(hand.subsets(), by: 1 + a % 2, default: pool(1).highest(0))
         maximize kept.sum()
         output a
      )",
      // Only the default has a fault.
      R"(let p = 3d2
         if choose([false, true], by: 1, default: p.filter(> 2).ranked()[1] > 1) { maximize 1 }
      )",
  };
  Coverage coverage;
  for (const char* rules : models) EXPECT_EQ(disagreement(rules, coverage), "") << rules;
  EXPECT_EQ(coverage.games, models.size());
}

TEST(Shrinker, LeavesOnlyWhatShowsTheFault) {
  const auto draws = [](const std::string& text) { return text.find("deal(deck)") != std::string::npos; };
  std::uint64_t seed = 0;
  while (!draws(randomStory(seed).text()) || randomStory(seed).text().size() < 300) ++seed;
  const std::string least = Shrinker(smallModels(), draws).shrink(randomStory(seed)).text();
  EXPECT_TRUE(draws(least));
  EXPECT_LT(least.size(), 130U) << least;
}

}  // namespace
}  // namespace oddsworth::testing

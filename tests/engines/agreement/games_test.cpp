// `solve` against brute force over pure strategies, on games with secrets and several goals. Each game also
// shows that no strategy changes when only what its player cannot see does: see `mixesOf`.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>

#include "disagreement.hpp"
#include "equilibria.hpp"
#include "long_search.hpp"
#include "small_games.hpp"

namespace oddsworth::testing {
namespace {

TEST(Games, AgreeWithBruteForce) {
  const std::uint64_t wanted = setting("MODELS", 200);
  GameCoverage found;
  const auto complaintOf = [&](const std::string& text, bool counts) {
    GameCoverage unused;
    return disagreementOnGame(text, counts ? found : unused);
  };
  LongSearch{smallGames(), randomGame, complaintOf}.run(wanted, found.games);
  fmt::print("{} games: {} with rounds, {} merges, {} mixing, {} teams, {} fractions, {} unsettled\n",
             found.games, found.rounds, found.merges, found.mixing, found.teams, found.fractions,
             found.unsettled);
  EXPECT_GE(found.rounds, wanted / 2);
  EXPECT_GE(found.fractions, wanted / 2);
  for (const std::uint64_t count : {found.merges, found.mixing, found.teams}) EXPECT_GE(count, wanted / 20);
  EXPECT_LE(found.unsettled, wanted / 20);
}

}  // namespace
}  // namespace oddsworth::testing

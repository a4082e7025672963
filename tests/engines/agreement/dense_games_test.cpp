// Games of counters, which the solver takes a range of states or a row at a time. They are too large for
// brute force, so they are held against a slow obvious solver: the machine makes each state's moves, and
// value iteration goes on until nothing changes.

#include <gtest/gtest.h>

#include <cmath>

#include "disagreement.hpp"
#include "engines/exact/engine.hpp"
#include "engines/game/row_graph.hpp"
#include "engines/solve/solution.hpp"
#include "language/compiler/compile.hpp"
#include "long_search.hpp"
#include "support/base/threads.hpp"

namespace oddsworth::testing {
namespace {

using game::RowUse;

// By the mark and the numbers of a position: its value, and then that of its pick and of each option.
using Choices = std::map<std::vector<Slot>, std::vector<double>>;

class ObviousSolver {
 public:
  ObviousSolver(const ir::Program& open, const Budget& budget)
      : outline_(game::makeOutline(open, {}, {.subgames = game::Subgames::None, .usesStandIns = false})),
        sign_(ir::signOfGoal(*open.rules)),
        meter_(budget, UINT64_MAX / 2),
        engine_(outline_.parts[0].plan, {1e-18, 1'000'000, budget.memory()}, meter_) {}

  // Nothing if it is too large, or does not settle.
  std::optional<long double> value() {
    constexpr std::size_t mostStates = 40'000;
    const Edge start = arrive(engine_.stepper().start(0, nullptr), 1);
    for (std::size_t node = 1; node < nodes_.size(); ++node) {
      if (nodes_.size() > mostStates) return std::nullopt;
      expand(nodes_[node]);
    }
    for (int sweep = 0; sweep < 400; ++sweep) {
      long double moved = 0;
      for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        const long double before = std::exchange(node->value, valueOf(*node));
        moved = std::max(moved, std::abs(node->value - before) / std::max(1.0L, std::abs(before)));
      }
      if (moved < 1e-18L) return worthOf(start);
    }
    return std::nullopt;
  }

 private:
  struct Edge {
    std::size_t to;
    double earned;
    long double chance;
  };
  struct Node {
    std::vector<Slot> key;  // With the stop last.
    Slot player = 0;
    std::vector<Edge> edges{};
    long double value = 0;
  };

  Edge arrive(std::uint32_t stop, long double chance) {
    const exact::Stepper& stepper = engine_.stepper();
    if (stop == exact::Stepper::finished) return {0, stepper.earned() * sign_, chance};
    std::vector<Slot> key(stepper.key(), stepper.key() + stepper.shape(stop).kinds.size());
    key.push_back(stop);
    const auto [entry, isNew] = numbers_.try_emplace(key, nodes_.size());
    if (isNew) nodes_.push_back({key});
    return {entry->second, stepper.earned() * sign_, chance};
  }

  void expand(Node& node) {
    const auto stop = static_cast<std::uint32_t>(node.key.back());
    const exact::StopShape& shape = engine_.stepper().shape(stop);
    std::vector<Slot> arguments(shape.arguments.size());
    shape.readArguments(node.key.data(), arguments.data());
    const auto step = [&](const Slot* results, long double chance) {
      node.edges.push_back(arrive(engine_.stepper().resume(shape, node.key.data(), results), chance));
    };
    if (outline_.parts[0].plan.stops[stop].kind == plan::StopKind::Decide) {
      node.player = arguments[1];
      for (Slot option = 1; option <= toList(arguments[0])->length; ++option) step(&option, 1);
      return;
    }
    const exact::Outcomes<double>& outcomes = engine_.outcomesAt(stop, arguments.data());
    long double total = 0;
    for (const double weight : outcomes.weights) total += weight;
    for (std::size_t i = 0; i < outcomes.size(); ++i) step(outcomes.row(i), outcomes.weights[i] / total);
  }

  long double worthOf(const Edge& edge) const { return nodes_[edge.to].value + edge.earned; }

  long double valueOf(const Node& node) const {
    long double value = node.player == 0 ? 0 : worthOf(node.edges[0]);
    for (const Edge& edge : node.edges) {
      value = node.player == 0   ? value + edge.chance * worthOf(edge)
              : node.player == 1 ? std::max(value, worthOf(edge))
                                 : std::min(value, worthOf(edge));
    }
    return value;
  }

  game::Outline outline_;
  double sign_;
  math::Meter meter_;
  exact::Engine<double> engine_;
  std::deque<Node> nodes_{Node{}};  // The first is the end.
  std::map<std::vector<Slot>, std::size_t> numbers_;
};

// Those that are not inside a subgame.
Choices choicesOf(const solve::Solution& solution) {
  Choices choices;
  const game::Subgame& play = solution.game.subgames[0];
  for (std::size_t mark = 0; mark < solution.game.positions.size(); ++mark) {
    const game::Positions& positions = solution.game.positions[mark];
    for (std::size_t row = 0; row < positions.size() && positions.subgames[row] == 0; ++row) {
      std::vector<Slot> key{static_cast<Slot>(mark)};
      for (std::size_t i = 0; i < positions.width; ++i) {
        const Slot* slot = positions.row(row) + i;
        const bool isList = positions.kinds[i] == Kind::List;
        const Slot* first = isList ? toList(*slot)->slots() : slot;
        key.insert(key.end(), first, first + (isList ? toList(*slot)->slotCount() : 1));
      }
      const std::uint32_t node = positions.nodes[row];
      const auto worthOf = [&](std::uint32_t edge) {
        return solution.values.values[play.targets[edge]] + play.reward(edge);
      };
      std::vector<double>& worths = choices[key] = {solution.values.values[node]};
      if (!game::isChoice(play.turns[node])) continue;
      worths.push_back(worthOf(solution.values.picks[node]));
      for (std::uint32_t edge = play.firstEdge(node); edge < play.endEdge(node); ++edge)
        worths.push_back(worthOf(edge));
    }
  }
  return choices;
}

struct Reached {
  std::uint64_t models = 0;
  std::uint64_t inRows = 0;
  std::uint64_t inPlace = 0;
};

std::optional<solve::Solution> solvedUnlessFaulty(const ir::Program& open, RowUse rows,
                                                  unsigned threads = 1) {
  const Options options;
  try {
    return solve::solve(open, {{}, {false, true, options.maxSteps, 1e-18, rows}, UINT64_MAX / 2, threads},
                        Budget(options));
  } catch (const Error&) {
    return std::nullopt;
  }
}

ir::Program opened(const std::string& rules) {
  return game::withChoices(compiler::compile({"test.odds", rules}, {}), {}, passes::Events::Dropped);
}

void compareWithObvious(const std::string& rules, Reached& reached) {
  const ir::Program open = opened(rules);
  const Budget budget{Options{}};
  std::optional<long double> wanted;
  try {
    if (!(wanted = ObviousSolver(open, budget).value())) return;
  } catch (const ir::PlacedFault&) {
  }
  ++reached.models;
  const std::optional<solve::Solution> byStates = solvedUnlessFaulty(open, RowUse::Never);
  const std::optional<solve::Solution> byRows = solvedUnlessFaulty(open, RowUse::Always);
  for (const std::optional<solve::Solution>* found : {&byStates, &byRows}) {
    const char* way = found == &byRows ? "rows" : "ranges";
    require(found->has_value() == wanted.has_value(), "{}: they differ on whether there is a fault", way);
    if (!wanted) continue;
    const solve::Values& values = (*found)->values;
    // The obvious solver's chances are rounded too.
    const long double allowed = values.error + 4e-16L * std::max(1.0L, std::abs(*wanted));
    require(std::abs(values.values[0] - *wanted) <= allowed && values.error < 1e-8,
            "{}: {} within {}, not {}", way, values.values[0], values.error, static_cast<double>(*wanted));
  }
  if (!wanted) return;
  reached.inRows += byRows->game.rows ? 1 : 0;
  reached.inPlace += byRows->game.outline.tactics.plan.playsInPlace ? 1 : 0;
  const game::Tactics& tactics = byRows->game.outline.tactics;
  if (tactics.choicesInPlace != byStates->game.outline.tactics.choicesInPlace) return;
  require(byRows->positions() == byStates->positions(), "positions: {} and not {}", byRows->positions(),
          byStates->positions());
  const auto isNear = [](double a, double b) { return std::abs(a - b) <= 1e-10 * (1 + std::abs(b)); };
  const auto isSame = [&](const auto& a, const auto& b) {
    return a.first == b.first && std::ranges::equal(a.second, b.second, isNear);
  };
  require(std::ranges::equal(choicesOf(*byRows), choicesOf(*byStates), isSame), "choices: they differ");
}

// Two counters and a resource, which fall, rise, swap and are reset, with thresholds, rewards and faults.
TEST(DenseGames, AgreeWithAnObviousSolver) {
  const Grammar grammar{
      {'v', {2, {"a", "b", "a", "b", "xs[1]", "xs[who]"}}},
      {'k', {4, {"3", "7", "12", "64"}}},
      {'g', {3, {"1", "d3", "d3 - 1", "2 * d2", "min(a, 2)", "b // 8", "2d3.highest(1)", "max(0, d3 - mp)"}}},
      {'q',
       {2,
        {"choose(default: true)", "choose(by: who, default: false)", "choose(by: 2, default: true)",
         "d3 > choose(1..3, by: who, default: 1)"}}},
      {'c',
       {4,
        {"d2 == 1", "$v > $k", "$v != $k", "mp > 0", "$q", "$q", "a <= b", "$v % 4 == 0", "a + b > 40",
         "2 * b > $k", "$k - b >= 0 and d3 == 1", "$v * 0.5 > 4", "chance(1 / 3)", "abs(a - 60) < $k"}}},
      {'s',
       {3,
        {"a -= $g",
         "b -= $g",
         "if $q { a -= $g } else { b -= $g }",
         "if $c { $s }",
         "if $c { $s } else { $s }",
         "if mp > 0 and $q { mp -= 1; $s }",
         "if d3 == 1 { b = min(12, b + $g) }",
         "if d4 == 1 { a = min(70, a + d2) }",
         "if $c and d4 == 1 { $v = $k % 10 }",
         "if $c { maximize $g }",
         "maximize -0.1",
         "if $v == $k { break }",
         "who = 3 - who",
         "if d2 == 1 { xs[who] = max(0, xs[who] - $g) }",
         "if a < 12 and $c { let old = a; a = b; b = old }",
         "let old = b; $s; if $q { a -= min(old, 2) }",
         "if a == 9 and b == $k { maximize [1, 2][mp + 1] }",
         "for twice in 1..d2 { if $c { a -= 1 } }",
         "let roll = d4; let kept = if choose(default: false) { d4 } else { roll }; $v = max(0, $v - kept)",
         "if $c and d2 == 1 { continue }",
         "if d8 == 1 { maximize d2! }"}}},
      {'l',
       {3,
        {"while a > 0 and b > 0", "while a > 48 and b > 0", "while min(a - 55, b) > 0", "for turn in 1..6"}}},
      {'o', {3, {"a > b", "b <= 0", "a - b", "xs[1] + mp", "who * max(b, 0)"}}},
  };
  constexpr std::string_view story =
      "var a = 66 + d3\nvar b = 10\nvar mp = 2\nvar who = 1\nvar xs = [3, 2]\n"
      "$l {\n  if $q { a -= d4 - 1 } else { a -= 2 * d2 - 2; $s }\n  $s\n  b -= d3 - 1\n  $s\n}\nmaximize "
      "$o\n";
  Reached reached;
  const auto phraseAt = [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    return grow(grammar, story, random);
  };
  const auto complaintOf = [&](const std::string& rules, bool counts) -> std::string {
    Reached unused;
    try {
      onDeepStacks(1, [&] { compareWithObvious(rules, counts ? reached : unused); });
    } catch (const Disagreement& disagreement) {
      return disagreement.text;
    }
    return {};
  };
  const std::uint64_t wanted = setting("MODELS", 24);
  LongSearch{grammar, phraseAt, complaintOf}.run(wanted, reached.models);
  fmt::print("Of {} models, {} are solved in rows and {} in place\n", reached.models, reached.inRows,
             reached.inPlace);
  EXPECT_GE(reached.inRows * 2, wanted);
}

// Each roll reads the whole list, so its summary would be worked out again for every state.
TEST(DenseGames, ARaceIsPlayedInPlace) {
  Reached reached;
  const auto race = [&] {
    compareWithObvious(
        "var at = [0, 0]\nvar boosts = [1, 1]\nvar who = 1\nloop {\n"
        "  if boosts[who] > 0 and choose(by: who, default: true) {\n"
        "    boosts[who] -= 1\n    if d6 > 1 { at[who] += 2d6 }\n  } else { at[who] += d6 }\n"
        "  if at[who] >= 40 { break }\n  who = 3 - who\n}\nmaximize who == 1\n",
        reached);
  };
  EXPECT_NO_THROW(onDeepStacks(1, race));
  EXPECT_EQ(reached.inRows, 1);
  EXPECT_EQ(reached.inPlace, 1);
}

// The fights for different prizes do not wait for each other, so there is enough to share.
TEST(DenseGames, AreTheSameOnAnyThreads) {
  const ir::Program open = opened(
      "let prize = d40\nvar hp = 60\nvar foe = 12\nwhile hp > 0 and foe > 0 {\n"
      "  if choose(default: true) { foe -= d3 - 1 } else { foe -= 1; hp -= 9 }\n  hp -= d20 - 1\n}\n"
      "maximize if hp > prize { prize } else { 0 }\n");
  const std::optional<solve::Solution> alone = solvedUnlessFaulty(open, RowUse::WhereTheyPay, 1);
  const std::optional<solve::Solution> shared = solvedUnlessFaulty(open, RowUse::WhereTheyPay, 3);
  ASSERT_TRUE(alone && alone->game.rows && shared);
  EXPECT_EQ(alone->values.values, shared->values.values);
  EXPECT_EQ(alone->values.error, shared->values.error);
  EXPECT_EQ(alone->work, shared->work);
  EXPECT_NEAR(alone->value(), solvedUnlessFaulty(open, RowUse::Never)->value(), 1e-11);
}

}  // namespace
}  // namespace oddsworth::testing

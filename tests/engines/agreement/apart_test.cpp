// Parts are kept apart only in rules that are too large for brute force, so here the plans are asked for by
// name. Each is held against brute force where that can be done, and otherwise against the usual plan.

#include <gtest/gtest.h>

#include <cmath>

#include "disagreement.hpp"
#include "engines/exact/engine.hpp"
#include "engines/exact/parts.hpp"
#include "harness/brute_force.hpp"
#include "language/compiler/compile.hpp"
#include "long_search.hpp"

namespace oddsworth::testing {
namespace {

using plan::Keeping;
using RowWeights = std::map<std::string, double>;

struct Played {
  RowWeights weights;
  double unresolved = 0;
  bool isFaulty = false;
};

// Nothing if the plan is not of that sort, or gives up.
std::optional<Played> playedBy(const ir::Program& program, Keeping keeping) {
  const Options options;
  const Budget budget(options);
  math::Meter meter(budget, 3'000'000);
  const plan::Plan plan = plan::makePlan(exact::simplified(program, {}), {.keeping = keeping});
  if (keeping == Keeping::InTwoSides && plan.exchanges.empty()) return std::nullopt;
  exact::Engine<double> engine(plan, {1e-15, options.maxSteps, budget.memory()}, meter);
  try {
    const exact::Outcomes<double> play = engine.play();
    Played played{{}, math::approximate(play.unresolved)};
    for (const auto& records : play.records) {
      const ir::OutputSite& site = program.rules->outputs[records.site];
      for (std::size_t i = 0; i < records.size(); ++i) {
        played.weights[site.pieces[0] + " = " + ir::describe(*site.type, records.row(i)).toString()] +=
            records.weights[i];
      }
    }
    return played;
  } catch (const ir::PlacedFault&) {
    return Played{.isFaulty = true};
  } catch (const exact::WrongPlan&) {
    return std::nullopt;
  } catch (const Obstacle&) {
    return std::nullopt;
  }
}

std::optional<Played> playedByForce(const ir::Program& program) {
  try {
    const Odds odds = bruteForce(program, nullptr, {0, 2000, 400});
    if (odds.unresolved > 0) return std::nullopt;
    Played played;
    for (const auto& [label, recorded] : odds.outputs) {
      for (const auto& [value, p] : recorded.rows)
        played.weights[label + " = " + value.toString()] = p * recorded.perPlay;
    }
    return played;
  } catch (const Error& error) {
    return error.kind() == Error::Kind::Fault ? std::optional(Played{.isFaulty = true}) : std::nullopt;
  }
}

void expectPlansAgree(Keeping keeping, const Grammar& grammar, std::string_view story, std::uint64_t models) {
  std::uint64_t compared = 0;
  std::uint64_t forced = 0;
  const auto phraseAt = [&](std::uint64_t seed) {
    std::mt19937_64 random(seed);
    return grow(grammar, story, random);
  };
  const auto complaintOf = [&](const std::string& text, bool counts) -> std::string {
    const ir::Program program = compiler::compile({"test.odds", text}, {});
    std::optional<Played> found = playedBy(program, keeping);
    if (!found) return {};
    std::optional<Played> wanted = playedByForce(program);
    forced += counts && wanted ? 1 : 0;
    if (!wanted) wanted = playedBy(program, Keeping::Together);
    if (!wanted) return {};
    compared += counts ? 1 : 0;
    if (found->isFaulty != wanted->isFaulty) return "faults: only one has any";
    const double cut = found->unresolved + wanted->unresolved;
    if (found->unresolved > 1e-12) return "cut: too much";
    if (cut == 0 && found->weights.size() != wanted->weights.size()) return "rows: other ones are possible";
    for (const auto& [row, weight] : found->weights) wanted->weights.try_emplace(row);
    for (const auto& [row, weight] : wanted->weights) {
      if (std::abs(found->weights[row] - weight) > 1e-12 * weight + 100 * cut)
        return fmt::format("weights: {} has {}, not {}", row, found->weights[row], weight);
    }
    return {};
  };
  LongSearch{grammar, phraseAt, complaintOf}.run(setting("MODELS", models), compared);
  fmt::print("{} of {} were held against brute force\n", forced, compared);
  EXPECT_GE(forced * 20, compared);
}

TEST(KeptApart, RacesAgree) {
  const Grammar grammar{
      {'p', {3, {"1", "2", "3", "p", "p", "p % 3 + 1"}}},
      {'d',
       {3,
        {"d2", "d3", "(d3 - 1)", "(if d3 == 1 { 2 } else { 0 })", "2d2kh", "ladder($x)", "burst()",
         "(if chance(30%) { d2 } else { 1 })", "d(1 + abs($x) % 2)"}}},
      {'x',
       {3,
        {"at[$p]", "a", "b", "s.hp", "at.max()", "at.min()", "max(a, b)", "min(a, b, 2)", "at.sum()",
         "max($x, $x)", "min($x, $x)", "($x - $x)", "at.count(> 1)", "(if $c { $x } else { $x })"}}},
      {'c',
       {3,
        {"$x >= 3", "a < 2", "b > 1", "$x < $x", "$x <= $x", "2 < $x", "$x == $x", "($c and $c)",
         "($c or $c)", "at.any(>= 3)", "at.all(< 2)", "d2 == 1"}}},
      {'m',
       {4,
        {"at[$p] += $d", "a += $d", "b += $d", "s.hp += $d", "$m; $m", "$m; $m", "if $c { $m }",
         "if $c { $m } else { $m }", "at = at.map(x => x + d2)", "if d3 == 1 { a = 0 }", "if $c { break }",
         "if true { let r = d2; a += r; b -= r - 2 }", "s.hp = min(4, max(s.hp, $x))",
         "for i in 1..3 { at[i] += d2 - 1; if at[i] >= 3 and w == 0 { w = i } }",
         "if d2 == 1 { s.hp += d2; s.doses += 1 }", "output $x as \"inside\"",
         "if $c { p = p % 3 + 1; continue }", "if a > 5 { at[a] = 0 }", "at = at[2..] + [at[1]]"}}},
      {'l',
       {3,
        {"for turn in 1..1 + d2", "while rounds < 2", "while rounds < 2 and w == 0",
         "while rounds < 4 and max(a, b, at.max()) < 4",
         "while a < 3 and b < 3 and at.all(< 4) and s.hp < 4 and d3 > 1"}}},
      {'o',
       {3,
        {"$x", "$c", "rounds", "w", "at", "s", "at.index_of(== at.max())", "at.sorted()", "(a, b)",
         "[x + y for (x, y) in zip(at, [a, b])]"}}}};
  expectPlansAgree(Keeping::Apart, grammar, R"(
struct Side { name: Text, hp: Int, doses: Int }
fn ladder(square) { [1: 2, 3: 0, 4: 1].get(square, default: 1) }
fn burst() { var n = 0; while n < 2 and d2 == 1 { n += 1 }; n }
var at = [0, 0, 0]; var a = 0; var b = d2 - 1; var s = Side("x", 0, 0); var p = 1; var w = 0; var rounds = 0
$l { rounds += 1; $m; $m; p = p % 3 + 1 }
output $o as "first"
if $c { output $o as "second" }
)",
                   60);
}

TEST(KeptApart, RacesWithExtraTurnsAgree) {
  const Grammar grammar{{'n', {3, {"2", "3", "7"}}},
                        {'m',
                         {2,
                          {"at[p] += r", "at[p] += 1", "at[p] += r - 1", "at[p] += r; output r as \"roll\"",
                           "at[p] += r; if at[1] == at[2] { at[3] += 1 }", "at[p] += r; flag = not flag"}}},
                        {'c', {2, {"r != 2", "d2 == 1", "r == 1 or flag", "at[p] % 2 == 0"}}},
                        {'o', {2, {"p", "at[1]", "at", "at.max() - at.min()", "flag"}}}};
  expectPlansAgree(Keeping::ApartInTurn, grammar, R"(
var at = [0, 0, 0]; var p = 1; var flag = false
loop { let r = d2; $m; if at[p] >= $n { break }; if $c { p = p % 3 + 1 } }
output $o as "first"
)",
                   20);
}

TEST(KeptApart, BattlesAgree) {
  const Grammar grammar{
      {'x',
       {2,
        {"d6 - 1", "d6", "(a + 5)d3.count(1)", "(a + 4)d6.count(>= 5) + d2 - 1", "d(a + 5) - 1",
         "units.count(u => d6 <= u) + d4 - 1", "a * (d7 - 2)"}}},
      {'y', {2, {"d8 - 1", "d9 - 1", "(b + 5)d2.count(1)", "d(b + 5) - 1", "d6 - 1 + x % 2", "d6 + d3 - 2"}}},
      {'h',
       {2,
        {"a -= y", "a -= 2 * y", "a = max(0, a - y)", "units = units[y + 1..]; a = units.size()",
         "a = min(6, a - y + 1)", "if y > 1 { a -= y - 1 }", "a -= y + b % 2", "a -= y * x",
         "a -= [0, 1, 2, 3, 4, 5, 6, 7][y + 1]"}}},
      {'k',
       {2,
        {"b -= x", "b -= 2 * x", "b = max(0, b - x)", "b = min(5, b - x)", "b -= x // 2",
         "if x > 0 { b -= d2 + 1 }"}}},
      {'e',
       {2, {"", "rounds += 1", "output a as \"inside\"", "if a == b { break }", "output a + b as \"both\""}}},
      {'l', {2, {"loop", "for turn in 1..d2", "while rounds < 3", "for turn in 1..20"}}},
      {'n', {3, {"1", "2", "4"}}},
      {'o', {3, {"a", "b", "a - b", "rounds", "a > 0"}}}};
  expectPlansAgree(Keeping::InTwoSides, grammar, R"(
var units = [1, 1, 2, 3, 4]; var a = $n; var b = $n; var rounds = 0
$l {
  if a <= 0 or b <= 0 { break }
  $e
  let x = $x; let y = $y
  $h
  $k
  $e
}
output $o as "first"; output $o as "second"
)",
                   30);
}

}  // namespace
}  // namespace oddsworth::testing

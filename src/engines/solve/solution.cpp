#include "engines/solve/solution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engines/exact/retries.hpp"
#include "engines/exact/tails.hpp"
#include "engines/game/growth.hpp"
#include "engines/game/row_graph.hpp"
#include "engines/solve/row_sweeps.hpp"

namespace oddsworth::solve {
namespace {

// A few seconds.
constexpr std::uint64_t workForAFraction = 100'000'000;
// For following a tail further: one that is seen to move the goal, and one that only might.
constexpr std::uint64_t workToSettle = 10'000'000;
constexpr std::uint64_t workToBeSure = 1'000'000;
// A tail that was cut might have been worth this many times the largest value that was met, in all its rolls,
// and as much again for each step of the longest play.
constexpr double cutAllowance = 1000;
// The allowance for a tail is a thousand times what it seems to hold, so this share of the goal is harmless.
constexpr double harmlessTail = 1e-6;
// What is harmless beside a goal of 0.
constexpr double vanishingTail = 1e-30;

std::array<bool, 2> whoChooses(const ir::Function& play, const game::Game& game) {
  const std::array<bool, 2>& witnessed = game.outline.tactics.witnessed;
  std::array<bool, 2> chooses{game.firstChooses || witnessed[0], game.secondChooses || witnessed[1]};
  ir::visitNodes(play.body, [&](const ir::Node& node) {
    if (node.op != ir::Op::Choose) return;
    chooses[0] |= constantOf(play, node.arguments[1]) == 1;
    chooses[1] |= constantOf(play, node.arguments[1]) == 2;
  });
  return chooses;
}

// `isFirsts` is whether the goal goes the way that the first player wants.
Valueless valueless(const ir::Rules& rules, const game::Game& game, NoValue::Reason reason,
                    std::uint32_t node, bool isFirsts) {
  const std::string goal = rules.goals.size() == 1
                               ? fmt::format("the goal `{}`", rules.sources.text(rules.goals[0].span))
                               : "the goal";
  if (reason == NoValue::Reason::Unsettled) {
    return {rules.sources.diagnose(
        Cause::Endless, rules.goals[0].span,
        fmt::format("{} has no settled total: a play may never end, and it goes up and down for ever", goal),
        "make sure that the play ends, as with a limit on the number of turns")};
  }
  const bool rises = isFirsts == (ir::signOfGoal(rules) > 0);
  const char* who = isFirsts             ? "best play can"
                    : game.secondChooses ? "player 2 can"
                                         : "every way of playing may";
  Diagnostic why =
      rules.sources.diagnose(Cause::Endless, rules.goals[0].span,
                             fmt::format("{} is unbounded: {} go on {} it without limit", goal, who,
                                         rises ? "adding to" : "lowering"),
                             "give the repetition a cost, a risk or a limit on the number of turns");
  const game::Subgame& play = game.subgames[0];
  if (game::isChoice(play.turns[node])) {
    const ir::ChoiceSite& site = rules.choices[game.outline.marks[play.details[node]].site];
    why.related.push_back(rules.sources.diagnose(Cause::Endless, site.span,
                                                 fmt::format("the choice `{}` keeps it going", site.name)));
  }
  return {why, true};
}

void allowForTails(const game::Game& game, Values& values) {
  if (game.cut == 0) return;
  double largest = 1;
  const auto meet = [&](const Vector<double>& amounts) {
    for (const double amount : amounts) largest = std::max(largest, std::abs(amount));
  };
  meet(values.values);
  for (const game::Subgame& subgame : game.subgames) meet(subgame.rewards.amounts());
  if (game.rows) meet(game.rows->rewards);
  values.tailError = game.cut * (cutAllowance + static_cast<double>(values.steps)) * largest;
  values.error += values.tailError;
}

Solution attempt(const ir::Program& program, const Solving& solving, const game::Tactics& tactics,
                 const Budget& budget) {
  const ir::Rules& rules = *program.rules;
  // If playing in place turns out too large, the rules are tried with their summaries after all.
  math::Meter meter(budget, solving.mostWork / (tactics.plan.playsInPlace ? 2 : 1));
  meter.keepQuiet();
  Solution made{{game::makeOutline(program, solving.asWritten, tactics)}};
  made.sign = ir::signOfGoal(rules);
  try {
    game::explore(made.game, solving.exploring, budget, meter);
    made.chooses = whoChooses(program.functions[0], made.game);
    made.values = made.game.rows ? sweepRows(made.game, solving.threads, budget, meter)
                                 : findValues(made.game, !made.chooses[0] || !made.chooses[1], budget, meter);
    allowForTails(made.game, made.values);
    // They are done with, and take most of the rows' memory.
    if (made.game.rows) made.game.rows->links = Vector<game::RowGraph::Link>();
  } catch (const NoValue& noValue) {
    throw valueless(rules, made.game, noValue.reason, noValue.node, !made.chooses[1]);
  } catch (const Fault& fault) {
    throw Error(Error::Kind::Fault, ir::diagnose(rules, rules.goals[0].span, fault));
  } catch (const Error& error) {
    const bool hasRange = rules.goalIsChance && !made.game.outline.early.inParts && !made.game.rows;
    if (error.kind() == Error::Kind::Interrupted && hasRange && solving.soFar != nullptr)
      *solving.soFar = boundChance(made.game, made.sign);
    throw;
  }
  if (isUnbounded(made.termination()))
    throw valueless(rules, made.game, NoValue::Reason::Boundless, 0, made.termination() == Rises);
  made.work = meter.work();
  return made;
}

Solution keepTrying(const ir::Program& program, const Solving& solving, game::Tactics tactics,
                    const Budget& budget) {
  for (;;) {
    try {
      return attempt(program, solving, tactics, budget);
    } catch (const game::Retry& retry) {
      tactics = retry.tactics;
    } catch (const game::OutOfReach&) {
      if (!std::exchange(tactics.plan.playsInPlace, false)) throw;
    } catch (const Obstacle& obstacle) {
      if (std::exchange(tactics.plan.playsInPlace, false) || exact::tryAnotherPlan(tactics.plan, obstacle))
        continue;
      if (!obstacle.isTooBig()) throw game::OutOfReach{exact::describe(obstacle, program.rules->sources)};
      throw game::OutOfReach{
          diagnose(Cause::OutOfReach,
                   fmt::format("its positions lead back to each other in too many ways to solve {}",
                               obstacle.isMemory() ? "in the memory allowed" : "quickly"),
                   game::allowMoreToSolve(obstacle.isMemory()))};
    }
  }
}

// Nothing if this way of solving it does not work, which is no news about the rules.
std::optional<Solution> tryAnotherWay(const ir::Program& program, const Solving& solving,
                                      const game::Tactics& tactics, const Budget& budget) {
  try {
    return keepTrying(program, solving, tactics, budget);
  } catch (const game::OutOfReach&) {
    return std::nullopt;
  } catch (const Valueless&) {
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    return std::nullopt;
  }
}

bool hasHarmlessTail(const Solution& solution, double least) {
  return solution.values.tailError <= std::max(harmlessTail * std::abs(solution.value()), least);
}

// Cuts later and later, as engines/exact/tails.hpp explains, until the goal stops moving.
Solution settled(Solution found, const ir::Program& program, const Solving& solving, const Budget& budget) {
  const bool isSeen = !hasHarmlessTail(found, vanishingTail);
  if (!isSeen && (found.work > workToBeSure || !exact::mayLeap(program))) return found;
  Solving deeper{solving.asWritten, solving.exploring,
                 std::min(solving.mostWork, isSeen ? 4 * found.work + workToSettle : 4 * workToBeSure),
                 solving.threads};
  // A goal near 0 needs only to be known to a billionth, unless following it shows that it grows.
  found.isSettled = hasHarmlessTail(found, harmlessTail / 1000);
  while (const std::optional<double> cut = exact::deeperCut(deeper.exploring.tolerance)) {
    deeper.exploring.tolerance = *cut;
    std::optional<Solution> again = tryAnotherWay(program, deeper, found.game.outline.tactics, budget);
    if (!again) break;
    found = std::move(*again);
    found.isSettled = hasHarmlessTail(found, vanishingTail);
    if (found.isSettled) break;
  }
  return found;
}

}  // namespace

Solving solvingWith(const Options& options, game::AsWritten asWritten, std::uint64_t mostWork) {
  return {std::move(asWritten),
          {.fractions = options.fractions, .maxSteps = options.maxSteps, .rows = game::RowUse::WhereTheyPay},
          mostWork,
          threadCount(options)};
}

double Solution::tidy(double value) const {
  const ir::Rules& rules = *game.outline.parts[0].plan.program.rules;
  // A chance is a sum of terms of one sign, so even a tiny one is more than rounding.
  if (!rules.goalIsChance) return std::abs(value) <= values.error && game.cut == 0 ? 0 : value + 0.0;
  return value >= 1 - values.error ? 1 : value + 0.0;
}

std::string Solution::fraction() const {
  const std::string& text = values.fraction;
  if (sign > 0 || text.empty() || text == "0") return text;
  return text[0] == '-' ? text.substr(1) : "-" + text;
}

std::uint64_t Solution::positions() const {
  // Subgames are shared, so they are in no order that a plain loop could use.
  std::vector<std::optional<std::uint64_t>> counts(game.subgames.size());
  const std::function<std::uint64_t(std::uint32_t)> countOf = [&](std::uint32_t number) {
    if (counts[number]) return *counts[number];
    const game::Subgame& subgame = game.subgames[number];
    std::uint64_t count = 0;
    for (std::uint32_t node = 0; node < subgame.nodes; ++node) {
      if (subgame.turns[node] == Turn::Subgame) count += countOf(subgame.details[node]);
      if (game::isChoice(subgame.turns[node]) && subgame.endEdge(node) - subgame.firstEdge(node) > 1) ++count;
    }
    return *(counts[number] = count);
  };
  if (!game.rows) return countOf(0);
  std::uint64_t count = 0;
  for (const game::RowGraph::Stretch& stretch : game.rows->stretches) {
    const std::uint64_t each = stretch.turn == Turn::Subgame                       ? countOf(stretch.detail)
                               : game::isChoice(stretch.turn) && stretch.edges > 1 ? 1
                                                                                   : 0;
    count += each * game::countOf(stretch.lanes);
  }
  return count;
}

Solution solve(const ir::Program& program, const Solving& solving, const Budget& budget) {
  const math::FlushTiny flush;
  game::Tactics tactics;
  tactics.usesStandIns = solving.usesStandIns;
  if (solving.exploring.fractions) tactics.subgames = game::Subgames::None;
  Solution found = keepTrying(program, solving, tactics, budget);
  if (found.game.cut == 0) return found;
  if (solving.exploring.fractions) {
    // A cut tail leaves no fraction. If its total only feeds the goal, the roll can be solved as a cycle.
    tactics.earnsInsideRolls = true;
    const Solving briefly{solving.asWritten, solving.exploring, std::min(solving.mostWork, workForAFraction)};
    std::optional<Solution> whole = tryAnotherWay(program, briefly, tactics, budget);
    if (whole && whole->game.cut == 0) return std::move(*whole);
  }
  return program.rules->goalIsChance ? std::move(found) : settled(std::move(found), program, solving, budget);
}

}  // namespace oddsworth::solve

#include "engines/solve/best_play.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/plan/steps.hpp"
#include "engines/solve/own_goals.hpp"
#include "engines/solve/players.hpp"
#include "support/base/endless.hpp"

namespace oddsworth::solve {
namespace {

// A simulation that unfolds this many edges takes a few seconds.
constexpr std::uint64_t mostUnfoldedEdges = 400'000'000;

}  // namespace

Diagnostic unsolvable(Diagnostic why, const Options& options) {
  why.message = "best play cannot be solved: " + why.message;
  if (options.method != Method::Exact && !options.fractions) return why;
  Hint(why).then("\n", Remedy{"{} estimates good play in a game of any size", "look_ahead"}).giveTo(why);
  throw Error(Error::Kind::Limit, why);
}

BestPlay::BestPlay(const ir::Program& program, const ir::KnobValues& knobs, Wanted wanted,
                   const Options& options, const Budget& budget)
    : knobs_(knobs),
      options_(options),
      budget_(budget),
      sides_(std::move(wanted.sides)),
      spared_(std::move(wanted.spared)),
      open_(withChoices(withAGoal(program), knobs, wanted.events)),
      held_(readAsWritten(*program.rules, options.asWritten)),
      mostWork_(workAllowed(options, wanted.mostWork)),
      goal_(goalOf(*program.rules, Goal::Play::Best)) {
  if (!wanted.everyValue) stopAtThresholds();
  // The sides already leave out whoever is held.
  if (!sides_.empty()) held_.first = held_.second = false;
  if (options.lookAhead && options.fractions)
    refuse(Cause::NoFraction, "looking ahead cannot give exact fractions", leaveOut("fractions"));
  const ir::Function& play = open_.functions[0];
  std::array<bool, 2> mayChoose{};
  ir::visitNodes(play.body, [&](const ir::Node& node) {
    if (node.op != ir::Op::Choose) return;
    mayChoose[0] |= constantOf(play, node.arguments[1]).value_or(1) == 1;
    mayChoose[1] |= constantOf(play, node.arguments[1]).value_or(2) == 2;
  });
  hasTwoPlayers_ = mayChoose[1];
  goal_.game = describeGame(*program.rules, mayChoose, options.asWritten);
  if (program.rules->choices.empty()) {
    notes_.push_back(
        diagnose(Cause::NoEffect, "these rules have no `choose`, so there is only one way to play them"));
  }
  try {
    // The comparisons come first, as they are quick and they bound the answer.
    if (wanted.comparisons) compareWithDefaults();
    if (options.lookAhead || !solveExactly(wanted.isPlayed)) {
      if (wanted.comparisons)
        rolloutWorths_ = std::make_unique<RolloutWorths>(open_, held_, options_, budget_);
      isUnsolved_ = true;
    } else if (wanted.comparisons) {
      findLosses();
    }
    const std::array<bool, 2> chooses =
        perfect_ && !(held_.first && held_.second) ? perfect_->solution().chooses : mayChoose;
    goal_.game = describeGame(*program.rules, chooses, options.asWritten);
    if (sides_.empty()) noteIdlePlayers(chooses);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Interrupted || !wanted.comparisons) throw;
    played_.reset();
    keepBoundsSoFar();
  }
}

ir::Program BestPlay::withChoices(const ir::Program& program, const ir::KnobValues& knobs,
                                  passes::Events events) {
  return game::withChoices(forTwoSides(refusingOtherPlayers(program, options_.asWritten)), knobs, events,
                           &trails_, spared_.lists);
}

ir::Program BestPlay::forTwoSides(ir::Program program) const {
  return sides_.empty() ? std::move(program) : betweenSides(sides_, std::move(program));
}

// Returns whether that changed the rules.
bool BestPlay::stopAtThresholds() {
  if (std::exchange(hasStoppedAtThresholds_, true)) return false;
  plan::Techniques unused;
  capped_ = plan::stopAtThresholds(open_, {.forSolver = true}, unused);
  return !capped_.empty();
}

std::optional<Goal::Figure> BestPlay::tryToSolve(const game::AsWritten& held, std::uint64_t mostWork) {
  try {
    return figureOf(solve(open_, solvingWith(options_, held, mostWork), budget_));
  } catch (const Valueless&) {
    return Goal::Figure{};
  } catch (const game::OutOfReach&) {
    return std::nullopt;
  }
}

void BestPlay::compareWithDefaults() {
  Options exactIfQuick = options_;
  if (options_.method == Method::Simulate) exactIfQuick.method = Method::Auto;
  std::uint64_t plays = 0;
  goal_.asWritten = asWritten(open_, exactIfQuick, budget_, plays, notes_);
  if (hasTwoPlayers_ && !options_.lookAhead) findReplies(workForComparisons);
}

void BestPlay::findReplies(std::uint64_t mostWork) {
  for (std::size_t player = 0; player < replies_.size(); ++player) {
    game::AsWritten held = held_;
    if (replies_[player] || std::exchange(player == 0 ? held.first : held.second, true)) continue;
    replies_[player] = tryToSolve(held, mostWork);
  }
}

bool BestPlay::solveExactly(bool isPlayed) {
  Solving all = solvingWith(options_, held_, mostWork_);
  all.exploring.keepsPositions = isPlayed;
  all.usesStandIns = spared_.allowsStandIns;
  all.soFar = &soFar_;
  try {
    perfect_ = std::make_unique<Perfect>(solve(open_, all, budget_), held_);
  } catch (const Valueless& valueless) {
    if (valueless.isUnbounded) throw Endless(Error::Kind::Fault, valueless.why);
    throw Error(Error::Kind::Fault, valueless.why);
  } catch (const game::OutOfReach& refusal) {
    if (stopAtThresholds()) return solveExactly(isPlayed);
    if (refusal.isInfinite) throw Error(Error::Kind::Fault, refusal.why);
    notes_.push_back(unsolvable(refusal.why, options_));
    return false;
  }
  const Solution& solution = perfect_->solution();
  goal_.total = figureOf(solution);
  const double error = solution.values.error;
  const double found = solution.values.values[0] * solution.sign;
  goal_.low = std::max(found - error, goal_.isChance ? 0 : -HUGE_VAL);
  goal_.high = std::min(found + error, goal_.isChance ? 1 : HUGE_VAL);
  goal_.total.value = std::clamp(solution.value(), std::min(*goal_.low, *goal_.high), *goal_.high);
  goal_.positions = solution.positions();
  if (mayNotEnd()) notes_.push_back(endlessBestPlay());
  if (!solution.isSettled) throw Error(Error::Kind::Fault, unsettledGoal(*open_.rules, "under best play"));
  if (options_.fractions && solution.fraction().empty()) notes_.push_back(lackOfAFraction("under best play"));
  played_ = playedBy(*perfect_, open_);
  return true;
}

void BestPlay::noteIdlePlayers(std::array<bool, 2> chooses) {
  for (const std::string& name : options_.asWritten) {
    if (std::ranges::count(open_.rules->choices, name, &ir::ChoiceSite::name) != 0) continue;
    if ((name != "1" && name != "2") || chooses[name == "1" ? 0 : 1]) continue;
    notes_.push_back(diagnose(
        Cause::NoEffect,
        fmt::format("player {} never comes to a choice, so holding them to the defaults changes nothing",
                    name),
        "a `choose` is player 1's unless its `by:` says otherwise"));
  }
}

void BestPlay::findLosses() {
  const Solution& solution = perfect_->solution();
  const game::Game& game = solution.game;
  const bool areOpposed = game.firstChooses && game.secondChooses;
  if (areOpposed) findReplies(mostWork_);
  for (std::size_t player = 0; player < (game.secondChooses ? 2U : 1U); ++player) {
    const bool chooses = player == 0 ? game.firstChooses : game.secondChooses;
    const Goal::Figure held = !chooses     ? goal_.total
                              : areOpposed ? replies_[player].value_or(Goal::Figure{})
                                           : *goal_.asWritten;
    goal_.losses.push_back(lossOf(goal_.total, held, player == 0 ? solution.sign : -solution.sign));
  }
}

// Holding a player to the defaults can only do that player harm.
void BestPlay::keepBoundsSoFar() {
  if (goal_.low) return;
  const bool maximizes = ir::signOfGoal(*open_.rules) > 0;
  const bool defaultsEnd = goal_.asWritten && goal_.asWritten->method == Method::Exact && notes_.empty();
  if (!hasTwoPlayers_ && defaultsEnd) replies_[0] = goal_.asWritten;
  for (std::size_t player = 0; player < replies_.size(); ++player) {
    const std::optional<Goal::Figure>& reply = replies_[player];
    if (reply && reply->bounded) (maximizes == (player == 0) ? goal_.low : goal_.high) = reply->value;
  }
  if (!goal_.isChance) return;
  goal_.low = std::max(goal_.low.value_or(0), soFar_.low);
  goal_.high = std::min(goal_.high.value_or(1), soFar_.high);
}

Options BestPlay::forPlaying() const {
  Options options = options_;
  if (wasInterrupted()) return options;
  if (!options.plays && !options.precision) {
    const std::uint64_t unfolding = mostUnfoldedEdges / (perfect_->largestSubgame() + 1);
    const std::uint64_t stepping =
        mayNotEnd() ? mostPlays : affordablePlays(played(), options, budget_).value_or(mostPlays);
    if (std::min(unfolding, stepping) < mostPlays)
      options.plays = std::max(std::min(unfolding, stepping), fewestPlays);
  }
  return options;
}

}  // namespace oddsworth::solve

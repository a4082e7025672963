// Answers that have a goal in them.

#include <fmt/core.h>

#include <algorithm>

#include "engines/advise/advise.hpp"
#include "engines/advise/counters.hpp"
#include "engines/advise/mixes.hpp"
#include "engines/solve/own_goals.hpp"
#include "language/syntax/characters.hpp"
#include "questions/measures/goal_measures.hpp"
#include "questions/odds/answer.hpp"
#include "questions/odds/good_play.hpp"
#include "questions/odds/interruptible.hpp"
#include "questions/odds/knob_values.hpp"
#include "questions/odds/odds.hpp"
#include "questions/odds/question.hpp"
#include "questions/odds/seated.hpp"

namespace oddsworth::odds {
namespace {

// `work` may be cut short, as the goal is already known.
void unlessInterrupted(Answer& answer, const std::function<void()>& work) {
  if (!answer.interrupted && !runsToTheEnd(work)) answer.interrupted = true;
}

void addGoal(Answer& answer, const Goal& goal, const std::vector<Diagnostic>& notes, const ir::Rules& rules,
             const ir::KnobValues& knobs, const Options& options) {
  Result& result = answer.result;
  result.knobs = describeKnobs(rules, knobs);
  result.goal = goal;
  result.method =
      result.outputs.empty() || result.method == goal.total.method ? goal.total.method : Method::Mixed;
  if (goal.total.method == Method::Simulate) result.plays = result.plays.value_or(goal.plays);
  if (result.plays || (goal.asWritten && goal.asWritten->method == Method::Simulate))
    result.seed = options.seed;
  answer.notes.insert(answer.notes.begin(), notes.begin(), notes.end());
}

Strategy strategyOf(const nash::Solution& solution, const StrategyOptions& wanted, const Budget& budget) {
  Strategy strategy;
  if (wanted.summary || !wanted.at.empty()) advise::tellMixes(solution, wanted.at, budget, strategy);
  if (wanted.writeTable) advise::writeTable(solution, budget, wanted.writeTable);
  if (wanted.facts) strategy.facts = advise::factsOf(solution, budget);
  return strategy;
}

std::optional<Strategy> strategyOf(const solve::BestPlay& best, const StrategyOptions& wanted,
                                   const Options& options, const Budget& budget, Answer& answer) {
  if (best.wasInterrupted()) return std::nullopt;
  const bool isSolved = best.perfect() != nullptr;
  Strategy strategy;
  strategy.leavesOutTotal = isSolved && best.perfect()->game().outline.early.beforeChoices;
  if (!wanted.at.empty()) advise::adviseAt(best, wanted.at, budget, strategy, answer.notes);
  if (wanted.writeTable) advise::writeTable(best, budget, wanted.writeTable);
  if (isSolved && (!wanted.at.empty() || wanted.writeTable) &&
      !best.perfect()->game().outline.standIns.empty()) {
    answer.notes.push_back(
        diagnose(Cause::NoEffect,
                 "each position stands for all that the rules treat alike, such as "
                 "the same items in another order, or cards that differ only in what is never read"));
  }
  if (isSolved && (!wanted.at.empty() || wanted.writeTable) && !best.capped().empty()) {
    answer.notes.push_back(diagnose(
        Cause::NoEffect, (wanted.at.empty() ? "in the table, " : "") + advise::wordsForThresholds(best)));
  }
  if (wanted.maps && isSolved) strategy.maps = advise::mapsOf(best, wanted.at, budget);
  if (wanted.facts && isSolved) strategy.facts = advise::factsOf(best, budget);
  if (wanted.summary) advise::summarise(best, options, budget, strategy);
  return strategy;
}

std::optional<Strategy> strategyOf(const GoodPlay& good, const StrategyOptions& wanted,
                                   const Options& options, const Budget& budget, Answer& answer) {
  if (good.equilibrium() != nullptr) return strategyOf(*good.equilibrium(), wanted, budget);
  // A time limit that the bots have used up leaves their plays as the whole answer.
  if (good.twoSided() == nullptr || (good.isLeftToBots() && budget.outOfTime())) return Strategy{};
  return strategyOf(*good.twoSided(), wanted, options, budget, answer);
}

[[noreturn]] void refusePositions(const GoodPlay& good, const Options& options) {
  std::vector<Diagnostic> reasons{diagnose(
      Cause::OutOfReach,
      "only a game that has been solved can be asked about its positions, and this one was only estimated",
      Remedy{.text = "{} shows what the bots do in one play", .option = "look_ahead", .command = "trace"})};
  reasons[0].related = good.notes();
  throw Error(options.lookAhead ? Error::Kind::Fault : Error::Kind::Limit, std::move(reasons));
}

Answer answerByBots(const GoodPlay& good, const ir::Program& program, const ir::KnobValues& knobs,
                    const Sites& sites, const Options& options, const Budget& budget) {
  Answer answer = answerWithSeats(program, knobs, sites, options, budget);
  answer.result.goal->asWritten = good.goal().asWritten;
  answer.notes.insert(answer.notes.begin(), good.notes().begin(), good.notes().end());
  return answer;
}

std::vector<Counter> countersOf(const GoodPlay& good, const ir::Rules& rules, const Budget& budget) {
  if (good.equilibrium() != nullptr) return countersIn(*advise::graphOf(*good.equilibrium()), rules, budget);
  const solve::Perfect* perfect = good.twoSided() != nullptr ? good.twoSided()->perfect() : nullptr;
  return perfect != nullptr ? countersIn(*advise::graphOf(*perfect), rules, budget) : std::vector<Counter>{};
}

Answer outputsUnder(const GoodPlay& good, const ir::KnobValues& knobs, const Sites& sites,
                    const Budget& budget) {
  const Options options = good.forPlaying();
  const bool mayBeKnown =
      good.equilibrium() != nullptr && options.method != Method::Simulate && !options.explain;
  return answerOutputs(good.played(), knobs, sites, options, budget,
                       mayBeKnown ? good.equilibrium()->outputs(sites) : std::nullopt);
}

/// The goal and the outputs under this strategy.
Answer answerUnder(const GoodPlay& good, const ir::Program& program, const ir::KnobValues& knobs,
                   const Sites& sites, const Options& options, const Budget& budget) {
  if (good.isLeftToBots()) return answerByBots(good, program, knobs, sites, options, budget);
  Answer answer{.interrupted = good.wasInterrupted()};
  unlessInterrupted(answer, [&] {
    if (!sites.empty()) answer = outputsUnder(good, knobs, sites, budget);
  });
  addGoal(answer, good.goal(), good.notes(), *program.rules, knobs, options);
  answer.result.players = good.players();
  return answer;
}

}  // namespace

bool asksForGoal(const ir::Rules& rules, const Options& options) {
  return options.best || options.lookAhead || (rules.outputs.empty() && !rules.goals.empty()) ||
         std::ranges::any_of(options.only, [&](const std::string& label) { return isGoal(rules, label); });
}

Answer answerWithGoal(const ir::Program& program, const ir::KnobValues& knobs, const Sites& sites,
                      const Options& options, const Budget& budget) {
  if (options.best)
    return answerUnder(GoodPlay(program, knobs, {.isPlayed = !sites.empty()}, options, budget), program,
                       knobs, sites, options, budget);
  std::vector<Diagnostic> notes;
  solve::Goals goals = solve::goalsAsWritten(program, knobs, options, budget, notes);
  Answer answer;
  unlessInterrupted(answer, [&] {
    if (!sites.empty()) answer = answerOutputs(program, knobs, sites, options, budget);
  });
  addGoal(answer, goals.goal, notes, *program.rules, knobs, options);
  answer.result.players = std::move(goals.players);
  return answer;
}

bool isQuickToSolve(const ir::Program& program, Options options) {
  options.best = true;
  const BudgetInForce budget(options);
  return onDeepStack([&] {
    Interner interner;
    const ir::KnobValues knobs = setKnobs(program, options.set, interner);
    const ir::Program live = solve::withLiveGoals(program, knobs).value_or(program);
    return !GoodPlay(live, knobs, {.mostWork = solve::workForComparisons}, options, budget).isLeftToBots();
  });
}

Report solve(const ir::Program& program, StrategyOptions wanted, Options options, IfTooLarge ifTooLarge) {
  wanted.at = syntax::withPlainSigns(wanted.at);
  const ir::Rules& rules = *program.rules;
  if (!options.seats.empty())
    refuse(Cause::BadOption, "solving finds the best play for every seat", leaveOut("seats"));
  options.best = true;
  // A simulation cannot find the best strategy, so here it means the estimate.
  options.lookAhead |= options.method == Method::Simulate;
  const Sites sites = beginQuestion(rules, options);
  const solve::Spared spared =
      wanted.at.empty() ? solve::Spared{} : advise::checkConditions(rules, wanted.at);
  const BudgetInForce budget(options);
  std::vector<Answer> answers;
  std::optional<Strategy> strategy;
  onDeepStacks(1, [&] {
    Interner interner;
    const ir::KnobValues knobs = setKnobs(program, options.set, interner);
    const std::vector<Diagnostic> notes = notesFrom(eventsOf(program, knobs, Event::Kind::Note, budget));
    const ir::Program live = solve::withLiveGoals(program, knobs).value_or(program);
    const GoodPlay good(live, knobs,
                        {.comparisons = true, .spared = spared, .everyValue = !wanted.at.empty()}, options,
                        budget);
    if (good.isLeftToBots() && (!wanted.at.empty() || wanted.writeTable)) refusePositions(good, options);
    if (good.isLeftToBots() && ifTooLarge == IfTooLarge::Stop) {
      addGoal(answers.emplace_back(), good.goal(), good.notes(), rules, knobs, options);
      return;
    }
    Answer& answer = answers.emplace_back(answerUnder(good, live, knobs, sites, options, budget));
    answer.notes.insert(answer.notes.begin(), notes.begin(), notes.end());
    unlessInterrupted(answer, [&] {
      strategy = strategyOf(good, wanted, options, budget, answer);
      if (!strategy || !wanted.facts) return;
      strategy->counters = countersOf(good, rules, budget);
      for (const Counter& counter : strategy->counters)
        answer.notes.push_back(advise::noteOn(counter, rules));
    });
  });
  const bool interrupted = answers[0].interrupted;
  Report report = gather(rules, std::move(answers), options, interrupted);
  if (strategy) strategy->mixesWereAskedFor = !strategy->mixes.empty() && !wanted.at.empty();
  report.strategy = std::move(strategy);
  if (interrupted) markInterrupted(report);
  return report;
}

}  // namespace oddsworth::odds

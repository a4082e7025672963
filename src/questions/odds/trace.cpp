#include <fmt/core.h>

#include <algorithm>

#include "engines/bots/bots.hpp"
#include "engines/sights/narrator.hpp"
#include "engines/sights/watched_play.hpp"
#include "engines/simulate/simulate.hpp"
#include "engines/solve/own_goals.hpp"
#include "questions/measures/labels.hpp"
#include "questions/measures/statistics.hpp"
#include "questions/odds/answer.hpp"
#include "questions/odds/good_play.hpp"
#include "questions/odds/knob_values.hpp"
#include "questions/odds/odds.hpp"
#include "questions/odds/seated.hpp"
#include "support/base/threads.hpp"

namespace oddsworth::odds {
namespace {

// The play of this number or, with a test, the first that has a record that passes it.
struct Sought {
  std::uint64_t play = 1;
  simulate::RecordTest test{};
  std::string text{};
};

[[noreturn]] void refuseUnfound(const Sought& sought) {
  throw Error(
      Error::Kind::Limit,
      diagnose(Cause::NeverHappened, fmt::format("none of the plays that were tried has `{}`", sought.text),
               Hint("`run` shows whether it can happen")
                   .then("; ", Remedy{"if it is rare, try more with {}", "plays"})));
}

std::optional<Trace> tracePlay(const ir::Program& program, const ir::KnobValues& knobs,
                               const Options& options, const Budget& budget, const Sought& sought,
                               sights::Narrator& narrator, std::vector<Diagnostic>& notes) {
  std::optional<GoodPlay> best;
  if (options.best && !isSeated(options)) {
    best.emplace(narrator.program(), knobs, solve::Wanted{false, passes::Events::Kept}, options, budget);
    if (!best->goal().game.empty()) notes.push_back(diagnose(Cause::Assumed, best->goal().game));
    notes.insert(notes.end(), best->notes().begin(), best->notes().end());
  }
  if (isSeated(options) || (best && best->isLeftToBots())) {
    const std::optional<ir::Program> live = solve::withLiveGoals(program, knobs);
    const Seating seating(live ? *live : program, knobs, options, budget);
    return bots::replay(seating.program(), knobs, options, budget, sought.play, sought.test, narrator);
  }
  const ir::Program& played = best ? best->played() : narrator.program();
  const std::optional<std::uint64_t> play =
      sought.test ? simulate::findPlay(played, knobs, options, budget, sought.test) : sought.play;
  if (!play) return std::nullopt;
  return simulate::replay(played, knobs, options, budget, *play, narrator);
}

// A player may have had no turn in this play, so others are tried before they are said not to exist.
void checkViewer(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                 const Budget& budget, Slot lastPlayer) {
  const Slot viewer = *options.asPlayer;
  if (viewer >= 1 && viewer <= lastPlayer) return;
  lastPlayer = std::max(lastPlayer, sights::countPlayers(program, knobs, options, budget));
  if (viewer >= 1 && viewer <= lastPlayer) return;
  refuse(Cause::BadOption,
         fmt::format("there is no player {}: plays of these rules have {}", viewer,
                     lastPlayer == 1 ? "only player 1" : fmt::format("players 1 to {}", lastPlayer)),
         Remedy{"try {}", "as", std::to_string(lastPlayer)});
}

Report replay(const ir::Program& program, const Options& options, const Sought& sought) {
  checkSeats(*program.rules, options);
  if (options.story && options.asPlayer) {
    refuse(Cause::BadOption, "the story is told by `log` lines, which no player sees",
           Hint(leaveOut("story")).then(" or ", leaveOut("as", {}, "{}")));
  }
  Report report;
  report.notes = program.rules->notes;
  const BudgetInForce budget(options);
  onDeepStacks(1, [&] {
    Interner interner;
    const ir::KnobValues knobs = setKnobs(program, options.set, interner);
    report.results.push_back({describeKnobs(*program.rules, knobs), Method::Simulate});
    std::ranges::move(notesFrom(eventsOf(program, knobs, Event::Kind::Note, budget)),
                      std::back_inserter(report.notes));
    sights::Narrator narrator(program, options.asPlayer);
    report.trace =
        tracePlay(program, knobs, withoutUniformSeats(options), budget, sought, narrator, report.notes);
    if (!report.trace) refuseUnfound(sought);
    report.trace->asPlayer = options.asPlayer;
    if (options.asPlayer) checkViewer(program, knobs, options, budget, narrator.lastPlayer());
  });
  if (!report.trace->finished) {
    report.notes.push_back(diagnose(Cause::StepLimit,
                                    fmt::format("the play had not ended after {} steps", options.maxSteps),
                                    allowMore("max_steps")));
  }
  return report;
}

/// A Bool output's label alone asks for a play in which it is true.
Measure conditionOf(const ir::Rules& rules, Measure where) {
  if (where.kind == Measure::Kind::Chance) return where;
  const Sites sites = sitesGiving(rules, where.label);
  const auto isTruth = [&](std::size_t site) {
    return rules.outputs[site].type->form == ir::Type::Form::Bool;
  };
  if (where.kind != Measure::Kind::Mean || std::ranges::none_of(sites, isTruth)) {
    refuse(Cause::BadMeasure, fmt::format("`{}` is not something that happens in one play", where.text),
           fmt::format("compare the output with a value, as in `\"{}\" >= 10`", where.label));
  }
  where.test = Measure::Test::Equal;
  where.value = Value::ofBool(true);
  return where;
}

}  // namespace

Report trace(const ir::Program& program, std::uint64_t play, const Options& options) {
  if (play == 0) refuse(Cause::BadOption, "plays count from 1", Remedy{"try {}", "play", "1"});
  return replay(program, options, {play});
}

Report trace(const ir::Program& program, const Measure& where, const Options& options) {
  const Measure condition = conditionOf(*program.rules, where);
  const auto test = [&](const std::string& label, const Value& value) {
    return label == condition.label && fits(value, condition.test, condition.value);
  };
  return replay(program, options, {1, test, where.text});
}

}  // namespace oddsworth::odds

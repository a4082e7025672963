#include "questions/odds/seated.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/bots/best_seats.hpp"
#include "engines/bots/bots.hpp"
#include "engines/solve/best_play.hpp"
#include "engines/solve/own_goals.hpp"
#include "engines/solve/players.hpp"
#include "questions/odds/knob_values.hpp"

namespace oddsworth::odds {
namespace {

using bots::Seat;

bool areAll(const Options& options, std::string_view word) {
  return !options.seats.empty() && std::ranges::count(options.seats, word) == std::ssize(options.seats);
}

std::string wordsForSeat(const std::string& seat) {
  if (seat == "written") return "keeps to the defaults";
  if (seat == "random") return "picks at random";
  if (seat == "best") return "plays the best strategy";
  return seat == "bot" ? "is a bot" : fmt::format("is a bot of effort {}", seat.substr(seat.find(':') + 1));
}

std::string describeSeats(const ir::Rules& rules, const std::vector<Player>& players,
                          const Options& options) {
  if (options.seats.empty() && !rules.hasOwnGoals && !rules.mayHide())
    return solve::describeGame(rules, {true, players.size() > 1}, options.asWritten);
  std::string text;
  if (players.size() > 1 && std::ranges::count(players, "bot", &Player::seat) == std::ssize(players)) {
    text =
        players.size() == 2 ? "Bots play both seats" : fmt::format("Bots play all {} seats", players.size());
  } else {
    for (const Player& each : players)
      text +=
          fmt::format("{} {} {}", text.empty() ? "Player" : ", player", each.player, wordsForSeat(each.seat));
  }
  if (!bots::Seats(rules, options).has(Seat::Kind::Bot)) return text + ".";
  const bool raises = ir::signOfGoal(rules) > 0;
  text += rules.hasOwnGoals     ? ". A bot plays for its own player's goal"
          : players.size() == 1 ? fmt::format(", and plays to {} the goal", raises ? "raise" : "lower")
                                : fmt::format(". Player 1 wants the goal {} and player 2 wants it {}",
                                              raises ? "high" : "low", raises ? "low" : "high");
  return text + (rules.mayHide() ? ", knowing only what that player has seen." : "; nothing is hidden.");
}

std::vector<Output> outputsAskedFor(std::vector<records::Tallied> outputs, const ir::Program& program,
                                    const Sites& sites, const Options& options) {
  const ir::Rules& rules = *program.rules;
  for (const std::size_t site : sites) {
    const std::string& label = rules.outputs[site].pieces[0];
    const auto isIt = [&](const records::Tallied& each) { return each.heading.label == label; };
    if (rules.outputs[site].labelTypes.empty() && std::ranges::none_of(outputs, isIt))
      outputs.push_back({{label, site}, {label, Method::Simulate}});
  }
  keepOnly(options.only, outputs);
  std::vector<Output> asked = inOrder(std::move(outputs));
  markConditional(program, asked);
  return asked;
}

}  // namespace

Options withoutUniformSeats(Options options) {
  options.best |= areAll(options, "best");
  if (areAll(options, "best") || areAll(options, "written")) options.seats.clear();
  return options;
}

void checkSeats(const ir::Rules& rules, const Options& options) {
  if (options.seats.empty()) return;
  const bots::Seats seats(rules, options);
  if (seats.has(Seat::Kind::You))
    refuse(Cause::BadOption, "nobody is there to pick for `you`",
           Remedy{.text = "{} gives you a seat", .command = "play"});
  if (options.best || options.lookAhead) {
    refuse(Cause::BadOption, "the seats already say who plays how",
           leaveOut(options.lookAhead ? "look_ahead" : "best"));
  }
  if (areAll(options, "written") || areAll(options, "best")) return;
  if (options.fractions)
    refuse(Cause::NoFraction, "these seats are simulated, which cannot give exact fractions",
           leaveOut("fractions"));
  if (options.method == Method::Exact)
    refuse(Cause::BadOption, "these seats can only be simulated", leaveOut("method", "exact"));
}

Seating::Seating(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                 const Budget& budget)
    : program_(program), solving_(options) {
  const ir::Rules& rules = *program.rules;
  const bots::Seats seats(rules, options);
  if (seats.has(Seat::Kind::Bot)) solve::withAGoal(program);
  if (!seats.has(Seat::Kind::Best)) return;
  solving_.seats.clear();
  solving_.method = Method::Auto;
  if (!rules.mayHide() && !rules.hasOwnGoals) {
    best_ = std::make_unique<solve::BestPlay>(program, knobs, solve::Wanted{false, passes::Events::Kept},
                                              solving_, budget);
  }
  if (!best_ || best_->perfect() == nullptr) {
    Diagnostic why =
        diagnose(Cause::OutOfReach,
                 "`best` can sit beside other seats only in a game that is solved, for one player "
                 "or two opponents, with a single goal and nothing hidden",
                 "seat a `bot` there");
    if (best_) why.related = best_->notes();
    throw Error(Error::Kind::Limit, std::move(why));
  }
  withBest_ = bots::withBestDefaults(best_->open(), *best_->perfect(), seats);
}

Seating::~Seating() = default;

Answer answerWithSeats(const ir::Program& program, const ir::KnobValues& knobs, const Sites& sites,
                       const Options& options, const Budget& budget, const Help& help) {
  if (areAll(options, "written") || areAll(options, "best")) {
    const Options plain = withoutUniformSeats(options);
    return program.rules->goals.empty() && !plain.best ? answerOutputs(program, knobs, sites, plain, budget)
                                                       : answerWithGoal(program, knobs, sites, plain, budget);
  }
  if (options.fractions)
    refuse(Cause::NoFraction, "looking ahead cannot give exact fractions", leaveOut("fractions"));
  const Seating seating(program, knobs, options, budget);
  return answerOf(bots::playMany(seating.program(), knobs, options, budget, help), program, knobs, sites,
                  options);
}

Answer answerOf(bots::Tournament played, const ir::Program& program, const ir::KnobValues& knobs,
                const Sites& sites, const Options& options) {
  const ir::Rules& rules = *program.rules;
  Answer answer{.notes = std::move(played.sample.notes), .interrupted = played.sample.interrupted};
  Result& result = answer.result;
  result.knobs = describeKnobs(rules, knobs);
  result.method = Method::Simulate;
  result.plays = played.sample.plays;
  result.seed = options.seed;
  result.outputs = outputsAskedFor(std::move(played.sample.outputs), program, sites, options);
  if (rules.goals.empty()) return answer;
  const bool isEstimate = options.seats.empty() || areAll(options, "bot");
  result.goal = solve::goalOf(rules, isEstimate ? Goal::Play::LookAhead : Goal::Play::Seated);
  result.goal->total = played.players[0].goal;
  result.goal->plays = played.sample.plays;
  result.goal->game = describeSeats(rules, played.players, options);
  if (rules.hasOwnGoals || !options.seats.empty()) result.players = std::move(played.players);
  return answer;
}

std::string playTask(const SharedCode& shared, const ir::KnobValues& knobs, const Options& options,
                     const Task& task) {
  if (!isSeated(options)) return simulate::playPart(*shared.compiledAt(knobs, options), task);
  const ir::Program& program = shared.program();
  const Budget& budget = shared.budget();
  const std::optional<ir::Program> live = solve::withLiveGoals(program, knobs);
  const Seating seating(live ? *live : program, knobs, options, budget);
  return bots::playPart(seating.program(), knobs, options, budget, task);
}

}  // namespace oddsworth::odds

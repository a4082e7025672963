#include "questions/odds/good_play.hpp"

#include <algorithm>

#include "engines/nash/description.hpp"
#include "engines/solve/own_goals.hpp"
#include "engines/solve/players.hpp"
#include "support/base/collections.hpp"

namespace oddsworth::odds {
namespace {

// A tree with secrets that is just too large takes the whole allowance to find that out: about four seconds.
constexpr std::uint64_t workWithSecrets = 160'000'000;

// For each player, the side that `solve::betweenSides` is to put them on. Empty if that cannot be done: every
// goal must follow from player 1's, and advice for the second side is given to player 2.
std::vector<Slot> twoSidesOf(const nash::Sides& sides) {
  constexpr Slot neither = 3;
  if (std::ranges::count(sides.stances, 0, &nash::Sides::Stance::side) != 0) return {};
  const std::vector<Slot> first = sides.choosersOn(sides.of(1));
  const std::vector<Slot> second = sides.choosersOn(-sides.of(1));
  if ((!first.empty() && first[0] != 1) || (!second.empty() && second[0] != 2)) return {};
  std::vector<Slot> numbers(sides.choosers.empty() ? 1 : static_cast<std::size_t>(sides.choosers.back()),
                            neither);
  for (const Slot player : sides.choosers)
    numbers[static_cast<std::size_t>(player) - 1] = sides.of(player) == sides.of(1) ? 1 : 2;
  return numbers;
}

}  // namespace

GoodPlay::GoodPlay(const ir::Program& program, const ir::KnobValues& knobs, solve::Wanted wanted,
                   const Options& options, const Budget& budget)
    : program_(solve::withAGoal(program)),
      rules_(*program.rules),
      knobs_(knobs),
      wanted_(std::move(wanted)),
      options_(options),
      budget_(budget) {
  if (!rules_.hasOwnGoals && !rules_.mayHide()) {
    solveForTwoSides({});
    return;
  }
  if (options.lookAhead) {
    leaveToBots();
    return;
  }
  try {
    solveAnyGame();
  } catch (const game::OutOfReach& refusal) {
    if (refusal.isInfinite) throw Error(Error::Kind::Fault, refusal.why);
    notes_ = {solve::unsolvable(refusal.why, options)};
    leaveToBots();
  }
}

void GoodPlay::leaveToBots() {
  solution_.reset();
  exploration_.reset();
  players_.clear();
  goal_ = solve::goalOf(rules_, Goal::Play::LookAhead);
  if (wanted_.comparisons) goal_.asWritten = goalAsWritten();
}

void GoodPlay::solveAnyGame() {
  exploration_ =
      explore(options_.asWritten,
              solve::workAllowed(options_, rules_.usesSecretly ? std::min(workWithSecrets, wanted_.mostWork)
                                                               : wanted_.mostWork));
  const std::string description = nash::describeGame(*exploration_, options_.asWritten);
  const nash::Sides sides = exploration_->sides();
  // That solver finds only player 1's fraction, which must then be everyone's.
  bool isOneGoal = true;
  for (Slot player = 1; player <= std::ssize(sides.stances); ++player) {
    isOneGoal &= sides.of(player) == 1 && sides.stances[static_cast<std::size_t>(player) - 1].offset == 0 &&
                 ir::signOfGoal(rules_, player) == ir::signOfGoal(rules_);
  }
  const bool isTwoSided =
      !exploration_->hidesAnything() &&
      (!rules_.hasOwnGoals || (!twoSidesOf(sides).empty() && (!options_.fractions || isOneGoal)));
  const std::vector<Diagnostic> doubts = exploration_->notes();
  if (!isTwoSided || !solveForTwoSides(sides)) findEquilibrium();
  append(notes_, doubts);
  if (solution_ || rules_.hasOwnGoals) goal_.game = description;
}

std::unique_ptr<nash::Exploration> GoodPlay::explore(const std::vector<std::string>& asWritten,
                                                     std::uint64_t mostWork) const {
  return std::make_unique<nash::Exploration>(
      program_, knobs_, nash::Charting{asWritten, wanted_.events, mostWork}, options_, budget_);
}

bool GoodPlay::solveForTwoSides(const nash::Sides& sides) {
  solve::Wanted wanted = wanted_;
  if (rules_.hasOwnGoals) wanted.sides = twoSidesOf(sides);
  auto best = std::make_unique<solve::BestPlay>(program_, knobs_, wanted, options_, budget_);
  // In a play that never ends nobody wins, so the players are not quite opposed after all.
  if (rules_.hasOwnGoals && best->mayNotEnd()) return false;
  exploration_.reset();
  best_ = std::move(best);
  goal_ = best_->goal();
  notes_ = best_->notes();
  if (rules_.hasOwnGoals && !wasInterrupted() && !isLeftToBots()) seatTwoSides(sides);
  return true;
}

void GoodPlay::seatTwoSides(const nash::Sides& sides) {
  const double sign = ir::signOfGoal(rules_);
  for (Slot player = 1; player <= std::ssize(sides.stances); ++player) {
    Goal::Figure figure = goal_.total;
    const double ofFirstChooser = (figure.value.value_or(0) * sign - sides.stances[0].offset) * sides.of(1);
    const double own =
        ofFirstChooser * sides.of(player) + sides.stances[static_cast<std::size_t>(player) - 1].offset;
    if (player != 1 && figure.value) figure.value = own * ir::signOfGoal(rules_, player) + 0.0;
    seat(player, std::move(figure));
  }
}

void GoodPlay::seat(Slot player, Goal::Figure figure) {
  const bool isHeld = solve::heldPlayers(rules_, options_.asWritten).contains(player);
  players_.push_back({static_cast<int>(player), isHeld ? "written" : "best", std::move(figure),
                      ir::wordsForWant(rules_, player)});
}

void GoodPlay::findEquilibrium() {
  solution_ = std::make_unique<nash::Solution>(*exploration_, options_, budget_);
  goal_ = solution_->goal();
  notes_ = solution_->notes();
  played_ = nash::playedBy(*solution_);
  for (Slot player = 1; rules_.hasOwnGoals && player <= static_cast<Slot>(exploration_->seats()); ++player)
    seat(player, solution_->figureOf(player));
  if (options_.fractions && solution_->fractions() != nullptr && !played_.isExact && !rules_.outputs.empty())
    notes_.push_back(
        diagnose(Cause::NoFraction, "the outputs have no fractions, as those of the strategy are too long"));
  if (wanted_.comparisons) compareWithDefaults();
}

Goal::Figure GoodPlay::goalAsWritten() {
  Options exactIfQuick = options_;
  exactIfQuick.precision.reset();
  if (options_.lookAhead) exactIfQuick.method = Method::Auto;
  std::uint64_t plays = 0;
  return solve::asWritten(solve::withGoalOf(1, game::withChoices(program_, knobs_, passes::Events::Dropped)),
                          exactIfQuick, budget_, plays, notes_);
}

void GoodPlay::compareWithDefaults() {
  goal_.asWritten = goalAsWritten();
  const nash::Sides& sides = exploration_->sides();
  if (sides.areUnited() && sides.of(1) == 1 && !sides.choosers.empty()) {
    goal_.losses = {solve::lossOf(goal_.total, *goal_.asWritten, ir::signOfGoal(rules_))};
  } else if (sides.isDuel() && sides.choosers[1] == 2 && exploration_->work() < solve::workForComparisons) {
    for (const Slot player : sides.choosers)
      goal_.losses.push_back(solve::lossOf(solution_->figureOf(player), againstBestReply(player),
                                           ir::signOfGoal(rules_, player)));
  }
}

// The player's goal when they keep to the defaults. It has no value if that cannot be found quickly.
Goal::Figure GoodPlay::againstBestReply(Slot player) const {
  std::vector<std::string> held = options_.asWritten;
  held.push_back(std::to_string(player));
  if (!solve::heldPlayers(rules_, held).contains(player)) return {};
  try {
    return nash::Solution(*explore(held, 2 * solve::workForComparisons), options_, budget_).figureOf(player);
  } catch (const game::OutOfReach&) {
    return {};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    return {};
  }
}

Options GoodPlay::forPlaying() const {
  if (best_) return best_->forPlaying();
  Options options = options_;
  options.fractions = options.fractions && played_.isExact;
  // It was the equilibrium's, and would make a simulation endless.
  options.precision.reset();
  if (!options.plays && !solution_->mayNotEnd())
    options.plays = solve::affordablePlays(played(), options, budget_);
  return options;
}

}  // namespace oddsworth::odds

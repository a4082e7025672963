#include "engines/solve/goal_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "engines/solve/own_goals.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::solve {
namespace {

game::AsWritten allDefaults() { return {{}, true, true}; }

// Works out goals of rules in which nobody is free to choose. One allowance of work does for them all.
class ExactGoals {
 public:
  ExactGoals(std::string_view play, const Options& options, const Budget& budget)
      : play_(play), options_(options), budget_(budget), allowed_(workAllowed(options, workForComparisons)) {}

  /// Throws `game::OutOfReach`.
  Goal::Figure of(const ir::Program& program) {
    try {
      const Solution solution = solveWithinAllowance(program, options_.fractions);
      if (solution.termination() != Ends) {
        note(diagnose(
            Cause::Endless,
            fmt::format("{}, a play may never end; it scores what it has added to the goal", play_)));
      }
      if (options_.fractions && solution.fraction().empty()) note(lackOfAFraction(play_));
      if (!solution.isSettled) note(unsettledGoal(*program.rules, play_));
      return figureOf(solution);
    } catch (const Valueless&) {
      note(diagnose(Cause::Endless,
                    fmt::format("{}, a play may go on for ever, so the goal has no finite value", play_),
                    "give the defaults a way to end the play"));
      return {};
    }
  }

  /// Likewise for each seat. A goal that is not 0 shows that its seat exists, which saves asking.
  std::vector<Goal::Figure> ofEach(const ir::Program& marked, Slot fewest) {
    std::vector<Goal::Figure> figures;
    const std::optional<Slot> last = lastSeatIfFixed(marked);
    for (Slot seat = 1; seat <= std::max(fewest, last.value_or(ir::mostPlayers)); ++seat) {
      Goal::Figure figure = of(withGoalOf(seat, marked));
      if (seat > fewest && figure.value == 0.0 && !last && !reaches(marked, seat)) break;
      figures.push_back(std::move(figure));
    }
    return figures;
  }

  /// Tells the notes and gives the figures that `work` finds. Nothing if sampling should take over.
  template <class Work>
  std::optional<std::vector<Goal::Figure>> attempt(const Work& work, std::vector<Diagnostic>& notes) {
    if (options_.method == Method::Simulate) return std::nullopt;
    try {
      std::vector<Goal::Figure> figures = work();
      notes.insert(notes.end(), notes_.begin(), notes_.end());
      return figures;
    } catch (const game::OutOfReach& refusal) {
      if (options_.method != Method::Exact && !options_.fractions) return std::nullopt;
      notes.push_back(diagnose(Cause::OutOfReach, fmt::format("the goal {} cannot be worked out exactly: {}",
                                                              play_, refusal.why.message)));
      return std::vector<Goal::Figure>(1);
    }
  }

 private:
  // So many goals may each take all the work that one is allowed.
  static constexpr std::uint64_t fullShares = 4;

  Solution solveWithinAllowance(const ir::Program& program, bool fractions) {
    const std::uint64_t mostWork = used_ / fullShares < allowed_ ? allowed_ : 1;
    Solving solving = solvingWith(options_, allDefaults(), mostWork);
    solving.exploring.fractions = fractions;
    Solution solution = solve(program, solving, budget_);
    used_ += solution.work;
    return solution;
  }

  bool reaches(const ir::Program& marked, Slot seat) {
    try {
      return solveWithinAllowance(countingSeatsFrom(seat, marked), false).values.values[0] != 0;
    } catch (const Valueless&) {
      return true;
    }
  }

  void note(Diagnostic note) {
    if (std::ranges::count(notes_, note.message, &Diagnostic::message) == 0)
      notes_.push_back(std::move(note));
  }

  std::string_view play_;
  const Options& options_;
  const Budget& budget_;
  std::uint64_t allowed_;
  std::uint64_t used_ = 0;
  std::vector<Diagnostic> notes_;
};

ir::Program playedAsWritten(ir::Program open) {
  game::settleChoices(open.functions[0], {allDefaults()}, {});
  return open;
}

}  // namespace

const ir::Program& withAGoal(const ir::Program& program) {
  const ir::Rules& rules = *program.rules;
  if (!rules.goals.empty()) return program;
  const std::string hint =
      "say what the player wants with a line such as `maximize score` or `minimize turns`";
  if (rules.choices.empty())
    refuse(Cause::NothingToAsk, "these rules have no goal, so there is nothing to play for", hint);
  throw Error(
      Error::Kind::Fault,
      rules.sources.diagnose(Cause::NothingToAsk, rules.choices[0].span,
                             "these rules have no goal, so no option here is better than another", hint));
}

Goal goalOf(const ir::Rules& rules, Goal::Play play) {
  return {ir::wordsForGoal(rules), rules.goalIsChance, play};
}

Diagnostic lackOfAFraction(std::string_view play) {
  return diagnose(
      Cause::NoFraction,
      fmt::format("the goal {} has no fraction, as the far tail of an open-ended roll had to be cut", play),
      "put a limit on how often the roll repeats");
}

Diagnostic unsettledGoal(const ir::Rules& rules, std::string_view play) {
  return rules.sources.diagnose(
      Cause::Unsettled, rules.goals[0].span,
      fmt::format("the goal {} is unsettled: its rarest values are so large that they still move it", play),
      "it may be infinite; put a limit on the roll or loop that raises it");
}

Diagnostic endlessBestPlay() {
  return diagnose(Cause::Endless, "best play may never end; such a play scores what it has added to the goal",
                  "if that is not meant, limit the number of turns, or of passes in a row");
}

Goal::Figure lossOf(const Goal::Figure& better, const Goal::Figure& worse, double sign) {
  if (!better.value || !worse.value || worse.unresolved != 0 || !worse.bounded) return {};
  const double loss = (*better.value - *worse.value) * sign;
  constexpr double noise = 1e-11;
  const bool isNoise = std::abs(loss) <= noise * std::max(1.0, std::abs(*better.value));
  // Defaults that never end the play may score more than a player who has to end it.
  if (loss < 0 && !isNoise && worse.method == Method::Exact) return {};
  return {isNoise ? 0 : std::max(0.0, loss), worse.method, worse.error};
}

Goal::Figure figureOf(const Solution& solution) {
  return {solution.value(), Method::Exact, 0, 0, solution.fraction(), solution.isSettled};
}

std::uint64_t workAllowed(const Options& options, std::uint64_t underAuto) {
  if (options.method != Method::Exact && !options.fractions) return underAuto;
  return options.timeLimit ? UINT64_MAX / 2 : workUnderExact;
}

Goal::Figure asWritten(const ir::Program& open, const Options& options, const Budget& budget,
                       std::uint64_t& plays, std::vector<Diagnostic>& notes) {
  ExactGoals exact("as written", options, budget);
  if (const auto found = exact.attempt([&] { return std::vector{exact.of(open)}; }, notes))
    return found->front();
  return sampleGoal(playedAsWritten(open), {stepsAsWritten}, options, budget, plays);
}

std::vector<Player> playersOf(const ir::Program& program, const Seating& seating, const Options& options,
                              const Budget& budget, std::uint64_t& plays, std::vector<Diagnostic>& notes) {
  const ir::Program marked = namingChoosers(program);
  Sampling sampling = seating.sampling;
  sampling.fewestSeats = std::max(sampling.fewestSeats, static_cast<std::size_t>(lastFixedSeat(marked)));
  ExactGoals exact(seating.play, options, budget);
  auto figures =
      exact.attempt([&] { return exact.ofEach(marked, static_cast<Slot>(sampling.fewestSeats)); }, notes);
  if (!figures) figures = sampleOwnGoals(playedAsWritten(marked), sampling, options, budget, plays);
  figures->resize(std::max(figures->size(), sampling.fewestSeats));
  std::vector<Player> players;
  for (Goal::Figure& figure : *figures) {
    const int player = static_cast<int>(players.size()) + 1;
    players.push_back({player, seating.seat, std::move(figure), ir::wordsForWant(*program.rules, player)});
  }
  return players;
}

Goals goalsAsWritten(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
                     const Budget& budget, std::vector<Diagnostic>& notes) {
  Goals found{goalOf(*withAGoal(program).rules, Goal::Play::AsWritten), {}};
  const ir::Program open = game::withChoices(program, knobs, passes::Events::Dropped);
  if (program.rules->hasOwnGoals) {
    found.players = playersOf(open, {}, options, budget, found.goal.plays, notes);
    found.goal.total = found.players[0].goal;
  } else {
    found.goal.total = asWritten(open, options, budget, found.goal.plays, notes);
  }
  return found;
}

}  // namespace oddsworth::solve

#include "engines/solve/goal_sampling.hpp"

#include <map>

#include "engines/simulate/heavy_tails.hpp"
#include "engines/simulate/worker_pool.hpp"
#include "ir/passes/simplify.hpp"
#include "runtime/play/preparer.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/endless.hpp"
#include "support/base/normal.hpp"
#include "support/base/work.hpp"

namespace oddsworth::solve {
namespace {

using runtime::Halt;

// What no play showed is, 19 times in 20, rarer than 3 in so many plays. This is that as a standard error.
constexpr double unseenError = unseenRecords / intervalErrors;
// A simulation of this many steps takes a few seconds, when most of them look up a pick.
constexpr std::uint64_t stepsUnderBestPlay = 40'000'000;
constexpr std::uint64_t stepsInAUnitOfWork = 3;
// Sampling stops once so many have gone on plays that did not end, however many plays were asked for.
constexpr double mostWastedSteps = 1e8;
constexpr std::uint64_t playsToMeasure = 16;
constexpr std::uint64_t stepsToMeasure = 200'000;

// The plays of one round. They are added up in their own order, so the threads make no difference.
struct Round {
  std::uint64_t first = 1;
  bool isByPlayer = false;
  std::vector<double> earned;                 // For each play,
  std::vector<std::vector<double>> earnedBy;  // or for each play and player.
  std::atomic<bool> goesOnEarning = false;    // Some play that did not end was still adding to a goal.
};

// What the plays so far have added to one goal.
class Earnings {
 public:
  void add(double earned) {
    mean_.add(earned);
    if (mean_.count <= mostPlays) ++counts_[earned];
  }

  /// A player who was first named in a later play had earned nothing until then.
  void catchUp(std::uint64_t plays) {
    while (mean_.count < static_cast<double>(plays)) add(0);
  }

  Goal::Figure figure(bool isChance, bool cutsATail, std::uint64_t unresolved) const {
    return {.value = mean_.mean,
            .method = Method::Simulate,
            .error = std::max(mean_.error(), isChance ? unseenError / mean_.count : 0),
            .unresolved = static_cast<double>(unresolved) / mean_.count,
            .bounded = isChance || (!cutsATail &&
                                    simulate::judgeTail({counts_.begin(), counts_.end()}, mean_.mean).mean)};
  }

 private:
  Mean mean_;
  std::map<double, double> counts_;  // Of the first plays, to judge the tail by.
};

// `before` is how many plays have been added already.
void addPlay(const std::vector<double>& earnedBy, std::uint64_t before, std::vector<Earnings>& goals) {
  while (goals.size() < earnedBy.size()) goals.emplace_back().catchUp(before);
  for (std::size_t i = 0; i < goals.size(); ++i) goals[i].add(i < earnedBy.size() ? earnedBy[i] : 0);
}

class GoalWorker final : public simulate::Worker {
 public:
  GoalWorker(const runtime::Executable& rules, const Options& options, Round& round)
      : play_(rules), options_(options), round_(round) {}

  void play(std::uint64_t first, std::uint64_t end) override {
    for (std::uint64_t number = first; number < end; ++number) {
      const bool ended = run(number, options_.maxSteps);
      const std::uint64_t steps = play_.stepsUsed();
      const auto place = static_cast<std::size_t>(number - round_.first);
      if (round_.isByPlayer) {
        round_.earnedBy[place] = play_.earnedBy();
      } else {
        round_.earned[place] = play_.earned();
      }
      effort += {1, steps + stepsInAHalt, ended ? 0U : 1U, ended ? 0 : number, ended ? steps : 0};
      if (ended || round_.goesOnEarning) continue;
      run(number, options_.maxSteps / 2);
      if (round_.isByPlayer ? play_.earnedBy() != round_.earnedBy[place]
                            : play_.earned() != round_.earned[place])
        round_.goesOnEarning = true;
    }
  }

 private:
  bool run(std::uint64_t number, std::uint64_t steps) {
    const Halt halt = play_.start(options_.seed, number, steps);
    if (halt == Halt::Failed) throw play_.error();
    return halt == Halt::Finished;
  }

  runtime::Play play_;
  const Options& options_;
  Round& round_;
};

std::vector<Goal::Figure> sample(const ir::Program& program, bool isByPlayer, const Sampling& sampling,
                                 const Options& options, const Budget& budget, std::uint64_t& plays) {
  runtime::MachinePreparer preparer(options);
  runtime::Executable rules(
      passes::forPlaying(earningOnly(program), {}, passes::Events::Dropped, nullptr, &preparer), options,
      budget, {.isForSpeed = true});
  Round round{.isByPlayer = isByPlayer};
  simulate::WorkerPool pool(options, budget,
                            [&] { return std::make_unique<GoalWorker>(rules, options, round); });
  // Each round at most doubles the plays, and is cut to the steps that are left.
  const auto playsWanted = [&](const simulate::Effort& done) -> std::uint64_t {
    const std::uint64_t most = std::clamp<std::uint64_t>(done.plays, 1, mostPlays);
    if (static_cast<double>(done.unresolved) * static_cast<double>(options.maxSteps) >= mostWastedSteps)
      return 0;
    if (options.plays) return std::min(most, *options.plays - done.plays);
    if (done.plays < fewestPlays && done.unresolved == 0) return std::min(most, fewestPlays - done.plays);
    if (done.steps >= sampling.mostSteps) return 0;
    const auto affordable = static_cast<double>(sampling.mostSteps - done.steps) / pool.stepsPerPlay();
    return std::min({most, mostPlays - done.plays, static_cast<std::uint64_t>(affordable) + 1});
  };
  std::vector<Earnings> goals(std::max<std::size_t>(sampling.fewestSeats, 1));
  plays = 0;
  while (const std::uint64_t more = playsWanted(pool.effort())) {
    const std::uint64_t ahead = options.plays && plays > 0 ? *options.plays - plays : more;
    rules.optimise(plays, static_cast<double>(ahead) * pool.stepsPerPlay());
    round.first = plays + 1;
    round.earned.resize(isByPlayer ? 0 : more);
    round.earnedBy.resize(isByPlayer ? more : 0);
    if (!pool.play(round.first, round.first + more)) throw interruption();
    for (const double each : round.earned) goals[0].add(each);
    for (std::size_t i = 0; i < round.earnedBy.size(); ++i) addPlay(round.earnedBy[i], plays + i, goals);
    plays += more;
  }
  const simulate::Effort effort = pool.effort();
  addToWork(effort.steps / stepsInAUnitOfWork);
  const bool cutsATail =
      effort.unresolved != 0 && (round.goesOnEarning || mayBeOnlyLong(effort.longest, options.maxSteps));
  std::vector<Goal::Figure> figures;
  for (const Earnings& goal : goals)
    figures.push_back(goal.figure(program.rules->goalIsChance, cutsATail, effort.unresolved));
  return figures;
}

}  // namespace

ir::Program earningOnly(ir::Program program) {
  const passes::RewriteOptions options{.unroll = true};
  game::dropRecords(program);
  // Every roll is kept, even one that the goal does not need, so that the later ones fall the same.
  program = simplify(program, options, passes::RollOrder::Fixed);
  return passes::expandPoolSums(program) ? simplify(program, options, passes::RollOrder::Fixed) : program;
}

Goal::Figure sampleGoal(const ir::Program& program, const Sampling& sampling, const Options& options,
                        const Budget& budget, std::uint64_t& plays) {
  return sample(program, false, sampling, options, budget, plays)[0];
}

std::vector<Goal::Figure> sampleOwnGoals(const ir::Program& program, const Sampling& sampling,
                                         const Options& options, const Budget& budget, std::uint64_t& plays) {
  std::vector<Goal::Figure> figures = sample(program, true, sampling, options, budget, plays);
  Slot player = 0;
  for (Goal::Figure& figure : figures)
    figure.value = figure.value.value_or(0) * ir::signOfGoal(*program.rules, ++player) + 0.0;
  return figures;
}

std::optional<std::uint64_t> affordablePlays(const ir::Program& played, const Options& options,
                                             const Budget& budget) {
  const runtime::Executable rules(earningOnly(played), options, budget);
  runtime::Play play(rules);
  std::uint64_t steps = 0;
  std::uint64_t plays = 0;
  for (; plays < playsToMeasure && steps < stepsToMeasure; steps += play.stepsUsed() + stepsInAHalt) {
    if (play.start(options.seed, ++plays, std::min(options.maxSteps, stepsToMeasure)) == Halt::Failed)
      return std::nullopt;  // The run itself will report it.
  }
  const std::uint64_t affordable = stepsUnderBestPlay / (steps / plays + 1);
  return affordable < mostPlays ? std::optional(std::max(affordable, fewestPlays)) : std::nullopt;
}

}  // namespace oddsworth::solve

#include "engines/simulate/worker_pool.hpp"

#include <algorithm>
#include <cmath>

#include "engines/simulate/explain.hpp"
#include "engines/simulate/simulate.hpp"
#include "support/base/threads.hpp"

namespace oddsworth::simulate {
namespace {

constexpr std::uint64_t firstRound = 8;
constexpr std::uint64_t roundGrowth = 8;
// A share takes about a millisecond: long enough to repay handing it out, and short enough to end together.
constexpr double stepsInAShare = 100'000;
constexpr double playsInAShare = 8192;
constexpr std::chrono::milliseconds betweenReports{50};

// By default a run makes the usual plays, or as many as the usual steps allow. It then goes on if some chance
// is not yet known to a point, for a few seconds of one core at most.
constexpr std::uint64_t usualPlays = 100'000;
constexpr double usualSteps = 5e7;
constexpr double usefulPrecision = 0.01;
constexpr double mostDefaultSteps = 5e8;
// With this many plays, only an output that few of them record can need more, and that is worth fewer steps.
constexpr std::uint64_t playsForAPoint = 10'000;
constexpr double stepsForRareOutputs = 1e8;
constexpr std::uint64_t fewestDefaultPlays = 100;
constexpr double mostStepsForPrecision = 2e10;
constexpr std::uint64_t mostPlaysForPrecision = 2'000'000'000;
// Fewer say too little about the spread to stop on.
constexpr std::uint64_t fewestPlaysForPrecision = 1000;
// Of the steps that went on plays that did not end: when none has ended yet, and in any case.
constexpr double mostWastedAtFirst = 5e7;
constexpr double mostWasted = 1e9;

// Down to 1, 2 or 5 and then zeros.
std::uint64_t roundedDown(std::uint64_t count) {
  std::uint64_t unit = 1;
  while (count / unit >= 10) unit *= 10;
  return unit * (count / unit >= 5 ? 5 : count / unit >= 2 ? 2 : 1);
}

// Up to two digits and then zeros.
std::uint64_t roundedUp(std::uint64_t count) {
  std::uint64_t unit = 1;
  while (count / unit >= 100) unit *= 10;
  return (count + unit - 1) / unit * unit;
}

}  // namespace

Effort& Effort::operator+=(const Effort& more) {
  plays += more.plays;
  steps += more.steps;
  unresolved += more.unresolved;
  longest = std::max(longest, more.longest);
  if (firstUnresolved == 0 || (more.firstUnresolved != 0 && more.firstUnresolved < firstUnresolved)) {
    firstUnresolved = more.firstUnresolved;
  }
  return *this;
}

Effort WorkerPool::effort() const {
  Effort total;
  for (const auto& worker : workers_) total += worker->effort;
  return total;
}

void WorkerPool::credit(const Effort& more) {
  workers_[0]->effort += more;
  budget_.report({"plays", effort().plays, goal_});
}

double WorkerPool::stepsPerPlay() const {
  const Effort total = effort();
  return total.plays == 0 ? 1 : static_cast<double>(total.steps) / static_cast<double>(total.plays);
}

bool WorkerPool::play(std::uint64_t first, std::uint64_t end) {
  const auto share =
      static_cast<std::uint64_t>(std::clamp(stepsInAShare / stepsPerPlay(), 1.0, playsInAShare));
  const auto threads =
      static_cast<std::size_t>(std::clamp<std::uint64_t>((end - first) / share, 1, threadCount(options_)));
  while (workers_.size() < threads) workers_.push_back(makeWorker_());
  auto reported = std::chrono::steady_clock::now();
  const auto playShare = [&](std::size_t job, unsigned thread) {
    const std::uint64_t from = first + job * share;
    budget_.check();
    workers_[thread]->play(from, std::min(end, from + share));
    if (thread != 0 || std::chrono::steady_clock::now() - reported < betweenReports) return;
    reported = std::chrono::steady_clock::now();
    budget_.report({"plays", std::min(end, from + share) - 1, goal_});
  };
  try {
    inParallel(static_cast<std::size_t>((end - first + share - 1) / share), static_cast<unsigned>(threads),
               playShare);
  } catch (const FailedPlay& failed) {
    throw explainFault(*failed.compiled, failed.number, failed.fault, failed.span);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Interrupted) throw;
    return false;
  }
  budget_.report({"plays", end - 1, goal_});
  return true;
}

std::uint64_t WorkerPool::affordable(double steps, std::uint64_t most) const {
  const double plays = std::min(steps / stepsPerPlay(), static_cast<double>(most));
  return std::max(fewestDefaultPlays, roundedDown(static_cast<std::uint64_t>(plays)));
}

WorkerPool::Aim WorkerPool::aim() const {
  if (options_.precision) {
    const std::uint64_t most =
        options_.plays.value_or(affordable(mostStepsForPrecision, mostPlaysForPrecision));
    return {std::min(most, fewestPlaysForPrecision), most, options_.precision};
  }
  if (options_.plays) return {*options_.plays, *options_.plays, {}};
  const std::uint64_t most =
      std::max(affordable(mostDefaultSteps, playsForAPoint), affordable(stepsForRareOutputs, defaultPlays));
  return {std::min(most, std::max(fewestPlaysForPrecision, affordable(usualSteps, usualPlays))), most,
          usefulPrecision};
}

WorkerPool::End WorkerPool::playEnough(const Advisers& advisers) {
  for (Effort done;; done = effort()) {
    const auto played = static_cast<double>(done.plays);
    const auto [fewest, most, precision] = aim();
    goal_ = fewest;
    if (done.plays >= fewest) {
      if (!options_.precision && done.plays >= most) return End::Enough;
      const double excess = advisers.widestInterval() / precision.value();
      if (excess <= 1) return End::Enough;
      if (done.plays >= most) return End::Imprecise;
      const double needed = std::min(played * std::max(1.02, excess * excess), static_cast<double>(most));
      goal_ = std::min(most, roundedUp(static_cast<std::uint64_t>(std::ceil(needed))));
    }

    const double wasted = static_cast<double>(done.unresolved) * static_cast<double>(options_.maxSteps);
    if (wasted >= (done.unresolved == done.plays ? mostWastedAtFirst : mostWasted)) return End::Runaway;
    // Rounds end at round numbers, since a run whose plays turn out heavy may stop at any of them.
    std::uint64_t next = done.plays == 0 ? firstRound : roundedDown(done.plays * roundGrowth);
    if (wasted > 0) {
      const double bearable = std::min(played * mostWasted / wasted, static_cast<double>(next));
      next = std::min(next, roundedUp(static_cast<std::uint64_t>(bearable) + 1));
    }
    if (done.plays > 0) advisers.prepare((static_cast<double>(goal_) - played) * stepsPerPlay());
    const std::uint64_t end = std::min(next, goal_) + 1;
    if (!(advisers.play ? advisers.play(done.plays + 1, end) : play(done.plays + 1, end)))
      return End::Interrupted;
  }
}

}  // namespace oddsworth::simulate

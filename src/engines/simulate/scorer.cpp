#include "engines/simulate/scorer.hpp"

#include <fmt/core.h>

#include "engines/simulate/estimation.hpp"
#include "engines/simulate/explain.hpp"
#include "engines/simulate/remote.hpp"
#include "support/base/endless.hpp"
#include "support/base/normal.hpp"
#include "support/base/timed_label.hpp"

namespace oddsworth::simulate {
namespace {

double widestOf(const std::vector<records::Tallied>& outputs, std::uint64_t plays,
                std::string* label = nullptr) {
  double widest = 0;
  for (const records::Tallied& each : outputs) {
    const double interval = widestInterval(each.output, plays);
    if (interval > widest && label != nullptr) *label = each.heading.label;
    widest = std::max(widest, interval);
  }
  return widest;
}

Diagnostic noteOnUnresolved(const CompiledRules& compiled, const Effort& effort, WorkerPool::End end) {
  Diagnostic why = explainRunaway(compiled, effort.firstUnresolved);
  if (effort.unresolved == effort.plays) throw Endless(Error::Kind::Limit, std::move(why));
  why.message = fmt::format("{} of {} plays did not end{}: in play {}, {}", withCommas(effort.unresolved),
                            withCommas(effort.plays),
                            end == WorkerPool::End::Runaway ? ", so the simulation stopped early" : "",
                            effort.firstUnresolved, why.message);
  return why;
}

WorkerPool::MakeWorker makingScorers(const CompiledRules& compiled, std::vector<const Scorer*>& scorers) {
  return [&] {
    auto scorer = std::make_unique<Scorer>(compiled);
    scorers.push_back(scorer.get());
    return scorer;
  };
}

}  // namespace

Scorer::Scorer(const CompiledRules& compiled)
    : compiled_(compiled),
      seed_(compiled.options().seed),
      maxSteps_(compiled.options().maxSteps),
      ledger_(compiled.rules(), compiled.isContinuous(), compiled.executable().memoryShare()),
      play_(compiled.executable(), ledger_) {
  play_.setInputs(compiled.inputs());
}

bool Scorer::begin(std::uint64_t number, std::uint64_t steps) {
  const vm::Halt halt = play_.start(seed_, number, steps);
  if (halt == vm::Halt::Failed) [[unlikely]] {
    throw FailedPlay{&compiled_, number, play_.machine().fault(), play_.machine().where()};
  }
  return halt == vm::Halt::Finished;
}

// What a play recorded before it got stuck counts, as it does in the exact engine. What it goes on recording
// would swamp the other plays, so it is played again for half as long, to see which outputs those are.
[[gnu::noinline]] void Scorer::cutShort(std::uint64_t number) {
  effort += {1, maxSteps_ + 1, 1, number};
  if (ledger_.open().empty()) return;
  const std::vector<std::uint64_t> inAll = ledger_.recordsBySite();
  ledger_.discard();
  begin(number, maxSteps_ / 2);
  ledger_.keepOnly(inAll);
}

[[gnu::flatten]] void Scorer::play(std::uint64_t first, std::uint64_t end) {
  for (std::uint64_t number = first; number < end; ++number) {
    if (begin(number, maxSteps_)) [[likely]] {
      ++effort.plays;
      const std::uint64_t used = play_.stepsUsed() + 1;
      effort.steps += used;
      effort.longest = std::max(effort.longest, used);
    } else {
      cutShort(number);
    }
    ledger_.commit();
  }
}

Ledger addUp(const CompiledRules& compiled, const std::vector<const Scorer*>& scorers) {
  Ledger total(compiled.rules(), compiled.isContinuous(), compiled.budget().memory());
  for (const Scorer* scorer : scorers) total.add(scorer->ledger());
  return total;
}

Sample conclude(const CompiledRules& compiled, const Ledger& ledger, const Effort& effort,
                WorkerPool::End end) {
  Sample sample{effort.plays, {}, {}, end == WorkerPool::End::Interrupted};
  if (sample.interrupted && effort.plays == effort.unresolved) {
    throw interruption();
  }
  if (effort.unresolved != 0 && !sample.interrupted)
    sample.notes.push_back(noteOnUnresolved(compiled, effort, end));
  sample.outputs = summarise(
      ledger, {effort.plays, effort.unresolved, mayBeOnlyLong(effort.longest, compiled.options().maxSteps)});
  if (end == WorkerPool::End::Imprecise) {
    std::string label;
    const double widest = widestOf(sample.outputs, effort.plays, &label);
    sample.notes.push_back(
        diagnose(Cause::Imprecise,
                 fmt::format("the precision was not reached: after {} plays, the chances of \"{}\" "
                             "are within {:.2g}%",
                             withCommas(effort.plays), label, 100 * std::min(widest, 1.0)),
                 allowMore("plays")));
  }
  return sample;
}

Sample sample(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
              const Budget& budget, const Help& help) {
  CompiledRules compiled(program, knobs, options, budget);
  return sample(compiled, help);
}

Sample sample(CompiledRules& compiled, const Help& help) {
  const Options& options = compiled.options();
  const Budget& budget = compiled.budget();
  std::vector<const Scorer*> scorers;
  WorkerPool pool(options, budget, makingScorers(compiled, scorers));
  Ledger fromWorkers(compiled.rules(), compiled.isContinuous(), budget.memory());
  const auto total = [&] {
    Ledger sum = addUp(compiled, scorers);
    sum.add(fromWorkers);
    return sum;
  };
  const auto play = [&](std::uint64_t first, std::uint64_t end) {
    const std::vector<Task> tasks = tasksOf(help, first, end, pool.stepsPerPlay());
    if (tasks.empty() || scorers.empty()) return pool.play(first, end);
    try {
      help.workers->perform(tasks, budget,
                            [&](std::string_view made) { pool.credit(addReport(made, fromWorkers)); });
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Interrupted) throw;
      return false;
    }
    return true;
  };
  const auto widest = [&] {
    const Effort effort = pool.effort();
    std::vector<records::Tallied> outputs = summarise(total(), {effort.plays, effort.unresolved});
    std::erase_if(
        outputs, [&](const records::Tallied& each) { return !isAskedFor(options.only, each.heading.label); });
    // Even a label that has not come up yet may have a chance of 3 in so many plays.
    return std::max(widestOf(outputs, effort.plays), unseenRecords / static_cast<double>(effort.plays));
  };
  const WorkerPool::End end =
      pool.playEnough({widest, [&](double steps) { compiled.optimise(pool.effort().plays, steps); }, play});
  return conclude(compiled, total(), pool.effort(), end);
}

std::string playPart(CompiledRules& compiled, const Task& task) {
  std::vector<const Scorer*> scorers;
  WorkerPool pool(compiled.options(), compiled.budget(), makingScorers(compiled, scorers));
  // Growing rounds let the game find its fastest code, as they do in a whole run.
  for (std::uint64_t first = task.first, size = 8; first < task.end; size *= 8) {
    const std::uint64_t end = first + std::min(size, task.end - first);
    if (!pool.play(first, end)) throw interruption();
    first = end;
    compiled.optimise(first - task.first, static_cast<double>(task.end - first) * pool.stepsPerPlay());
  }
  return reportOf(pool.effort(), addUp(compiled, scorers));
}

}  // namespace oddsworth::simulate

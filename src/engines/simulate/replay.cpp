// Single plays: showing one, and searching for one.

#include <fmt/core.h>

#include <algorithm>

#include "engines/simulate/explain.hpp"
#include "engines/simulate/recorders.hpp"
#include "ir/core/walker.hpp"
#include "ir/passes/passes.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::simulate {
namespace {

using runtime::Play;
using vm::Halt;

// Describing and testing a record takes about as long as this many steps.
constexpr std::uint64_t stepsInARecord = 50;

// The searches for a fault together take about a quarter of a second.
constexpr std::uint64_t fairSteps = 5'000'000;
constexpr std::uint64_t loadedSteps = 1'000'000;
constexpr std::uint64_t stepsInALoadedPlay = 50'000;

// Each size of die favours one face for a whole play, most often its highest or lowest.
class LoadedDice final : public ir::RandomSource {
 public:
  LoadedDice(const Sources& sources, std::uint64_t play)
      : rolls(sources),
        play_(play),
        stream_(0, play),
        load_(play % 3 == 0   ? 0.7
              : play % 3 == 1 ? 1
                              : 0.95) {}

  Slot below(Slot count) override {
    if (!stream_.happens(load_)) return stream_.below(count);
    vm::Stream habit(play_, play_ % 2 == 0 ? static_cast<std::uint64_t>(count) : 0);
    const Slot end = habit.below(3);
    return end == 0 ? 0 : end == 1 ? count - 1 : habit.below(count);
  }
  bool happens(double chance) override {
    if (chance <= 0 || chance >= 1) return chance >= 1;
    return (below(2) == 0) == (chance < 0.5);
  }
  double fraction() override {
    constexpr Slot parts = Slot{1} << 40;
    return (static_cast<double>(below(parts)) + 0.5) / parts;
  }
  bool wantsEvents() const override { return true; }
  void event(Event::Kind kind, Span span, const std::string& text) override {
    ++events;
    rolls.add(kind, span, text);
  }

  LastRolls rolls;
  std::uint64_t events = 0;

 private:
  std::uint64_t play_;
  vm::Stream stream_;
  double load_;
};

bool isAt(const Sources& sources, Span span, const Diagnostic& place) {
  const Diagnostic found = sources.place(span);
  return found.line == place.line && found.column == place.column && found.file == place.file;
}

std::optional<std::vector<std::string>> searchFairly(const CompiledRules& compiled, const Diagnostic& fault) {
  Play player(compiled.executable(), Play::Tier::Interpreted);
  const vm::Machine& machine = player.machine();
  for (std::uint64_t play = 1, steps = 0; steps < fairSteps; ++play) {
    const Halt halt =
        player.start(compiled.options().seed, play, std::min(compiled.options().maxSteps, fairSteps));
    steps +=
        1 + player.stepsUsed() + (halt == Halt::Failed ? stepsInARecord * stepsInARecord : stepsInARecord);
    if (halt == Halt::Failed && machine.fault().message == fault.message &&
        isAt(compiled.rules().sources, machine.where(), fault)) {
      return explainFault(compiled, play, machine.fault(), machine.where()).diagnostics()[0].rolls;
    }
  }
  return std::nullopt;
}

std::vector<std::string> searchLoaded(const CompiledRules& compiled, const Diagnostic& fault) {
  const ir::Program program = compiled.withEvents();
  for (std::uint64_t play = 1, steps = 0; steps < loadedSteps; ++play) {
    compiled.budget().check();
    Heap heap;
    LoadedDice table(compiled.rules().sources, play);
    try {
      ir::Walker(program, heap, &table, stepsInALoadedPlay).call(program.functions[0], {});
    } catch (const ir::PlacedFault& placed) {
      // Rolls that end in another message, such as one with another index, would only confuse.
      if (placed.fault.message == fault.message && isAt(compiled.rules().sources, placed.span, fault)) {
        return table.rolls.list();
      }
    } catch (const ir::OutOfSteps&) {
      steps += stepsInALoadedPlay;
    }
    steps += (table.events + 2) * stepsInARecord;
  }
  return {};
}

}  // namespace

Trace replay(const ir::Program& program, const ir::KnobValues& knobs, const Options& options,
             const Budget& budget, std::uint64_t play, sights::Narrator& narrator) {
  // Events take steps of their own, so the play is first played as `sample` does, to see how it ends.
  const CompiledRules compiled(program, knobs, options, budget);
  Play plain(compiled.executable(), Play::Tier::Interpreted);
  const Halt halt = plain.start(options.seed, play, options.maxSteps);
  if (halt == Halt::Failed)
    throw explainFault(compiled, play, plain.machine().fault(), plain.machine().where());

  const bool finished = halt == Halt::Finished;
  const runtime::Executable traced = compiled.traced();
  Tracer tracer(compiled.rules(), finished, narrator, options.story);
  Play player(traced, tracer);
  try {
    // Only a `log` can fail here, since nothing else is new.
    if (player.start(compiled.options().seed, play, finished ? UINT64_MAX : options.maxSteps) ==
        Halt::Failed) {
      throw explainFault(compiled, play, player.machine().fault(), player.machine().where());
    }
  } catch (const Tracer::Full&) {
    // The last event says so.
  }
  return tracer.take(options.seed, play);
}

std::optional<std::uint64_t> findPlay(const ir::Program& program, const ir::KnobValues& knobs,
                                      const Options& options, const Budget& budget, const RecordTest& test) {
  const CompiledRules compiled(program, knobs, options, budget);
  Tester tester(compiled.rules(), test);
  Play player(compiled.executable(), tester, Play::Tier::Interpreted);
  const vm::Machine& machine = player.machine();
  std::uint64_t steps = 0;
  for (std::uint64_t play = 1; play <= options.plays.value_or(defaultPlays); ++play) {
    const Halt halt = player.start(compiled.options().seed, play, options.maxSteps);
    if (halt == Halt::Failed) throw explainFault(compiled, play, machine.fault(), machine.where());
    if (tester.passed) return play;
    steps += 1 + player.stepsUsed();
    if (!options.plays && steps + tester.records * stepsInARecord > mostStepsToFind) break;
  }
  return std::nullopt;
}

std::vector<std::string> rollsLeadingTo(const ir::Program& program, const ir::KnobValues& knobs,
                                        const Options& options, const Budget& budget,
                                        const Diagnostic& fault) {
  try {
    const CompiledRules compiled(program, knobs, options, budget);
    std::optional<std::vector<std::string>> rolls = searchFairly(compiled, fault);
    return rolls ? std::move(*rolls) : searchLoaded(compiled, fault);
  } catch (const Error&) {
    return {};  // Cancelled or out of time, but the fault is still worth reporting.
  }
}

}  // namespace oddsworth::simulate

#include "engines/simulate/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "support/base/wording.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::simulate {
namespace {

using runtime::Play;
using vm::Halt;

constexpr std::size_t mostRollsShown = 12;
// The last steps of a runaway play are taken one at a time, to see which loops still turn.
constexpr std::uint64_t mostWatchedSteps = 200'000;
// Showing events takes steps of its own, so a traced play is allowed this many times as many.
constexpr std::uint64_t tracingAllowance = 16;

// A number's value, or a list's length.
double sizeOf(const vm::Register& held, const vm::Machine& machine) {
  const Slot slot = machine.read(held);
  if (held.kind == Kind::List) return toList(slot)->length;
  return held.kind == Kind::Real ? toReal(slot) : static_cast<double>(slot);
}

// The outermost loop seen to turn, and its variables at the first and the last of those turns.
struct Suspect {
  const vm::LoopSite* loop = nullptr;
  std::pair<std::size_t, std::uint32_t> depth;
  Span span;
  std::vector<double> first;
  std::vector<double> last;

  void watch(const vm::Machine& machine) {
    const vm::LoopSite* turning = machine.loop();
    if (turning == nullptr) return;
    const std::pair here{machine.depth(), turning->nesting};
    // Of two loops side by side, the earlier has evidently ended.
    const bool isNew = loop == nullptr || here < depth || (here == depth && turning != loop);
    if (!isNew && here != depth) return;
    last.clear();
    for (const vm::Register& held : turning->head.live) {
      last.push_back(sizeOf(held, machine));
    }
    if (isNew) *this = {turning, here, machine.where(), last, last};
  }

  std::string growth(const ir::Program& program) const {
    std::string found;
    double furthest = 0;
    for (std::size_t i = 0; i < last.size(); ++i) {
      const vm::Register& held = loop->head.live[i];
      const std::uint32_t name = program.functions[loop->head.function].values[held.value].name;
      // A variable that only flickers between small values explains nothing.
      if (name == 0 || last[i] == first[i] || std::abs(last[i]) <= std::max(furthest, 20.0)) continue;
      furthest = std::abs(last[i]);
      const std::string size =
          held.kind == Kind::Real || furthest > 1e15
              ? fmt::format("{:g}", last[i])
              : (last[i] < 0 ? "-" : "") + withCommas(static_cast<std::uint64_t>(furthest));
      found = fmt::format(", and `{}` had {} to {}{}", program.rules->names[name],
                          last[i] < 0 ? "fallen" : "grown", size, held.kind == Kind::List ? " items" : "");
    }
    return found;
  }
};

}  // namespace

Event eventAt(const Sources& sources, Event::Kind kind, Span span, std::string text) {
  if (!sources.isUsers(span)) return {kind, 0, std::move(text)};
  // The model's own file is read before any that it uses.
  Span own{1};
  while (!sources.isUsers(own)) ++own.file;
  if (span.file == own.file) return {kind, sources.line(span), std::move(text)};
  return {kind, 0, fmt::format("{} ({}, line {})", text, sources.name(span.file), sources.line(span))};
}

void LastRolls::event(Event::Kind kind, Span span, const List& text) { add(kind, span, textOf(text)); }

void LastRolls::add(Event::Kind kind, Span span, std::string text) {
  if (kind != Event::Kind::Roll && kind != Event::Kind::Choice) return;
  const Event event = eventAt(sources_, kind, span, std::move(text));
  rolls_.push_back(event.line == 0 ? event.text : fmt::format("line {}: {}", event.line, event.text));
  if (rolls_.size() <= mostRollsShown) return;
  rolls_.pop_front();
  ++earlier_;
}

std::vector<std::string> LastRolls::list() const {
  std::vector<std::string> rolls;
  if (earlier_ != 0) rolls.push_back(fmt::format("({} earlier)", withCommas(earlier_)));
  rolls.insert(rolls.end(), rolls_.begin(), rolls_.end());
  return rolls;
}

Error explainFault(const CompiledRules& compiled, std::uint64_t play, const Fault& fault, Span span) {
  Diagnostic why = ir::diagnose(compiled.rules(), span, fault);
  const runtime::Executable traced = compiled.traced();
  LastRolls rolls(compiled.rules().sources);
  Play again(traced, rolls);
  try {
    const std::uint64_t steps =
        std::min(compiled.options().maxSteps, UINT64_MAX / tracingAllowance) * tracingAllowance;
    if (again.start(compiled.options().seed, play, steps) == Halt::Failed &&
        again.machine().where() == span) {
      why.rolls = rolls.list();
    }
  } catch (const Error&) {
    // Cancelled or out of time, but the fault is still the thing to report.
  }
  return {fault.cause == Cause::MemoryLimit ? Error::Kind::Limit : Error::Kind::Fault, std::move(why)};
}

Diagnostic explainRunaway(const CompiledRules& compiled, std::uint64_t play) {
  const std::uint64_t allowed = compiled.options().maxSteps;
  Play again(compiled.executable(), Play::Tier::Interpreted);
  again.setInputs(compiled.inputs());
  Suspect suspect;
  std::uint64_t steps = allowed - std::min(allowed / 2, mostWatchedSteps);
  for (Halt halt = again.start(compiled.options().seed, play, steps); halt == Halt::OutOfSteps;
       halt = again.extend(++steps)) {
    suspect.watch(again.machine());
    if (steps == allowed) break;
  }
  const std::string after = "after " + counted(allowed, "step");
  const Sources& sources = compiled.rules().sources;
  if (suspect.loop == nullptr) {
    return sources.diagnose(
        Cause::StepLimit, again.machine().where(), "these calls had not ended " + after,
        Hint("give the function a case that stops").then(", or ", allowMore("max_steps")));
  }
  return sources.diagnose(
      Cause::StepLimit, suspect.span,
      "this loop had not ended " + after + suspect.growth(compiled.executable().program()),
      Hint("check that the loop can end").then(", or ", allowMore("max_steps")));
}

}  // namespace oddsworth::simulate

#include "engines/exact/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "support/base/commas.hpp"
#include "support/base/limit_errors.hpp"

namespace oddsworth::exact {
namespace {

constexpr std::uint32_t mostInspected = 40'000;
constexpr std::size_t mostCosts = 5;
constexpr std::size_t mostVariables = 4;
constexpr std::size_t longestQuote = 40;
// A state takes about as long to keep as this many steps take to follow.
constexpr std::uint64_t stepsPerState = 4;
constexpr std::uint64_t effortWorthAdvice = 2'000'000;
constexpr std::uint64_t fewestWorthCounting = 100;

std::string quoted(const Sources& sources, Span span) {
  const std::string_view text = sources.text(span);
  const bool fits = text.size() <= longestQuote && text.find('\n') == std::string_view::npos;
  return fits ? fmt::format("`{}`", text) : "this part";
}

}  // namespace

Profile::Profile(const Stepper& stepper, bool detailed)
    : stepper_(stepper),
      rules_(*stepper.plan().program.rules),
      detailed_(detailed),
      stops_(stepper.plan().stops.size()) {}

void Profile::inspect(std::uint32_t stop, const KeyTable& states, bool givingUp) {
  AtStop& at = stops_[stop];
  if (givingUp) at.states += states.size();
  if ((!detailed_ && !givingUp) || states.size() <= at.inspected + at.inspected / 4) return;
  at.inspected = states.size();
  std::vector<Cost::Variable> found;
  const StopShape& shape = stepper_.shape(stop);
  const std::uint32_t stride = 1 + states.size() / mostInspected;
  std::vector<std::vector<Slot>> columns(states.width());
  std::vector<Slot> key(states.width());
  for (std::uint32_t start = 0; start + stride <= states.size(); start += stride) {
    // Uneven steps, since states come in regular patterns.
    states.read(start + static_cast<std::uint32_t>(mixHash(0, start) % stride), key.data());
    for (std::size_t i = 0; i < key.size(); ++i) columns[i].push_back(key[i]);
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::vector<Slot>& seen = columns[i];
    std::sort(seen.begin(), seen.end());
    auto values = static_cast<std::uint64_t>(std::unique(seen.begin(), seen.end()) - seen.begin());
    if (values * 100 >= seen.size() * 99) values *= stride;
    const std::string& name = rules_.names[shape.names[i]];
    if (values > 1 && !name.empty()) found.push_back({name, values});
  }
  std::ranges::stable_sort(found, std::greater(), &Cost::Variable::values);
  at.variables.clear();
  for (Cost::Variable& variable : found) {
    const bool isNew = std::ranges::count(at.variables, variable.name, &Cost::Variable::name) == 0;
    if (isNew && at.variables.size() < mostVariables) at.variables.push_back(std::move(variable));
  }
}

void Profile::noteRows(Span loop, std::uint32_t name) {
  if (std::ranges::count(inRows_, loop, &plan::Technique::span) != 0) return;
  const std::string number = name == 0 ? "one number" : "`" + rules_.names[name] + "`";
  inRows_.push_back({loop, "is followed for a whole row of values of " + number + " at once"});
}

std::vector<std::uint32_t> Profile::dearestFirst() const {
  std::vector<std::uint32_t> order(stops_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto effort = [&](std::uint32_t stop) {
    return stop == blamed_ ? UINT64_MAX : stops_[stop].states * stepsPerState + stops_[stop].steps;
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return effort(a) > effort(b); });
  return order;
}

std::string Profile::adviceFor(std::uint32_t stop) const {
  if (stop == blamed_) return "use fewer dice, or dice with fewer sides";
  const Span span = stepper_.shape(stop).pause->span;
  for (const plan::Technique& technique : stepper_.plan().techniques) {
    if (technique.text.starts_with("is listed") && technique.span == span) {
      return fmt::format(
          "{} is needed whole, as when a pool is kept from turn to turn, used as a list, or read in "
          "pairs of its items; one `for ... in groups(...)` can usually do the same face by face",
          quoted(rules_.sources, span));
    }
  }
  if (stepper_.plan().stops[stop].kind == plan::StopKind::DrawOne) {
    return "draw the cards together, as in `deck.draw(5)`, or make cards that the rules treat alike equal";
  }
  if (stops_[stop].variables.empty()) return "use fewer dice, or keep less about them";
  const std::string& name = stops_[stop].variables[0].name;
  return fmt::format("give `{}` fewer values: cap it, round it, or reset it once it no longer matters", name);
}

Explanation Profile::explanation() const {
  Explanation made;
  const Sources& sources = rules_.sources;
  const std::vector<std::uint32_t> order = dearestFirst();
  for (const std::uint32_t stop : order) {
    const AtStop& at = stops_[stop];
    made.states += at.states;
    made.steps += at.steps;
    if (at.states == 0) continue;
    const Diagnostic place = sources.place(stepper_.shape(stop).pause->span);
    auto cost = std::find_if(made.costs.begin(), made.costs.end(), [&](const Cost& each) {
      return each.line == place.line && each.file == place.file;
    });
    if (cost == made.costs.end()) cost = made.costs.insert(cost, {place.file, place.line, place.sourceLine});
    cost->states += at.states;
    cost->steps += at.steps;
    if (cost->variables.empty()) cost->variables = at.variables;
  }
  if (made.costs.size() > mostCosts) made.costs.resize(mostCosts);
  plan::Techniques techniques = stepper_.plan().techniques;
  techniques.insert(techniques.end(), inRows_.begin(), inRows_.end());
  for (const plan::Technique& technique : techniques) {
    if (!sources.isUsers(technique.span)) continue;
    std::string text = fmt::format("line {}: {} {}", sources.line(technique.span),
                                   quoted(sources, technique.span), technique.text);
    if (std::count(made.techniques.begin(), made.techniques.end(), text) == 0)
      made.techniques.push_back(std::move(text));
  }
  if (blamed_ || made.states * stepsPerState + made.steps > effortWorthAdvice)
    made.advice.push_back(adviceFor(order[0]));
  return made;
}

Diagnostic Profile::fallbackReason(bool isMemory) const {
  if (stops_.empty() && isMemory) return overMemory();
  if (stops_.empty()) return diagnose(Cause::OutOfReach, "it takes too many steps");
  const std::uint32_t stop = dearestFirst()[0];
  const AtStop& at = stops_[stop];
  const Span span = stepper_.shape(stop).pause->span;
  const int line = rules_.sources.line(span);
  std::string message =
      fmt::format("{} on line {} has too many outcomes", quoted(rules_.sources, span), line);
  if (isMemory && memoryInForce() < tightMemory) return rules_.sources.place(span, overMemory());
  const std::string limit = isMemory ? memoryLimitReached() + ": " : "";
  const Cause cause = isMemory ? Cause::MemoryLimit : Cause::OutOfReach;
  const Hint raise = isMemory ? Remedy{"raise {}", "memory_limit"} : Hint();
  if (slowLoop_) {
    message = fmt::format("the loop on line {} takes too many turns to end", rules_.sources.line(*slowLoop_));
    for (const plan::Technique& technique : stepper_.plan().techniques) {
      if (technique.span == *slowLoop_ && !technique.total.empty())
        message += ", and `" + technique.total + "` grew with them";
    }
    return rules_.sources.diagnose(cause, *slowLoop_, limit + message,
                                   Hint("limit its turns, or make it likelier to end").then("; or ", raise));
  }
  if (stop != blamed_ && std::max(at.states, at.steps) >= fewestWorthCounting) {
    message = fmt::format("line {} is reached in too many ways (over {})", line,
                          withCommas(std::max(at.states, at.steps)));
    for (std::size_t i = 0; i < std::min<std::size_t>(at.variables.size(), 2); ++i) {
      const Cost::Variable& variable = at.variables[i];
      message += i == 0
                     ? fmt::format(", as `{}` grew to {} values", variable.name, withCommas(variable.values))
                     : fmt::format(" and `{}` to {}", variable.name, withCommas(variable.values));
    }
  }
  return rules_.sources.diagnose(cause, span, limit + message, Hint(adviceFor(stop)).then("; or ", raise));
}

}  // namespace oddsworth::exact

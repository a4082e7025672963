#include "engines/game/growth.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <random>
#include <set>

#include "engines/exact/census.hpp"
#include "ir/core/edit.hpp"
#include "ir/core/own_names.hpp"

namespace oddsworth::game {
namespace {

// A number that has reached a new high this many times is taken to have no limit. So is a list that grows by
// `longestList`.
constexpr std::size_t mostRecords = 60'000;
// Loops with fixed ends are allowed more, up to this many turns. A loop that counts further is only a
// safeguard, and not meant to finish.
constexpr double mostTurnsCounted = 500'000;
constexpr std::size_t longestList = 1500;
// The search stops after so many positions with no new high. One with many moves counts as several.
constexpr std::size_t patience = 3000;
constexpr std::size_t movesInAPosition = 64;
constexpr std::size_t movesFollowed = 3;
constexpr std::size_t longestWalk = 400;
constexpr int deepestSource = 8;

double sizeOf(Kind kind, Slot slot) {
  if (kind == Kind::Int) return std::abs(static_cast<double>(slot));
  if (kind == Kind::Real) return std::abs(toReal(slot));
  const List& list = *toList(slot);
  double size = list.length;
  for (std::size_t i = 0; i < list.slotCount(); ++i)
    size += sizeOf(list.layout->kinds[i % list.stride], list.slots()[i]);
  return size;
}

double sizeOf(const exact::StopShape& shape, const State& state) {
  double size = 0;
  for (std::size_t i = 0; i < state.key.size(); ++i) size += sizeOf(shape.kinds[i], state.key[i]);
  return size;
}

double turnsCounted(const ir::Function& play, const ir::Region& region) {
  double turns = 0;
  for (const ir::Node& node : region.nodes) {
    double own = 0;
    if (node.op == ir::Op::For && play.isConstant(node.arguments[0]) && play.isConstant(node.arguments[1])) {
      const auto end = [&](std::size_t i) {
        return static_cast<double>(play.values[node.arguments[i]].constant);
      };
      own = std::max(0.0, end(1) - end(0) + 1);
    }
    for (const ir::Region& inner : node.regions) {
      const double inside = turnsCounted(play, inner);
      const double all = own + std::max(own, 1.0) * inside;
      turns += all <= mostTurnsCounted ? all : inside;
    }
  }
  return std::min(turns, mostTurnsCounted);
}

// The value itself if it has a name, or else the nearest one with a name that it is worked out from.
std::optional<ir::Id> namedSource(const ir::Function& play, ir::Id id, int depth = 0) {
  if (play.values[id].name != 0) return id;
  std::optional<ir::Id> found;
  ir::visitNodes(play.body, [&](const ir::Node& node) {
    if (depth == deepestSource || !ir::isPrimitive(node.op) || node.results[0] != id) return;
    for (const ir::Id argument : node.arguments) {
      if (!found && !play.isConstant(argument)) found = namedSource(play, argument, depth + 1);
    }
  });
  return found;
}

Diagnostic blame(const ir::Program& program, Span span, const ir::ValueInfo& value) {
  const ir::Rules& rules = *program.rules;
  const std::string& name = rules.names[value.name];
  std::string what = name.empty() ? "a value here" : "`" + name + "`";
  std::string cap = "give it a limit, or end the play when it gets large";
  if (value.name == ir::numberOf(rules, ir::OwnName::Waiting)) {
    what = "the number of calls that wait for this one";
    cap = "limit the depth, or hand the total on as an argument so that the call is the last thing done";
  } else if (std::ranges::count(ir::ownNames, name) != 0) {
    what = "the result of this call";
  } else if (!name.empty() && value.kind != Kind::List) {
    cap = fmt::format("give it a limit, as in `{0} = min({0}, 1000)`, or end the play when it gets large",
                      name);
  }
  return rules.sources.diagnose(
      Cause::OutOfReach, span, what + " can grow without limit, so there is no end to the positions to solve",
      Hint(cap).then("\nor ", Remedy{"estimate good play with {}", "look_ahead"}));
}

Diagnostic blame(const exact::Stepper& stepper, const State& state, std::size_t column) {
  const exact::StopShape& shape = stepper.shape(state.stop);
  const ir::Program& program = stepper.plan().program;
  const ir::Function& play = program.functions[0];
  ir::ValueInfo value{shape.kinds[column], false, shape.names[column]};
  // A value with no name usually comes from a variable that has grown with it, so the largest of those is
  // named instead.
  double largest = longestList;
  for (std::size_t i = 0; shape.names[column] == 0 && i < state.key.size(); ++i) {
    const double size = sizeOf(shape.kinds[i], state.key[i]);
    if (shape.names[i] == 0 || size <= largest) continue;
    largest = size;
    value = {shape.kinds[i], false, shape.names[i]};
  }
  for (const vm::Register& held : shape.pause->live) {
    if (value.name != 0 || held.index != shape.registers[column]) continue;
    if (const auto source = namedSource(play, held.value)) value = play.values[*source];
  }
  Span span = shape.pause->span;
  ir::visitNodes(play.body, [&](const ir::Node& node) {
    if (value.name != 0 && ir::isPrimitive(node.op) && play.values[node.results[0]].name == value.name &&
        node.op != ir::Op::Select && node.op != ir::Op::Get) {
      span = node.span;
    }
  });
  return blame(program, span, value);
}

Diagnostic blameRoll(const exact::Stepper& stepper, const State& state) {
  const Sources& sources = stepper.plan().program.rules->sources;
  const Span span = stepper.shape(state.stop).pause->span;
  return sources.diagnose(
      Cause::OutOfReach, span,
      fmt::format("line {} alone can come out in more ways than can be listed", sources.line(span)),
      "for cards, `deck(...)` costs only those that are turned over, where `shuffled(...)` costs every "
      "order");
}

}  // namespace

Diagnostic blameOverflow(const exact::Stepper& stepper) {
  const ir::Program& program = stepper.plan().program;
  const Span span = stepper.overflow().span;
  ir::ValueInfo value;
  for (const ir::Function& function : program.functions) {
    ir::visitNodes(function.body, [&](const ir::Node& node) {
      if (node.span != span || !ir::isPrimitive(node.op) || value.name != 0) return;
      if (const auto source = namedSource(function, node.results[0])) value = function.values[*source];
    });
  }
  return blame(program, span, value);
}

Hint allowMoreToSolve(bool isMemory) {
  if (isMemory) return allowMore("memory_limit");
  return Hint(Remedy{"allow more work with {}", "method", "exact"})
      .then(", and ", Remedy{"more still with {}", "time_limit"});
}

Diagnostic blameSize(const exact::Stepper& stepper, const exact::StopShape* largest, bool isMemory) {
  const ir::Rules& rules = *stepper.plan().program.rules;
  const std::string limit = isMemory ? "than fit in memory" : "than can be solved quickly";
  const Hint more = allowMoreToSolve(isMemory);
  if (largest == nullptr) return diagnose(Cause::OutOfReach, "the game has more positions " + limit, more);
  const exact::StopShape& shape = *largest;
  std::string names;
  for (const std::uint32_t name : shape.names) {
    const std::string quoted = "`" + rules.names[name] + "`";
    if (name != 0 && names.find(quoted) == std::string::npos) names += (names.empty() ? "" : ", ") + quoted;
  }
  return rules.sources.diagnose(
      Cause::OutOfReach, shape.pause->span,
      fmt::format("line {} has more positions {}{}", rules.sources.line(shape.pause->span), limit,
                  names.empty() ? "" : "; they differ in " + names),
      Hint("solve a smaller version of the game").then(", or ", more));
}

// Knuth's estimator: the product of the branching along a random play is, on average, the number of plays.
Diagnostic blameTree(const exact::Stepper& stepper, const State& start, const Successors& successors,
                     const math::Meter& meter) {
  constexpr std::uint64_t mostWork = 4'000'000;
  constexpr double mostWalks = 2000;
  constexpr double mostDigits = 100;
  const Sources& sources = stepper.plan().program.rules->sources;
  std::map<int, std::pair<double, Span>> digitsByLine;
  std::minstd_rand random;  // NOLINT(cert-msc32-c, cert-msc51-cpp): every run must say the same.
  double ways = 0;
  double walks = 0;
  for (; walks < mostWalks && meter.work() < mostWork; ++walks) {
    double digits = 0;
    for (std::vector<State> next{start};
         !next.empty() && digits < mostDigits && meter.work() < 2 * mostWork;) {
      const Span span = stepper.shape(next[0].stop).pause->span;
      const auto pickOne = [&](std::size_t moves) {
        if (moves == 0) return Moves{};
        auto& [own, place] = digitsByLine[sources.line(span)];
        own += std::log10(moves);
        digits += std::log10(moves);
        if (moves > 1) place = span;
        const std::size_t move = random() % moves;
        return Moves{move, move + 1};
      };
      try {
        next = successors(State(next[0]), pickOne);
      } catch (const Obstacle& obstacle) {
        if (!obstacle.isTooBig()) throw;
        return blameRoll(stepper, next[0]);
      }
    }
    ways += std::pow(10, digits);
  }
  std::vector<std::pair<double, Span>> lines;
  for (const auto& [line, entry] : digitsByLine) lines.push_back(entry);
  std::ranges::stable_sort(lines, std::greater(), &std::pair<double, Span>::first);
  std::string most = fmt::format("line {}", sources.line(lines[0].second));
  if (lines.size() > 1 && lines[1].first > lines[0].first / 4)
    most += fmt::format(" and line {}", sources.line(lines[1].second));
  const double digits = std::round(std::log10(ways / std::max(walks, 1.0)));
  const std::string size =
      digits >= mostDigits / 2 ? "more than 10^50" : fmt::format("about 10^{:.0f}", std::max(digits, 1.0));
  return sources.diagnose(
      Cause::OutOfReach, lines[0].second,
      fmt::format("a play can go {} ways, and most of them branch off on {}", size, most));
}

void foreseeSize(const State& start, const Successors& successors, math::Meter& meter, std::uint64_t work,
                 double speed) {
  constexpr std::uint64_t mostWork = 8'000'000;
  const std::uint64_t end = meter.work() + std::min(work, mostWork);
  exact::Census census;
  std::minstd_rand random;  // NOLINT(cert-msc32-c, cert-msc51-cpp): every run must decide alike.
  while (meter.work() < end) {
    census.beginPlay();
    State state = start;
    for (std::size_t step = 0; step < longestWalk; ++step) {
      const std::size_t luck = random();
      std::uint64_t before = 0;
      std::size_t count = 0;
      std::vector<State> next = successors(state, [&](std::size_t moves) {
        before = meter.work();
        count = moves;
        const std::size_t first = moves == 0 ? 0 : luck % moves;
        return Moves{first, std::min(first + 1, moves)};
      });
      census.meet(state.stop, state.key, step, static_cast<double>(count * (meter.work() - before)));
      meter.spend(exact::Census::workInAMeeting);
      if (next.empty()) break;
      state = std::move(next[0]);
    }
  }
  meter.foresee(census.work() / speed - static_cast<double>(meter.work()));
}

std::optional<Diagnostic> findGrowth(const exact::Stepper& stepper, const State& start,
                                     const Successors& successors) {
  using Sized = std::pair<double, const State*>;
  const auto smaller = [](const Sized& a, const Sized& b) { return a.first < b.first; };
  std::set<State> seen{start};
  std::priority_queue<Sized, std::vector<Sized>, decltype(smaller)> waiting(smaller);
  waiting.emplace(0, &*seen.begin());
  double record = 0;
  std::size_t records = 0;
  const ir::Function& play = stepper.plan().program.functions[0];
  // A turn may set a record at each of its rolls and choices.
  const std::size_t allowed = mostRecords + static_cast<std::size_t>(turnsCounted(play, play.body)) * 2;
  for (std::size_t idle = 0; idle < patience && !waiting.empty(); ++idle) {
    const auto [size, state] = waiting.top();
    waiting.pop();
    const exact::StopShape& shape = stepper.shape(state->stop);
    if (size > record) {
      record = size;
      idle = 0;
      std::size_t largest = 0;
      for (std::size_t i = 0; i < state->key.size(); ++i) {
        if (sizeOf(shape.kinds[i], state->key[i]) > sizeOf(shape.kinds[largest], state->key[largest]))
          largest = i;
      }
      const auto lengthIn = [&](const State& of) {
        std::size_t length = 0;
        for (const std::uint32_t i : stepper.shape(of.stop).listColumns) length += toList(of.key[i])->length;
        return length;
      };
      if (++records > allowed ||
          (records > longestList && lengthIn(*state) > lengthIn(start) + longestList)) {
        return blame(stepper, *state, largest);
      }
    }
    std::vector<State> next = successors(*state, EveryMove{});
    idle += next.size() / movesInAPosition;
    std::vector<Sized> sized;
    for (const State& each : next) sized.emplace_back(-sizeOf(stepper.shape(each.stop), each), &each);
    std::stable_sort(sized.begin(), sized.end(), smaller);
    std::size_t followed = 0;
    for (std::size_t i = 0; i < sized.size() && followed < movesFollowed; ++i) {
      const auto [entry, added] = seen.insert(*sized[i].second);
      if (!added) continue;
      waiting.emplace(-sized[i].first, &*entry);
      ++followed;
    }
  }
  return std::nullopt;
}

}  // namespace oddsworth::game

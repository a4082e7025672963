#include "engines/game/choices.hpp"
#include "runtime/play/preparer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engines/game/deciding_calls.hpp"
#include "engines/game/told_apart.hpp"
#include "engines/plan/steps.hpp"
#include "ir/passes/open_choices.hpp"
#include "ir/passes/simplify.hpp"
#include "ir/passes/slicer.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::game {
namespace {

[[noreturn]] void refuse(const ir::Rules& rules, Error::Kind kind, const Node& node, std::string_view where,
                         std::string hint) {
  const char* what = node.op == Op::Goal ? "goal" : node.op == Op::See ? "roll that players see" : "choice";
  throw Error(kind, rules.sources.diagnose(Cause::Unsupported, node.span,
                                           fmt::format("best play cannot be found for a {} {}", what, where),
                                           std::move(hint)));
}

void checkPlaces(const Program& program) {
  for (const Function& function : program.functions) {
    visitNodes(function.body, [&](const Node& node) {
      if (isForTheSolver(node) && &function != program.functions.data()) {
        refuse(*program.rules, Error::Kind::Limit, node,
               "in a very long function that is called from several places",
               "call it from one place, in a `for` loop if it repeats");
      }
      if (node.regions.empty() || isLoop(node) || isBranching(node)) return;
      visitNodes(node.regions[0], [&](const Node& inner) {
        if (isForTheSolver(inner)) refuseInsideARoll(*program.rules, inner);
      });
    });
  }
}

Node asDefault(Node choice) {
  choice.op = Op::Block;
  choice.arguments.clear();
  choice.attribute = {};
  return choice;
}

Id isFree(Builder& build, Id player, const AsWritten& held) {
  if (held.players) {
    Id free = build.whole(1);
    for (const Slot seat : *held.players)
      free = build.op(Op::And, {free, build.op(Op::NotEqual, {player, build.whole(seat)})});
    return free;
  }
  if (held.first || held.second) return build.op(Op::Equal, {player, build.whole(held.first ? 2 : 1)});
  return build.op(Op::LessEqual, {player, build.whole(2)});
}

void takeOption(Builder& build, const Node& choice, Id index) {
  const Ids& results = choice.results;
  for (std::size_t i = 0; i < results.size(); ++i) {
    build.add({Op::Item, choice.span, {choice.arguments[0], index}, {results[i]}, {}, 0, ItemSlot(i)});
  }
}

}  // namespace

void refuseInsideARoll(const ir::Rules& rules, const Node& node) {
  refuse(rules, Error::Kind::Fault, node, "inside a roll or a default",
         "move it to a line of its own, in a `for` loop if it repeats");
}

std::string placeOf(const Sources& sources, Span span, const std::vector<Span>& others) {
  const bool sharesLine = std::any_of(others.begin(), others.end(), [&](Span other) {
    return other != span && other.file == span.file && sources.line(other) == sources.line(span);
  });
  const Diagnostic place = sources.place(span);
  return sharesLine ? fmt::format("line {}:{}", place.line, place.column)
                    : fmt::format("line {}", place.line);
}

Program withChoices(const Program& program, const ir::KnobValues& knobs, Events events, Trails* trails,
                    const std::set<std::string>& spared) {
  runtime::MachinePreparer preparer;
  const RewriteOptions options{
      .knobs = &knobs, .events = events, .keepsChoices = true, .preparer = &preparer};
  Program made = program;
  loopRecursion(made);
  traceCalls(made);
  made = simplify(made, options, RollOrder::Fixed);
  checkPlaces(made);
  keepReadingsAtChoices(made, options, spared);
  Function& play = made.functions[0];
  visitNodes(play.body, [&](Node& node) {
    if (node.op == Op::See) node.label = play.newLabel();
    if (node.op != Op::Choose) return;
    const ir::ValueInfo& trail = play.values[node.arguments.back()];
    if (trails != nullptr) (*trails)[node.label] = trail.isConstant ? textOf(*toList(trail.constant)) : "";
    node.arguments.pop_back();
  });
  // How far a `Groups` loop has come is part of a position, so it needs a counter.
  for (const Op op : {Op::Choose, Op::See}) plan::countThroughGroups(play, play.body, op);
  return made;
}

bool isOpen(const Function& function, const Node& choice, const AsWritten& asWritten) {
  const ir::ValueInfo& player = function.values[choice.arguments[1]];
  return !asWritten.holdsSite(choice.site()) &&
         !(player.isConstant && asWritten.holdsPlayer(player.constant));
}

void settleChoices(Function& function, const Settling& settling, const Picker& pick) {
  const AsWritten& held = settling.asWritten;
  expandNodes(function, function.body, isChoose, [&](Builder& build, Node& choice) {
    const Id player = choice.arguments[1];
    if (settling.before) settling.before(build, choice);
    if (!isOpen(function, choice, held)) return build.add(asDefault(std::move(choice)));
    const bool isAlwaysFree =
        function.isConstant(player) ||
        (held.players ? held.players->empty() : !held.first && !held.second && !settling.othersPlay);
    if (isAlwaysFree && !settling.mayDecline) return takeOption(build, choice, pick(build, choice));
    overrideDefault(function, choice, [&](Builder& ahead) {
      if (isAlwaysFree) return pick(ahead, choice);
      const auto picked = [&](Builder& inside) { return Ids{pick(inside, choice)}; };
      return ahead.when(isFree(ahead, player, held), picked, {ahead.whole(0)})[0];
    });
    build.add(asDefault(std::move(choice)));
  });
}

void dropRecords(Program& program) {
  for (Function& function : program.functions) {
    visitRegionsInsideOut(function.body, [](Region& region) {
      std::erase_if(region.nodes,
                    [](const Node& node) { return node.op == Op::Output || node.op == Op::Show; });
      for (Node& node : region.nodes) {
        if (node.op == Op::Goal) node.op = Op::Earn;
      }
    });
  }
}

Program forTheGoal(Program program) {
  dropRecords(program);
  return prune(std::move(program), DeadRolls::Dropped);
}

}  // namespace oddsworth::game

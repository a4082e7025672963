// Code that only adds to a number is made to work out the change from zero, so that one summary serves for
// every starting value.

#include <algorithm>

#include "engines/plan/accumulators.hpp"
#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

void splitOff(Function& function, Node& node, Nodes& after) {
  std::vector<std::pair<Id, Accumulator>> inputs;
  std::unordered_set<Id> taken;
  const Accumulators accumulators(node);
  for (const Id input : freeValues(function, node)) {
    if (function.kind(input) != Kind::Int) continue;
    auto accumulator = accumulators.ofInput(input, Accumulators::addsInts);
    // In `x + y`, only one of the two can be the number that is added to.
    if (!accumulator || std::any_of(accumulator->members.begin(), accumulator->members.end(),
                                    [&](Id id) { return taken.contains(id); })) {
      continue;
    }
    taken.insert(accumulator->members.begin(), accumulator->members.end());
    inputs.emplace_back(input, std::move(*accumulator));
  }
  Builder build(function, after, node.span);
  Renaming zeros;
  for (const auto& [input, accumulator] : inputs) {
    zeros[input] = build.whole(0);
    for (Id& result : node.results) {
      if (!accumulator.members.contains(result)) continue;
      const Id change = function.newValue(Kind::Int);
      build.add({Op::Add, node.span, {input, change}, {std::exchange(result, change)}});
    }
  }
  if (!zeros.empty()) renameArguments(node, zeros);
}

}  // namespace

void splitOffChanges(Program& program) {
  for (Function& function : program.functions) {
    // A strategy reads the variables at a decision, so they must keep their meaning there.
    const auto mayAdd = [](const Node& node) {
      return (isLoop(node) || isBranching(node)) && !node.results.empty() && !holds(node, Op::Decide);
    };
    expandNodes(function, function.body, mayAdd, [&](Builder& build, Node& node) {
      Nodes after;
      splitOff(function, node, after);
      build.add(std::move(node));
      for (Node& addition : after) build.add(std::move(addition));
    });
  }
}

}  // namespace oddsworth::plan

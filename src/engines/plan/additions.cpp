// Two rewrites of accumulators. Code that only adds to a number is made to work out the change from zero, so
// that one summary serves for every starting value. A list that is appended to, and later only sorted, is
// kept sorted, so that its permutations are one state.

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

void sortAsBuilt(const Function& function, Node& loop, const UseCounts& uses, const UseCounts& inAnyOrder) {
  const auto count = [](const UseCounts& counts, Id id) { return counts.contains(id) ? counts.at(id) : 0; };
  for (std::size_t i = 0; i < carriedCount(loop); ++i) {
    const Id start = loop.arguments[firstCarriedArgument(loop) + i];
    if (!isEmptyList(function, start)) continue;
    const auto accumulator = Accumulators(loop).ofCarried(
        i, [](const Node& node, std::size_t position) { return node.op == Op::Append && position == 0; });
    if (!accumulator) continue;
    const std::size_t stride = toList(function.values[start].constant)->stride;
    const bool orderMatters = std::any_of(loop.results.begin(), loop.results.end(), [&](Id id) {
      return accumulator->members.contains(id) && count(uses, id) != count(inAnyOrder, id);
    });
    if (orderMatters || stride != 1) continue;
    visitNode(loop, [&](Node& node) {
      if (node.op == Op::Append && accumulator->members.contains(node.results[0])) node.op = Op::InsertSorted;
    });
  }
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

void sortAsBuilt(Program& program) {
  for (Function& function : program.functions) {
    UseCounts inAnyOrder;
    visitNodes(function.body, [&](const Node& node) {
      if ((node.op == Op::Sort && !node.has(KeySlots(0))) || node.op == Op::Length)
        ++inAnyOrder[node.arguments[0]];
    });
    if (inAnyOrder.empty()) continue;
    const UseCounts uses = countUsesIn(function.body);
    visitNodes(function.body, [&](Node& node) {
      if (isLoop(node)) sortAsBuilt(function, node, uses, inAnyOrder);
    });
  }
}

}  // namespace oddsworth::plan

// A `while` that counts its turns up to a limit is a `For`. The rewrites of rolled lists only know those, so
// this is done for each such loop that adds to a list.

#include "engines/plan/list_walks.hpp"

namespace oddsworth::plan {
namespace {

// A loop that starts with `if not (count < limit) { break }`, where the count goes up by one a turn.
struct Counting {
  std::size_t position = 0;  // Of the carried value that is counted: a number, or a list whose length it is.
  std::size_t test = 0;      // How many nodes the test takes.
  const Node* compare = nullptr;
};

bool isAlone(const Region& region, Label label) {
  return region.nodes.size() == 1 && isExitTo(region.nodes[0], label);
}

std::optional<Counting> countingOf(const Function& function, const Node& loop) {
  const Region& body = loop.regions[0];
  const std::size_t first = body.nodes[0].op == Op::Length ? 1 : 0;
  if (body.nodes.size() < first + 4) return std::nullopt;
  const Node& compare = body.nodes[first];
  const Node& branch = body.nodes[first + 1];
  const Node& again = body.nodes.back();
  if (!isOneOf(compare.op, {Op::Less, Op::LessEqual}) || branch.op != Op::If ||
      branch.arguments != compare.results || !branch.results.empty() ||
      !isAlone(branch.regions[0], branch.label) || !isAlone(branch.regions[1], loop.label) ||
      again.op != Op::Again || again.label != loop.label || !function.isConstant(compare.arguments[1]))
    return std::nullopt;
  const auto isInner = [&](Id id) { return !contains(body.parameters, id); };
  const auto jumpsOut = [&](const Node& node) {
    return isJump(node) && node.label == loop.label && &node != &again &&
           &node != branch.regions[1].nodes.data();
  };
  if (anyNode(body, jumpsOut) || std::ranges::any_of(branch.regions[1].nodes[0].arguments, isInner) ||
      (first == 1 && compare.arguments[0] != body.nodes[0].results[0]))
    return std::nullopt;

  const Id counted = body.nodes[0].arguments[0];
  const auto position =
      static_cast<std::size_t>(std::ranges::find(body.parameters, counted) - body.parameters.begin());
  if (position == body.parameters.size() || !function.isConstant(loop.arguments[position]))
    return std::nullopt;
  const auto addsOne = [&](const Node& node) {
    return node.results == Ids{again.arguments[position]} && node.op == (first == 1 ? Op::Append : Op::Add) &&
           node.arguments[0] == counted && (first == 1 || constantOf(function, node.arguments[1]) == 1);
  };
  if (std::ranges::none_of(body.nodes, addsOne)) return std::nullopt;
  return Counting{position, first + 2, &compare};
}

void writeAsFor(Builder& build, Function& function, Node& loop, const Counting& counting) {
  Region& body = loop.regions[0];
  const Id start = loop.arguments[counting.position];
  const List* list = constantList(function, start);
  const Slot limit = function.values[counting.compare->arguments[1]].constant;
  const Id low = list != nullptr ? build.whole(list->length) : start;
  const Id high = addTo(build, build.whole(limit), counting.compare->op == Op::Less ? -1 : 0);
  const Ids given = body.nodes[counting.test - 1].regions[1].nodes[0].arguments;
  const Ids results = std::exchange(loop.results, build.valuesLike(body.parameters));
  Ids values;
  for (const Id id : given)
    values.push_back(loop.results[static_cast<std::size_t>(std::ranges::find(body.parameters, id) -
                                                           body.parameters.begin())]);

  // Inside a turn, the count is the counter and the test has held.
  const Id counter = function.newValue(Kind::Int);
  const Renaming renaming{{counting.compare->arguments[0], counter},
                          {counting.compare->results[0], build.whole(1)}};
  body.nodes.erase(body.nodes.begin(), body.nodes.begin() + static_cast<std::ptrdiff_t>(counting.test));
  renameArguments(body, renaming);
  body.parameters = joined({counter}, body.parameters);
  loop.arguments = joined({low, high}, loop.arguments);
  loop.op = Op::For;
  build.add(std::move(loop));
  define(build, results, values);
}

}  // namespace

bool countWhileLoops(Program& program) {
  bool changed = false;
  for (Function& function : program.functions) {
    const auto isWanted = [&](const Node& node) {
      return node.op == Op::Loop &&
             std::ranges::any_of(node.arguments, [&](Id id) { return isEmptyList(function, id); }) &&
             !holds(node, Op::Decide) && countingOf(function, node).has_value();
    };
    changed |= expandNodes(function, function.body, isWanted, [&](Builder& build, Node& loop) {
      writeAsFor(build, function, loop, countingOf(function, loop).value());
    });
  }
  return changed;
}

}  // namespace oddsworth::plan

// When all the faces of a die are equally likely and no reader looks at them, only the sizes of a pool's sets
// matter. A reader that keeps a list of those would meet each pattern in every order, face by face. It is far
// cheaper to list the patterns: 40d10 has 16,928.

#include "engines/plan/list_walks.hpp"

namespace oddsworth::plan {
namespace {

bool ignoresFaces(const ListFacts& facts, const Node& reader, Id pool) {
  return reader.op == Op::Groups && reader.pools() == 1 && reader.arguments[0] == pool &&
         !contains(part(reader.arguments, 1), pool) && facts.uses(reader.regions[0].parameters[0]).empty() &&
         facts.commutes(reader);
}

// Any other reader remembers less than the pattern, and so may be cheaper face by face.
bool listsEverySize(const Node& reader) {
  const Region& body = reader.regions[0];
  for (const Node& node : body.nodes) {
    if (!node.regions.empty()) break;
    if (isOneOf(node.op, {Op::Append, Op::PoolAdd}) && node.arguments.back() == body.parameters[1])
      return true;
  }
  return false;
}

}  // namespace

void rollSetsOnly(const ListFacts& facts, Edits& edits, Techniques& techniques) {
  Function& function = facts.function;
  visitNodes(function.body, [&](const Node& rolls) {
    if (rolls.op != Op::Rolls) return;
    const Nodes& die = rolls.regions[0].nodes;
    const Id pool = rolls.results[0];
    if (die.size() != 2 || die[0].op != Op::Die || mayRefuse(function, die[0]) ||
        !isExitTo(die[1], rolls.label) || die[1].arguments != die[0].results)
      return;
    bool keepsList = false;
    for (const ListFacts::Use& use : facts.uses(pool)) {
      if (!ignoresFaces(facts, *use.node, pool)) return;
      // One reader inside another could not be replaced apart from it.
      if (contains(freeValues(function, use.node->regions[0]), pool)) return;
      keepsList |= listsEverySize(*use.node);
      if (facts.parent(*use.node) != facts.parent(rolls)) return;
    }
    if (!keepsList) return;

    Node sets = stopNode(StopKind::Sets, rolls.span, {rolls.arguments[0], die[0].arguments[0]}, {pool});
    sets.layout = rolls.layout;
    edits.replace(rolls).add(std::move(sets));
    techniques.push_back({rolls.span, "is listed by the sizes of its sets, since no face is looked at"});
    for (const ListFacts::Use& use : facts.uses(pool)) {
      const Node& reader = *use.node;
      // A group is now a size, and how many sets have it.
      const auto group = [&](Builder& inside, Label outer, const Ids& own, const Ids& state) {
        const auto set = [&](Builder& each, Label /*label*/, const Ids& /*counter*/, const Ids& soFar) {
          Renaming renaming;
          Node turn = turnOf(function, reader, joined({own[0], own[0]}, soFar), renaming);
          const Id breaks = turn.results.back();
          const Ids after = part(turn.results, 0, soFar.size());
          each.add(std::move(turn));
          jumpIf(each, breaks, Op::Exit, outer, after);
          return after;
        };
        return addLoop(inside, Op::For, {inside.whole(1), own[1]}, {Kind::Int}, state, set);
      };
      Builder build = edits.replace(reader);
      define(build, reader.results,
             addLoop(build, Op::Groups, {pool}, {Kind::Int, Kind::Int}, part(reader.arguments, 1), group));
    }
  });
}

}  // namespace oddsworth::plan

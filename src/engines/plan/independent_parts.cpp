// Readies a plan to be played with its independent parts apart (engines/exact/apart.hpp). A summary gives all
// its results together, so the blocks that work on several parts are left in place.

#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

bool anyIsList(const Function& function, const Ids& ids) {
  return std::ranges::any_of(ids, [&](Id id) { return function.kind(id) == Kind::List; });
}

// A loop that rolls, and carries more than one number.
bool mayRunParts(const Function& function, const Node& node) {
  if (node.op != Op::Loop && node.op != Op::For) return false;
  const Ids carried = part(node.arguments, firstCarriedArgument(node));
  return (carried.size() > 1 || anyIsList(function, carried)) && anyNode(node, [](const Node& inner) {
           return (ir::traitsOf(inner.op) & ir::Random) != 0 || inner.op == Op::Call;
         });
}

// Leaves out those that follow from the others, as "has finished" does from a runner's square.
std::size_t countRolledResults(const Function& function, const Node& block) {
  const Nodes& nodes = block.regions[0].nodes;
  const Ids& results = nodes.back().arguments;
  Ids known = joined(freeValues(function, block), results);
  std::size_t count = results.size();
  for (const Node& node : nodes) {
    if (!isPrimitive(node.op) ||
        !std::ranges::all_of(freeValues(function, node), [&](Id id) { return contains(known, id); }))
      continue;
    known.push_back(node.results[0]);
    count -= contains(results, node.results[0]) ? 1 : 0;
  }
  return count;
}

bool worksOnParts(const Function& function, const Node& block, bool isInOpenLoop) {
  // Within a turn, such a loop is more likely to be an exploding die.
  if (!isInOpenLoop && anyNode(block, [&](const Node& node) { return mayRunParts(function, node); }))
    return true;
  const bool readsPool = anyNode(block, [](const Node& node) {
    return node.op == Op::Stop && isOneOf(kindOf(node), {StopKind::Split, StopKind::Deal});
  });
  return anyIsList(function, joined(block.results, freeValues(function, block))) ||
         (!readsPool && countRolledResults(function, block) > 1);
}

void openBlocks(const Function& function, Region& region, bool isInOpenLoop, bool isTold,
                Techniques& techniques) {
  for (Node& node : region.nodes) {
    if (node.has(PlanRole::MaySummarise)) {
      if (!worksOnParts(function, node, isInOpenLoop)) continue;
      node.attribute = {};
    }
    const bool tells = !isTold && mayRunParts(function, node);
    if (tells) techniques.push_back({node.span, "keeps apart the variables that do not affect each other"});
    for (Region& inner : node.regions)
      openBlocks(function, inner, isInOpenLoop || node.op == Op::Loop, isTold || tells, techniques);
  }
}

}  // namespace

bool mayHaveParts(const Program& program) {
  const Function& play = program.functions[0];
  return anyNode(play.body, [&](const Node& node) { return mayRunParts(play, node); });
}

void keepPartsInSight(Program& program, Techniques& techniques) {
  Function& play = program.functions[0];
  openBlocks(play, play.body, false, false, techniques);
}

void addShortcuts(Program& program, Plan& plan) {
  constexpr std::size_t shortest = 16;
  Function& play = program.functions[0];
  countThroughGroups(play, play.body, Op::Groups);
  const EffectTable effects(program);
  std::vector<Function> added;
  // Nodes inside others are copied again, so the copies are limited to a few times the whole.
  std::size_t room = 4 * sizeOf(play.body);
  visitNodes(play.body, [&](const Node& node) {
    if (node.regions.empty()) return;
    const std::size_t size = sizeOf(node.regions[0]) + (node.op == Op::If ? sizeOf(node.regions[1]) : 0);
    if ((size < shortest && !isLoop(node)) || size > room) return;
    if (const Effects own = effects.of(play, node); own.random || own.isBarrier()) return;
    room -= size;
    plan.shortcuts[node.label] = static_cast<std::uint32_t>(program.functions.size() + added.size());
    added.push_back(functionOf(play, {node, {Op::Exit, node.span, node.results}}, ir::functionLabel,
                               freeValues(play, node), kindsOf(play, node.results)));
  });
  std::ranges::move(added, std::back_inserter(program.functions));
}

}  // namespace oddsworth::plan

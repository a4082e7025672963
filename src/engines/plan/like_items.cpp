// Symmetry reduction, as with a model checker's scalarsets. A list whose places or values are interchangeable
// is put in one standard form, wherever no key (see symmetry_search.cpp) is partway through its uses.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engines/plan/collections.hpp"
#include "engines/plan/symmetry.hpp"
#include "engines/plan/symmetry_search.hpp"
#include "engines/plan/telling_apart.hpp"

namespace oddsworth::plan {
namespace {

using Arrangers = std::map<Id, OracleNumber>;

// Arranges each free version as it is made, unless all that it may come from is arranged already.
void arrangeIn(Function& function, const Arrangers& arrangers, const std::set<Id>& merged) {
  std::unordered_map<Label, Ids> carried;
  visitNodes(function.body, [&](const Node& node) {
    if (isLoop(node)) carried[node.label] = part(node.regions[0].parameters, firstCarriedParameter(node));
  });
  const auto passesOrMakes = [&](const Node& node) {
    return isLoop(node) || node.op == Op::Again ||
           std::ranges::any_of(node.results, [&](Id id) { return arrangers.contains(id); });
  };
  expandNodes(function, function.body, passesOrMakes, [&](Builder& build, Node& node) {
    const Ids receivers = isLoop(node) || node.op == Op::Again ? carried[node.label] : Ids{};
    for (std::size_t i = 0; i < receivers.size(); ++i) {
      Id& given = node.arguments[node.arguments.size() - receivers.size() + i];
      if (arrangers.contains(receivers[i]) && !arrangers.contains(given) && !isEmptyList(function, given))
        given = build.op(Op::Ask, {given}, Kind::List, arrangers.at(receivers[i]));
    }
    Nodes after;
    for (Id& result : node.results) {
      if (!arrangers.contains(result) || merged.contains(result)) continue;
      const Id arranged = std::exchange(result, build.valuesLike({result})[0]);
      after.push_back({Op::Ask, node.span, {result}, {arranged}, {}, 0, arrangers.at(arranged)});
    }
    build.add(std::move(node));
    for (Node& ask : after) build.add(std::move(ask));
  });
}

}  // namespace

void arrangeLikeItems(Program& program, Arranging which, Techniques& techniques, StandIns* standIns) {
  const auto isSeed = [&](const Node& node) {
    return node.op == Op::Set || node.op == Op::RemoveAt || (which == Arranging::All && changesFirst(node));
  };
  if (std::ranges::none_of(program.functions,
                           [&](const Function& each) { return anyNode(each.body, isSeed); }))
    return;
  const EffectTable effects(program);
  const std::set<Id> nothing;
  for (Function& function : program.functions) {
    tidyWalks(program, function, effects);
    const Flows flows(function);
    const std::set<Id>& held = standIns != nullptr ? standIns->held : nothing;
    std::unordered_set<Id> seen;
    Arrangers arrangers;
    std::set<Id> merged;
    std::map<Id, std::pair<Id, OracleNumber>> dice;
    visitNodes(function.body, [&](const Node& node) {
      if (!isSeed(node) || seen.contains(node.results[0])) return;
      for (const Labels labels : {Labels::Values, Labels::Places}) {
        const SymmetryFound search = searchSymmetry(flows, effects, labels, held, node.results[0]);
        const std::optional<Arrangement>& found = search.arrangement;
        seen.insert(search.members.begin(), search.members.end());
        const auto isTaken = [&](Id id) {
          return arrangers.contains(id) || (standIns != nullptr && standIns->oracles.contains(id));
        };
        if (!found || std::ranges::any_of(search.members, isTaken)) continue;
        if (standIns != nullptr &&
            std::ranges::none_of(found->free, [&](Id id) { return held.contains(id); }))
          continue;
        const OracleNumber number = program.link(makeArranger(found->symmetry));
        for (const auto& [key, first] : found->dice)
          dice.emplace(key, std::pair{first, program.link(makeFewerFaces(found->symmetry))});
        for (const Id id : found->free) {
          arrangers.emplace(id, number);
          if (held.contains(id)) standIns->oracles[id] = program.oracles[number.number];
          const auto isFree = [&](Id source) {
            return found->free.contains(source) || isEmptyList(function, source);
          };
          if (flows.isMerge(id) && std::ranges::all_of(flows.sources[id], isFree)) merged.insert(id);
        }
        return techniques.push_back(found->technique);
      }
    });
    if (!arrangers.empty()) arrangeIn(function, arrangers, merged);
    const auto isLargeKey = [&](const Node& node) {
      return node.op == Op::Die && dice.contains(node.results[0]);
    };
    expandNodes(function, function.body, isLargeKey, [&](Builder& build, const Node& die) {
      const auto [list, oracle] = dice.at(die.results[0]);
      build.add({Op::Pick,
                 die.span,
                 {build.op(Op::Ask, {list, die.arguments[0]}, Kind::List, oracle)},
                 die.results});
    });
    if (standIns != nullptr) break;
  }
}

}  // namespace oddsworth::plan

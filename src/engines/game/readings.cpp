#include "engines/game/readings.hpp"

#include <algorithm>

namespace oddsworth::game {
namespace {

// Follows one list, and those that are made from it alone.
class ReadingFinder {
 public:
  ReadingFinder(const Function& function, const EffectTable& effects, Id list)
      : lists{list}, function_(function), effects_(effects) {}

  /// False if it does anything else with one of them.
  bool take(const Node& node) {
    const Ids read = freeValues(function_, node);
    const auto isList = [&](Id id) { return contains(lists, id); };
    if (std::ranges::none_of(read, isList)) return true;
    const Effects own = effects_.of(function_, node);
    // An `Item` may only be in range because of a test around it.
    if (std::ranges::all_of(read, isList) && own.isHarmless() && !own.random && !isJump(node) &&
        !holds(node, Op::Item)) {
      readings.push_back(&node);
      for (const Id id : node.results) (function_.kind(id) == Kind::List ? lists : numbers).push_back(id);
      return true;
    }
    return isBranching(node) && std::ranges::all_of(node.regions, [&](const Region& region) {
             return std::ranges::all_of(region.nodes, [&](const Node& inner) { return take(inner); });
           });
  }

  std::vector<const Node*> readings;
  Ids lists;
  Ids numbers;

 private:
  const Function& function_;
  const EffectTable& effects_;
};

}  // namespace

std::vector<const Node*> takeReadings(const Function& function, const EffectTable& effects,
                                      const Liveness& liveness, const Nodes& nodes, std::size_t from,
                                      std::size_t limit, Ids& results) {
  // Every later position must still be made of the values that the rules hold there.
  std::size_t end = from;
  for (; end < limit && end + 1 < nodes.size(); ++end) {
    if (effects.of(function, nodes[end]).random || holds(nodes[end], Op::Decide)) break;
  }
  const Ids later = liveness.before(nodes[end]);
  std::vector<const Node*> readings;
  for (const Id list : Ids(results)) {
    if (function.kind(list) != Kind::List) continue;
    ReadingFinder finder(function, effects, list);
    if (!std::all_of(&nodes[from], &nodes[end], [&](const Node& node) { return finder.take(node); }) ||
        std::ranges::any_of(finder.lists, [&](Id id) { return contains(later, id); }))
      continue;
    std::erase(results, list);
    results = joined(std::move(results), finder.numbers);
    readings.insert(readings.end(), finder.readings.begin(), finder.readings.end());
  }
  return readings;
}

}  // namespace oddsworth::game

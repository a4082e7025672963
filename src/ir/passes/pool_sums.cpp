#include "ir/passes/pool_sums.hpp"

#include <algorithm>
#include <unordered_set>

#include "ir/analysis/effects.hpp"

namespace oddsworth::passes {
namespace {

bool isPerItem(const Node& node) { return node.op == Op::SumBy || node.op == Op::Map; }

std::vector<Kind> yieldsOf(const Function& function, const Node& node) {
  return node.op == Op::SumBy || node.op == Op::SumOf ? kindsOf(function, node.results)
                                                      : faceKinds(*node.layout);
}

Id addUp(Builder& build, Kind kind, Id a, Id b) {
  return build.op(kind == Kind::Int ? Op::Add : Op::RealAdd, {a, b}, kind);
}

// One sweep over a function. It plans on the unchanged nodes, and then replaces them all at once.
class Fuser {
 public:
  Fuser(Function& function, const EffectTable& effects, RollOrder order)
      : function_(function), effects_(effects), order_(order), facts_(function.values.size()) {}

  bool run() {
    scan(function_.body, nullptr);
    for (const Node* maker : makers_) {
      if (!plan_.contains(maker)) consider(*maker);
    }
    if (plan_.empty()) return false;
    replaceNodes(function_.body, plan_);
    renameArguments(function_.body, renaming_);
    return true;
  }

 private:
  struct Site {
    const Node* node = nullptr;
    const Region* region = nullptr;
    const Node* loop = nullptr;  // The innermost node around it that repeats.
    std::uint32_t place = 0;
  };
  struct Facts {
    Site made;
    std::vector<Site> uses;
  };

  void scan(const Region& region, const Node* loop) {
    for (const Id id : region.parameters) facts_[id].made.place = now_;
    for (const Node& node : region.nodes) {
      const Site site{&node, &region, loop, ++now_};
      for (const Id id : node.arguments) {
        if (function_.kind(id) == Kind::List) facts_[id].uses.push_back(site);
      }
      for (const Region& inner : node.regions) scan(inner, (traitsOf(node.op) & Repeats) != 0 ? &node : loop);
      for (const Id id : node.results) facts_[id].made = site;
      if (isOneOf(node.op, {Op::Rolls, Op::Map, Op::PoolPlus})) makers_.push_back(&node);
    }
  }

  // Plans are made from copies, so no two may touch the same node, or one inside the other.
  bool claim(const Node& maker, const std::vector<Site>& uses) {
    std::vector<const Node*> nodes{&maker};
    for (const Site& use : uses) nodes.push_back(use.node);
    std::vector<const Node*> touched;
    for (const Node* node : nodes) visitNode(*node, [&](const Node& inner) { touched.push_back(&inner); });
    std::sort(touched.begin(), touched.end());
    if (std::any_of(touched.begin(), touched.end(),
                    [&](const Node* node) { return claimed_.contains(node); }) ||
        std::adjacent_find(touched.begin(), touched.end()) != touched.end()) {
      return false;
    }
    claimed_.insert(touched.begin(), touched.end());
    for (const Node* node : nodes) plan_[node];
    return true;
  }

  void consider(const Node& maker) {
    const Facts& pool = facts_[maker.results[0]];
    const auto all = [&](auto test) { return std::all_of(pool.uses.begin(), pool.uses.end(), test); };
    if (pool.uses.empty() || !all([](const Site& use) { return isPerItem(*use.node); })) return;
    if (order_ == RollOrder::Free && maker.op == Op::Rolls &&
        !all([&](const Site& use) { return !looksUpFace(*use.node); }))
      return;
    const Site& first = pool.uses[0];
    const bool alone = pool.uses.size() == 1 && first.loop == pool.made.loop;
    const auto steady = [&](const Site& use) { return !effects_.inside(function_, *use.node).random; };

    if (maker.op == Op::PoolPlus) {
      const bool sums = all([](const Site& use) { return use.node->op == Op::SumBy; });
      if ((sums || alone) && (order_ == RollOrder::Free || all(steady)) && claim(maker, pool.uses)) {
        for (const Site& use : pool.uses) split(maker, *use.node);
      }
    } else if (order_ == RollOrder::Free && alone && first.region == pool.made.region &&
               !barrierBetween(pool.made, first)) {
      if (claim(maker, pool.uses)) compose(maker, pool.uses, *first.node);
    } else if (all([&](const Site& use) {
                 return mayRunAt(pool.made, use) && (alone || use.node->op == Op::SumBy);
               })) {
      if (claim(maker, pool.uses)) compose(maker, pool.uses, maker);
    } else if (order_ == RollOrder::Free && alone && effects_.inside(function_, maker).isHarmless()) {
      if (claim(maker, pool.uses)) compose(maker, pool.uses, *first.node);
    }
  }

  // Whether it asks a rolled pool about each item, as `x => x in other` does. Done a die at a time, that
  // would need the other pool whole, where the two can go through the faces together.
  bool looksUpFace(const Node& use) const {
    const Region& body = use.regions[0];
    return anyNode(body, [&](const Node& node) {
      const Node* other =
          isOneOf(node.op, {Op::PoolCount, Op::SumBy}) ? facts_[node.arguments[0]].made.node : nullptr;
      return other != nullptr && other->op == Op::Rolls &&
             facts_[node.arguments[0]].made.place < facts_[body.parameters[0]].made.place &&
             (node.op == Op::PoolCount || contains(freeValues(function_, node), body.parameters[0]));
    });
  }

  bool barrierBetween(const Site& from, const Site& to) const {
    return std::any_of(from.node, to.node,
                       [&](const Node& node) { return effects_.of(function_, node).isBarrier(); });
  }

  // Whether the work of a use can be done where the pool is made.
  bool mayRunAt(const Site& made, const Site& use) const {
    const Effects effects = effects_.inside(function_, *use.node);
    if (effects.random || !effects.isHarmless()) return false;
    const Ids free = freeValues(function_, use.node->regions[0]);
    return std::all_of(free.begin(), free.end(), [&](Id id) { return facts_[id].made.place < made.place; });
  }

  // Replaces the maker and its uses by one node that does both for each item, standing where `at` does.
  void compose(const Node& maker, const std::vector<Site>& uses, const Node& at) {
    const Node& first = *uses[0].node;
    Builder build(function_, plan_[&at], maker.span);
    const Op op = maker.op == Op::Map ? first.op : first.op == Op::Map ? Op::Rolls : Op::SumOf;
    Node node = build.open(op, maker.arguments, {});
    node.layout = first.layout;
    node.attribute = maker.attribute;
    node.regions[0].parameters = build.valuesLike(maker.regions[0].parameters);
    Builder inside = build.into(node.regions[0]);
    const Ids face = inside.expand(maker, node.regions[0].parameters, faceKinds(*maker.layout));
    Ids yields;
    for (const Site& use : uses) {
      yields = joined(yields, inside.expand(*use.node, face, yieldsOf(function_, *use.node)));
      node.results = joined(node.results, use.node->results);
    }
    inside.jump(Op::Exit, node.label, yields);
    build.add(std::move(node));
  }

  // The sum of two pools together is the sum of each, and likewise for a map.
  void split(const Node& plus, const Node& use) {
    Builder build(function_, plan_[&use], use.span);
    std::vector<Ids> halves;
    for (const Id half : plus.arguments) {
      Renaming renaming;
      Node copy = copyNode(function_, use, renaming);
      copy.arguments[0] = half;
      halves.push_back(copy.results);
      build.add(std::move(copy));
    }
    for (std::size_t i = 0; i < use.results.size(); ++i) {
      const Kind kind = function_.kind(use.results[i]);
      const Id whole = kind == Kind::List ? build.op(Op::PoolPlus, {halves[0][i], halves[1][i]}, kind)
                                          : addUp(build, kind, halves[0][i], halves[1][i]);
      function_.values[whole].name = function_.values[use.results[i]].name;
      renaming_[use.results[i]] = whole;
    }
  }

  Function& function_;
  const EffectTable& effects_;
  RollOrder order_;
  std::vector<Facts> facts_;
  std::vector<const Node*> makers_;
  Replacements plan_;
  std::unordered_set<const Node*> claimed_;
  Renaming renaming_;
  std::uint32_t now_ = 0;
};

void expand(Function& function, const EffectTable& effects, const Node& node, Builder& build) {
  Ids start{node.arguments[0]};
  for (const Id result : node.results) {
    start.push_back(node.op == Op::Map ? build.op(Op::MakeList, {}, Kind::List, {}, node.layout)
                                       : build.zero(function.kind(result)));
  }
  Node loop = build.open(Op::Groups, start, node.results);
  loop.attribute = PoolsRead(1);
  const Ids face = build.valuesLike(node.regions[0].parameters);
  const Id count = function.newValue(Kind::Int);
  Ids totals = build.valuesLike(node.results);
  loop.regions[0].parameters = joined(joined(face, {count}), totals);

  Builder inside = build.into(loop.regions[0]);
  const std::vector<Kind> yields = yieldsOf(function, node);
  if (effects.inside(function, node).random) {
    Node each =
        inside.open(node.op == Op::Map ? Op::Rolls : Op::SumOf, {count}, inside.valuesLike(node.results));
    each.layout = node.layout;
    each.attribute = node.attribute;
    Builder once = inside.into(each.regions[0]);
    once.jump(Op::Exit, each.label, once.expand(node, face, yields));
    const Ids parts = each.results;
    inside.add(std::move(each));
    for (std::size_t i = 0; i < totals.size(); ++i) {
      totals[i] = node.op == Op::Map ? inside.op(Op::PoolPlus, {totals[i], parts[i]}, Kind::List)
                                     : addUp(inside, yields[i], totals[i], parts[i]);
    }
  } else if (const Ids item = inside.expand(node, face, yields); node.op == Op::Map) {
    totals[0] = inside.op(Op::PoolAdd, joined({totals[0], count}, item), Kind::List);
  } else {
    for (std::size_t i = 0; i < totals.size(); ++i) {
      const bool whole = yields[i] == Kind::Int;
      const Id times = whole ? count : inside.op(Op::ToReal, {count}, Kind::Real);
      totals[i] = addUp(inside, yields[i], totals[i],
                        inside.op(whole ? Op::Multiply : Op::RealMultiply, {times, item[i]}, yields[i]));
    }
  }
  inside.jump(Op::Again, loop.label, totals);
  build.add(std::move(loop));
}

}  // namespace

bool fusePoolSums(Program& program, RollOrder order) {
  if (!holdsAny(program, {Op::Rolls, Op::Map, Op::PoolPlus})) return false;
  const EffectTable effects(program);
  bool changed = false;
  for (Function& function : program.functions) {
    while (Fuser(function, effects, order).run()) changed = true;
  }
  return changed;
}

bool expandPoolSums(Program& program) {
  const EffectTable effects(program);
  bool changed = false;
  for (Function& function : program.functions) {
    changed |= expandNodes(function, function.body, isPerItem,
                           [&](Builder& build, const Node& node) { expand(function, effects, node, build); });
  }
  return changed;
}

}  // namespace oddsworth::passes

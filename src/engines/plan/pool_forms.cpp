// Other ways to write a pool mechanic, put into the forms that can be rolled face by face.

#include <algorithm>
#include <unordered_set>

#include "engines/plan/list_walks.hpp"

namespace oddsworth::plan {
namespace {

constexpr std::size_t mostPoolsPickedFrom = 8;

// Whether two regions are the same code, apart from the names of what they define.
class Likeness {
 public:
  explicit Likeness(const Function& function) : function_(function) {}

  bool holds(const Node& a, const Node& b, bool withArguments = true) {
    if (a.op != b.op || a.attribute != b.attribute || a.layout != b.layout || a.type != b.type ||
        a.results.size() != b.results.size())
      return false;
    if (withArguments && !std::equal(a.arguments.begin(), a.arguments.end(), b.arguments.begin(),
                                     b.arguments.end(), [&](Id x, Id y) { return same(x, y); })) {
      return false;
    }
    if (!a.regions.empty()) labels_[a.label] = b.label;
    if (isJump(a) && labels_[a.label] != b.label) return false;
    for (std::size_t i = 0; i < a.regions.size(); ++i) {
      const Region& x = a.regions[i];
      const Region& y = b.regions[i];
      if (x.parameters.size() != y.parameters.size()) return false;
      pair(x.parameters, y.parameters);
      if (!std::equal(x.nodes.begin(), x.nodes.end(), y.nodes.begin(), y.nodes.end(),
                      [&](const Node& p, const Node& q) { return holds(p, q); })) {
        return false;
      }
    }
    pair(a.results, b.results);
    return true;
  }

 private:
  void pair(const Ids& a, const Ids& b) {
    for (std::size_t i = 0; i < a.size(); ++i) values_[a[i]] = b[i];
  }

  bool same(Id a, Id b) const {
    if (function_.isConstant(a) && function_.isConstant(b)) {
      return function_.kind(a) == function_.kind(b) &&
             function_.values[a].constant == function_.values[b].constant;
    }
    return (values_.contains(a) ? values_.at(a) : a) == b;
  }

  const Function& function_;
  Renaming values_;
  std::unordered_map<Label, Label> labels_;
};

class Reformer {
 public:
  Reformer(Function& function, const EffectTable& effects) : function_(function), effects_(effects) {}

  bool run() {
    visitNodes(function_.body, [&](const Node& node) {
      if (node.op == Op::MakeList)
        lists_[node.results[0]] = {node.op, {}, node.arguments, {}, {}, 0, {}, node.layout};
      if (node.op == Op::Rolls) rolled_.insert(node.results[0]);
      for (std::size_t i = 0; i < node.arguments.size(); ++i) {
        if (node.op != Op::Get || i != 0) neededWhole_.insert(node.arguments[i]);
      }
    });
    visitRegionsInsideOut(function_.body, [&](Region& region) {
      for (Node& node : std::exchange(region.nodes, {})) {
        if (node.op != Op::Get || !replaceGet(node, region.nodes)) region.nodes.push_back(std::move(node));
      }
      for (std::size_t i = 0; i < region.nodes.size(); ++i) {
        if (region.nodes[i].op == Op::PoolAdd) i = replaceAddition(region, i);
      }
    });
    return changed_;
  }

 private:
  bool replaceGet(const Node& get, Nodes& out) {
    const auto found = lists_.find(get.arguments[0]);
    if (found == lists_.end() || neededWhole_.contains(get.arguments[0])) return false;
    const Node& list = found->second;
    if (list.layout->stride != 1 || list.arguments.size() > mostPoolsPickedFrom ||
        std::ranges::none_of(list.arguments, [&](Id id) { return rolled_.contains(id); }))
      return false;
    Builder build(function_, out, get.span);
    pickPool(get, list, build);
    return changed_ = true;
  }

  // `[a, b][i]` is a choice of branch.
  void pickPool(const Node& get, const Node& list, Builder& build) {
    const Id index =
        checkIndex(build, get.arguments[1], build.whole(static_cast<Slot>(list.arguments.size())));
    Node block = build.open(Op::Block, {}, get.results);
    Builder inside = build.into(block.regions[0]);
    for (std::size_t i = 1; i < list.arguments.size(); ++i) {
      jumpIf(inside, inside.op(Op::Equal, {index, inside.whole(static_cast<Slot>(i))}), Op::Exit, block.label,
             {list.arguments[i - 1]});
    }
    inside.jump(Op::Exit, block.label, {list.arguments.back()});
    build.add(std::move(block));
  }

  // Whether all that happens to the pool is that more is added, and then pool functions read it.
  static bool isOnlyRead(const Region& region, Id pool) {
    return !anyNode(region, [&](const Node& node) {
      if (!contains(node.arguments, pool)) return false;
      const bool grows = node.op == Op::PoolPlus || (node.op == Op::PoolAdd && node.arguments[0] == pool);
      const bool reads =
          isOneOf(node.op, {Op::SumBy, Op::Map, Op::PoolSize, Op::PoolCount}) ||
          (node.op == Op::Groups && !contains(part(node.arguments, firstCarriedArgument(node)), pool));
      return !reads && !(grows && isOnlyRead(region, node.results[0]));
    });
  }

  // The earlier nodes that serve nothing but the face that this one adds, and may move down to it.
  Marks makersOfFace(const Region& region, std::size_t addition) const {
    const Nodes& nodes = region.nodes;
    UseCounts left = countUsesIn(region);
    std::unordered_set<Id> wanted;
    for (const Id id : part(nodes[addition].arguments, 2)) {
      --left[id];
      wanted.insert(id);
    }
    Marks marks(nodes.size());
    for (std::size_t i = addition; i-- > 0 && !effects_.of(function_, nodes[i]).isBarrier();) {
      const Ids& results = nodes[i].results;
      marks[i] = std::any_of(results.begin(), results.end(), [&](Id id) { return wanted.contains(id); }) &&
                 std::all_of(results.begin(), results.end(), [&](Id id) { return left[id] == 0; });
      if (!marks[i]) continue;
      visitNode(nodes[i], [&](const Node& inner) {
        for (const Id id : inner.arguments) {
          --left[id];
          wanted.insert(id);
        }
      });
    }
    return marks;
  }

  // Adding an item joins the pool with another: a roll of one die, if the item is rolled. Returns its new
  // place.
  std::size_t replaceAddition(Region& region, std::size_t place) {
    Nodes& nodes = region.nodes;
    const Node addition = nodes[place];
    const Slot copies = constantOf(function_, addition.arguments[1]).value_or(0);
    if (copies < 1 || !isOnlyRead(region, addition.results[0])) return place;
    const Ids face = part(addition.arguments, 2);
    std::vector<Kind> kinds = kindsOf(function_, face);
    kinds.push_back(Kind::Int);
    const Marks marks = makersOfFace(region, place);
    bool rolls = false;
    for (std::size_t i = 0; i < place; ++i)
      rolls = rolls || (marks[i] && effects_.of(function_, nodes[i]).random);
    rolls = rolls && copies == 1;
    if (!rolls && !rolled_.contains(addition.arguments[0])) return place;

    Nodes made;
    Builder build(function_, made, addition.span);
    Id more = 0;
    if (rolls) {
      Node die = build.open(Op::Rolls, {build.whole(1)}, build.values({Kind::List}));
      die.layout = Layout::of(kinds);
      die.regions[0].nodes = takeMarked(nodes, marks);
      place -= die.regions[0].nodes.size();
      build.into(die.regions[0]).jump(Op::Exit, die.label, face);
      more = die.results[0];
      build.add(std::move(die));
    } else {
      const Id empty = build.op(Op::MakeList, {}, Kind::List, {}, Layout::of(kinds));
      more = build.op(Op::PoolAdd, joined({empty}, part(addition.arguments, 1)), Kind::List);
    }
    nodes[place] = {Op::PoolPlus, addition.span, {addition.arguments[0], more}, addition.results};
    rolled_.insert(addition.results[0]);
    changed_ = true;
    if (rolls) joinLikeDice(region, place, made[0]);
    insertNodes(nodes, place, made);
    return place + made.size();
  }

  // One more of the same die as was added just before makes one roll of both.
  void joinLikeDice(Region& region, std::size_t plus, Node& die) {
    Nodes& nodes = region.nodes;
    const Id before = nodes[plus].arguments[0];
    if (plus < 2 || nodes[plus - 1].op != Op::PoolPlus || nodes[plus - 1].results[0] != before) return;
    Node& earlier = nodes[plus - 2];
    if (earlier.results != Ids{nodes[plus - 1].arguments[1]} ||
        !Likeness(function_).holds(earlier, die, false) || !function_.isConstant(earlier.arguments[0])) {
      return;
    }
    const UseCounts uses = countUsesIn(region);
    const Slot count = function_.values[earlier.arguments[0]].constant;
    if (uses.at(before) != 1 || uses.at(earlier.results[0]) != 1 || count < 0) return;
    earlier.arguments[0] = function_.constant(Kind::Int, 0);
    die.arguments[0] = function_.constant(Kind::Int, count + 1);
  }

  Function& function_;
  const EffectTable& effects_;
  std::unordered_map<Id, Node> lists_;
  std::unordered_set<Id> rolled_;
  std::unordered_set<Id> neededWhole_;
  bool changed_ = false;
};

}  // namespace

bool reformPools(Program& program) {
  const EffectTable effects(program);
  bool changed = false;
  for (Function& function : program.functions) changed |= Reformer(function, effects).run();
  return changed;
}

}  // namespace oddsworth::plan

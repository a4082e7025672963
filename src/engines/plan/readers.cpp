// A rolled pool need never be put together, nor a continuous roll given a value, if all that reads it can run
// where it is rolled. Call such a value lazy. These moves make that so when an `if` or a loop is in between.

#include <algorithm>
#include <unordered_set>

#include "engines/plan/outlining.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::plan {
namespace {

// In nodes: how much a function may grow by copying readers into branches.
constexpr std::size_t mostCopied = 20'000;

bool readsLazily(const Node& node, std::size_t position) {
  switch (node.op) {
    case Op::Groups: return position < node.pools();
    case Op::SumBy:
    case Op::Map:
    case Op::PoolSize:
    case Op::PoolCount:
    case Op::Draw: return position == 0;
    case Op::PoolPlus:
    case Op::RealEqual: return true;
    default: return isMonotonic(node, position);
  }
}

class LazyValues {
 public:
  explicit LazyValues(const Function& function)
      : function_(function), labelled_(function.labels), eager_(function.values.size()) {
    visitNodes(function.body, [&](const Node& node) {
      if (!node.regions.empty()) labelled_[node.label] = &node;
    });
    findEager(function.body);
    findLazy(function.body);
  }

  bool has(Id id) const { return lazy_.contains(id); }
  bool isReader(const Node& node) const {
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      if (has(node.arguments[i]) && readsLazily(node, i)) return true;
    }
    return false;
  }
  bool isMaker(const Node& node) const {
    return std::any_of(node.results.begin(), node.results.end(), [&](Id id) { return has(id); });
  }
  bool any() const { return !lazy_.empty(); }

 private:
  const Node* branchLeftBy(const Node& node) const {
    const Node* target = node.op == Op::Exit ? labelled_[node.label] : nullptr;
    return target != nullptr && isBranching(*target) ? target : nullptr;
  }

  void findEager(const Region& region) {
    for (auto node = region.nodes.rbegin(); node != region.nodes.rend(); ++node) {
      for (const Region& inner : node->regions) findEager(inner);
      const Node* branch = branchLeftBy(*node);
      for (std::size_t i = 0; i < node->arguments.size(); ++i) {
        const bool passedOn = branch != nullptr && !eager_[branch->results[i]];
        const bool joined = node->op == Op::PoolPlus && eager_[node->results[0]];
        if (!passedOn && (!readsLazily(*node, i) || joined)) eager_[node->arguments[i]] = true;
      }
    }
  }

  void findLazy(const Region& region) {
    const auto note = [&](Id id) {
      if (!eager_[id]) lazy_.insert(id);
    };
    for (const Node& node : region.nodes) {
      for (const Region& inner : node.regions) findLazy(inner);
      const bool rolls =
          node.op == Op::Rolls || node.op == Op::Draw || node.op == Op::Normal || node.op == Op::Uniform;
      for (const Id id : node.results) {
        if (rolls || (isReader(node) && function_.kind(id) == function_.kind(node.arguments[0]))) note(id);
      }
      const Node* branch = branchLeftBy(node);
      for (std::size_t i = 0; branch != nullptr && i < node.arguments.size(); ++i) {
        if (has(node.arguments[i])) note(branch->results[i]);
      }
    }
  }

  const Function& function_;
  std::vector<const Node*> labelled_;
  std::vector<bool> eager_;
  std::unordered_set<Id> lazy_;
};

class Gatherer {
 public:
  Gatherer(Function& function, const EffectTable& effects) : function_(function), effects_(effects) {}

  bool run() {
    for (const auto step : {&Gatherer::sinkMakers, &Gatherer::hoistReaders, &Gatherer::pushReaders}) {
      lazy_.emplace(function_);
      if (!lazy_->any()) break;
      visitRegionsInsideOut(function_.body, [&](Region& region) { (this->*step)(region); });
    }
    return moved_;
  }

 private:
  // A roll that only one `If` reads is made in its branches.
  void sinkMakers(Region& region) {
    Nodes& nodes = region.nodes;
    for (std::size_t i = nodes.size(); i-- > 0;) {
      if (!lazy_->isMaker(nodes[i]) || isBranching(nodes[i])) continue;
      const auto reader = onlyReader(nodes, i);
      if (!reader || !isBranching(nodes[*reader])) continue;
      for (Region& branch : nodes[*reader].regions) {
        Renaming renaming;
        Node copy = copyNode(function_, nodes[i], renaming);
        renameArguments(branch, renaming);
        branch.nodes.insert(branch.nodes.begin(), std::move(copy));
      }
      nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(i));
      moved_ = true;
    }
  }

  // The one node that uses the results of this one, if that is inside its regions and can be reached.
  std::optional<std::size_t> onlyReader(const Nodes& nodes, std::size_t maker) const {
    const auto uses = [&](const Node& node) {
      return std::any_of(node.arguments.begin(), node.arguments.end(),
                         [&](Id id) { return contains(nodes[maker].results, id); });
    };
    std::optional<std::size_t> reader;
    Effects passed;
    for (std::size_t i = maker + 1; i < nodes.size(); ++i) {
      const bool reads = anyNode(nodes[i], uses);
      if (reads && (reader || uses(nodes[i]))) return std::nullopt;
      if (reads) reader = i;
      if (!reader) passed |= effects_.of(function_, nodes[i]);
    }
    return mayCross(effects_.of(function_, nodes[maker]), passed) ? reader : std::nullopt;
  }

  // A reader inside a branch or a loop runs before it, whether or not it is then needed.
  void hoistReaders(Region& region) {
    Nodes& nodes = region.nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (std::size_t k = 0; k < nodes[i].regions.size(); ++k) {
        Nodes hoisted = takeReaders(nodes[i].regions[k]);
        const std::size_t count = hoisted.size();
        insertNodes(nodes, i, std::move(hoisted));
        i += count;
      }
    }
  }

  Nodes takeReaders(Region& region) {
    Nodes& nodes = region.nodes;
    if (std::none_of(nodes.begin(), nodes.end(), [&](const Node& node) { return lazy_->isReader(node); }))
      return {};
    std::unordered_set<Id> fixed(region.parameters.begin(), region.parameters.end());
    Marks marks(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const Effects effects = effects_.of(function_, nodes[i]);
      const Ids free = freeValues(function_, nodes[i]);
      if (!effects.isHarmless() || effects.random || i + 1 == nodes.size() ||
          std::any_of(free.begin(), free.end(), [&](Id id) { return fixed.contains(id); })) {
        fixed.insert(nodes[i].results.begin(), nodes[i].results.end());
      } else if (lazy_->isReader(nodes[i])) {
        marks[i] = moved_ = true;
      }
    }
    markNeeded(function_, nodes, 0, marks);
    return takeMarked(nodes, marks);
  }

  // The readers of a pool that an `If` picks run in each of its branches.
  void pushReaders(Region& region) {
    Nodes& nodes = region.nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (!isBranching(nodes[i]) || !lazy_->isMaker(nodes[i])) continue;
      std::unordered_set<Id> picked;
      Marks marks(nodes.size());
      for (std::size_t k = i; k < nodes.size(); ++k) {
        const Ids& read = nodes[k].arguments;
        marks[k] = k > i && lazy_->isReader(nodes[k]) &&
                   std::any_of(read.begin(), read.end(), [&](Id id) { return picked.contains(id); });
        for (const Id id : nodes[k].results) {
          if ((k == i || marks[k]) && lazy_->has(id)) picked.insert(id);
        }
      }
      markNeeded(function_, nodes, i + 1, marks);
      if (std::find(marks.begin(), marks.end(), true) == marks.end() || copied_ > mostCopied ||
          firstStuck(function_, effects_, nodes, i + 1, marks)) {
        continue;
      }
      Nodes readers = takeMarked(nodes, marks);
      copyBeforeExits(nodes[i], readers);
      moved_ = true;
    }
  }

  void copyBeforeExits(Node& branching, const Nodes& readers) {
    Ids added;
    for (const Node& reader : readers) added = joined(added, reader.results);
    for (Region& branch : branching.regions) {
      visitRegionsInsideOut(branch, [&](Region& region) {
        if (!isExitTo(region.nodes.back(), branching.label)) return;
        Node exit = std::move(region.nodes.back());
        region.nodes.pop_back();
        Renaming renaming;
        for (std::size_t i = 0; i < exit.arguments.size(); ++i)
          renaming[branching.results[i]] = exit.arguments[i];
        for (const Node& reader : readers) {
          region.nodes.push_back(copyNode(function_, reader, renaming));
          visitNode(reader, [&](const Node&) { ++copied_; });
        }
        for (const Id id : added) exit.arguments.push_back(renaming.at(id));
        region.nodes.push_back(std::move(exit));
      });
    }
    branching.results = joined(branching.results, added);
  }

  Function& function_;
  const EffectTable& effects_;
  std::optional<LazyValues> lazy_;
  std::size_t copied_ = 0;
  bool moved_ = false;
};

// `SumBy` needs to know the kinds of a face, which only the pool's maker or another reader tells.
std::unordered_map<Id, std::vector<Kind>> findFaceKinds(const Function& function) {
  std::unordered_map<Id, std::vector<Kind>> kinds;
  visitNodes(function.body, [&](const Node& node) {
    if (node.op == Op::Rolls || node.op == Op::Map) kinds[node.results[0]] = faceKinds(*node.layout);
    for (std::size_t i = 0; node.op == Op::Groups && i < carriedCount(node); ++i) {
      const List* start = constantList(function, node.arguments[firstCarriedArgument(node) + i]);
      if (start != nullptr && start->stride > 0) kinds[node.results[i]] = faceKinds(*start->layout);
    }
    if (node.op != Op::PoolPlus && node.op != Op::Draw) return;
    for (const Id given : node.arguments) {
      if (const List* pool = constantList(function, given)) kinds[given] = faceKinds(*pool->layout);
      if (!kinds.contains(given)) continue;
      for (const Id id : node.results) kinds[id] = kinds[given];
    }
  });
  return kinds;
}

// A size or a count is a sum over the items.
Node asSum(Function& function, const Node& query, const std::vector<Kind>& kinds) {
  Nodes unused;
  Builder build(function, unused, query.span);
  Node sum = build.open(Op::SumBy, {query.arguments[0]}, query.results);
  const Ids face = sum.regions[0].parameters = build.values(kinds);
  Builder inside = build.into(sum.regions[0]);
  Id counts = inside.whole(1);
  for (std::size_t i = 1; i < query.arguments.size(); ++i) {
    const Id order = inside.op(Op::Compare, {face[i - 1], query.arguments[i]}, Kind::Int, Reals::Strict);
    counts = inside.op(Op::And, {counts, inside.op(Op::Equal, {order, inside.whole(0)})});
  }
  inside.jump(Op::Exit, sum.label, {counts});
  return sum;
}

}  // namespace

void containJumps(Function& function, Interner& interner, Node& loop, Nodes& after) {
  std::unordered_set<Label> inside;
  std::vector<Node*> own;
  std::vector<Node*> leaving;
  visitNode(loop, [&](Node& node) {
    if (!node.regions.empty()) inside.insert(node.label);
    if (isJump(node) && node.label == loop.label) own.push_back(&node);
    if (isJump(node) && !inside.contains(node.label)) leaving.push_back(&node);
  });
  Builder build(function, after, loop.span);
  for (Node* jump : leaving) {
    const Ids message = joined({build.whole(1)}, jump->arguments);
    Ids blanks;
    for (const Id id : message) blanks.push_back(blank(function, interner, function.kind(id)));
    const Ids results = build.valuesLike(message);
    jumpIf(build, results[0], jump->op, jump->label, part(results, 1));

    for (Node* other : own) other->arguments = joined(other->arguments, blanks);
    *jump = {Op::Exit, jump->span, joined(part(loop.arguments, firstCarriedArgument(loop)), message),
             {},       {},         loop.label};
    own.push_back(jump);
    loop.arguments = joined(loop.arguments, blanks);
    loop.regions[0].parameters = joined(loop.regions[0].parameters, build.valuesLike(message));
    loop.results = joined(loop.results, results);
  }
}

bool gatherReaders(Program& program) {
  const EffectTable effects(program);
  bool moved = false;
  for (Function& function : program.functions) moved |= Gatherer(function, effects).run();
  return moved;
}

void readPoolsByGroups(Program& program) {
  Interner& interner = addInterner(program);
  for (Function& function : program.functions) {
    const LazyValues lazy(function);
    if (!lazy.any()) continue;
    const auto kinds = findFaceKinds(function);
    visitRegionsInsideOut(function.body, [&](Region& region) {
      Nodes& nodes = region.nodes;
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        Node& node = nodes[i];
        if (!lazy.isReader(node)) continue;
        if (node.op == Op::PoolCount) {
          node = asSum(function, node, kindsOf(function, part(node.arguments, 1)));
        } else if (node.op == Op::PoolSize && kinds.contains(node.arguments[0])) {
          node = asSum(function, node, kinds.at(node.arguments[0]));
        } else if (node.op == Op::Groups) {
          Nodes after;
          containJumps(function, interner, node, after);
          insertNodes(nodes, i + 1, std::move(after));
        }
      }
    });
  }
}

}  // namespace oddsworth::plan

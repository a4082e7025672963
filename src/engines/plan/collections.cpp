#include "engines/plan/collections.hpp"

#include <algorithm>

namespace oddsworth::plan {
namespace {

bool isLookUp(const Node& node) { return node.op == Op::Get || node.op == Op::Item; }

class BlindnessTest {
 public:
  BlindnessTest(const Flows& flows, const Node& loop)
      : flows_(flows), function_(flows.function), loop_(loop), accumulators_(loop) {
    for (const Node* jump : flows.origins.jumpsTo(loop.label))
      (jump->op == Op::Exit ? exits_ : agains_).push_back(jump);
  }

  std::optional<Blind> run(const Effects& effects) {
    // A search might end before the item that would fail, or after it.
    if (effects.isBarrier() || (!exits_.empty() && !effects.isHarmless())) return std::nullopt;
    for (std::size_t i = 0; i < carriedCount(loop_); ++i) {
      const auto isAlike = [&](const Node* exit) {
        return exit->arguments[i] == exits_[0]->arguments[i] && flows_.isBefore(exit->arguments[i], loop_);
      };
      if (!std::ranges::all_of(exits_, isAlike)) return std::nullopt;
    }
    if (keepsBestItem()) return Blind{};
    for (std::size_t i = 0; i < carriedCount(loop_); ++i) {
      if (!isFlag(i) && !accumulates(i) && !keepsExtreme(i) && !changesInPlace(i)) return std::nullopt;
    }
    return std::move(made_);
  }

 private:
  Id carried(std::size_t i) const { return loop_.regions[0].parameters[firstCarriedParameter(loop_) + i]; }

  // It is never read, and is only ever set to one value.
  bool isFlag(std::size_t i) const {
    Ids passed{carried(i)};
    for (std::size_t next = 0; next < passed.size(); ++next) {
      if (!flows_.uses[passed[next]].empty()) return false;
      for (const Id id : flows_.targets[passed[next]]) {
        if (id != loop_.results[i] && !contains(passed, id)) passed.push_back(id);
      }
    }
    Ids arriving;
    for (const Node* again : agains_) arriving.push_back(again->arguments[i]);
    std::optional<Id> raised;
    for (std::size_t next = 0; next < arriving.size(); ++next) {
      const Id id = arriving[next];
      if (flows_.isBefore(id, loop_)) {
        if (raised.value_or(id) != id) return false;
        raised = id;
      } else if (id != carried(i)) {
        if (!flows_.isMerge(id) || contains(loop_.regions[0].parameters, id)) return false;
        for (const Id source : flows_.sources[id]) {
          if (!contains(arriving, source)) arriving.push_back(source);
        }
      }
    }
    return true;
  }

  bool accumulates(std::size_t i) {
    std::optional<Op> only;
    const auto found = accumulators_.ofCarried(i, [&](const Node& node, std::size_t position) {
      const Op op = node.op == Op::Subtract ? Op::Add : node.op;
      if (std::exchange(only, op).value_or(op) != op) return false;
      if (op == Op::PoolAdd) return position == 0 && isCount(node.arguments[1]);
      if (op == Op::Append || node.op == Op::Subtract) return position == 0;
      return isOneOf(op, {Op::Add, Op::Min, Op::Max, Op::And, Op::Or});
    });
    if (found)
      made_.additions.insert(made_.additions.end(), found->additions.begin(), found->additions.end());
    return found.has_value();
  }

  // Taking from a pool stops at none, so only what is sure not to be negative can be added in any order.
  bool isCount(Id id) const {
    if (const auto known = constantOf(function_, id)) return *known >= 0;
    if (const Node* select = flows_.origins.madeBy(id, Op::Select))
      return isCount(select->arguments[1]) && isCount(select->arguments[2]);
    return loop_.op == Op::Groups && id == loop_.regions[0].parameters[firstCarriedParameter(loop_) - 1];
  }

  // `if x > best { best = x }`, and its kin.
  bool keepsExtreme(std::size_t i) const {
    const Id best = carried(i);
    if (agains_.size() != 1 || flows_.uses[best].size() != 1) return false;
    const Node* select = flows_.origins.madeBy(agains_[0]->arguments[i], Op::Select);
    const Flows::Use test = flows_.uses[best][0];
    if (select == nullptr || !isOneOf(test.node->op, {Op::Less, Op::LessEqual})) return false;
    const Id better = test.node->results[0];
    return select->arguments == Ids{better, Flows::otherOf(test), best} && flows_.uses[better].size() == 1 &&
           flows_.targets[better].empty() && flows_.targets[best].size() == 2 &&
           flows_.uses[select->results[0]].empty() && flows_.targets[select->results[0]].size() == 1;
  }

  // The library's `max` and `min` of a list of Ints: read the item, `not found`, the test, the pick, again.
  bool keepsBestItem() const {
    const Nodes& body = loop_.regions[0].nodes;
    if (carriedCount(loop_) != 2 || body.size() != 5 || body[0].op != Op::Item || body[1].op != Op::Not ||
        body[2].op != Op::If || body[3].op != Op::Select || body[4].op != Op::Again) {
      return false;
    }
    const Id item = body[0].results[0];
    const Nodes& first = body[2].regions[0].nodes;
    const Nodes& later = body[2].regions[1].nodes;
    const auto givesTest = [&](const Node& exit) {
      return isExitTo(exit, body[2].label) && exit.arguments.size() == 1;
    };
    return body[1].arguments[0] == carried(1) && body[2].arguments == body[1].results &&
           givesTest(first[0]) && constantOf(function_, first[0].arguments[0]) == 1 &&
           later[0].op == Op::Less &&
           std::ranges::is_permutation(later[0].arguments, Ids{item, carried(0)}) && givesTest(later[1]) &&
           later[1].arguments == later[0].results &&
           body[3].arguments == Ids{body[2].results[0], item, carried(0)} &&
           body[4].arguments[0] == body[3].results[0] && constantOf(function_, body[4].arguments[1]) == 1;
  }

  bool changesInPlace(std::size_t i) {
    const std::optional<ItemWalk> walk = walkOf(flows_, &loop_);
    if (!walk || walk->list != loop_.arguments[firstCarriedArgument(loop_) + i]) return false;
    std::unordered_set<const Node*> reads;
    std::unordered_set<const Node*> changes;
    for (const auto [node, position] : flows_.uses[loop_.regions[0].parameters[0]]) {
      if (position == 1 && isOnOneSlot(node->op)) (isLookUp(*node) ? reads : changes).insert(node);
    }
    const auto found = Accumulators(loop_, reads).ofCarried(i, [&](const Node& node, std::size_t position) {
      return position == 0 && changes.contains(&node);
    });
    if (!found || !made_.versions.empty()) return false;
    made_.versions = found->members;
    made_.versions.erase(loop_.results[i]);
    reads.merge(changes);
    std::erase_if(reads, [&](const Node* node) { return !made_.versions.contains(node->arguments[0]); });
    made_.inPlace = std::move(reads);
    return true;
  }

  const Flows& flows_;
  const Function& function_;
  const Node& loop_;
  const Accumulators accumulators_;
  std::vector<const Node*> exits_;
  std::vector<const Node*> agains_;
  Blind made_;
};

}  // namespace

Flows::Flows(const Function& given)
    : function(given),
      origins(given),
      uses(given.values.size()),
      targets(given.values.size()),
      sources(given.values.size()) {
  const auto flow = [&](Id from, Id to) {
    targets[from].push_back(to);
    sources[to].push_back(from);
  };
  for (const Node& node : given.body.nodes) {
    parents_[&node] = nullptr;
    visitFlows(node, {}, flow, [&](const Node& user, std::size_t at) {
      uses[user.arguments[at]].push_back({&user, at});
    });
  }
  visitNodes(given.body, [&](const Node& node) {
    for (const Region& region : node.regions) {
      for (const Node& inner : region.nodes) parents_[&inner] = &node;
    }
  });
}

bool Flows::isInside(const Node& node, const Node& outer) const {
  const Node* at = parentOf(node);
  while (at != nullptr && at != &outer) at = parentOf(*at);
  return at != nullptr;
}

const Node* Flows::loopOf(Id id) const {
  const Node* at = origins[id].node;
  if (at != nullptr && !origins[id].isParameter) at = parentOf(*at);
  while (at != nullptr && (traitsOf(at->op) & Repeats) == 0) at = parentOf(*at);
  return at;
}

bool Flows::isBefore(Id id, const Node& loop) const {
  return origins[id].time <= origins[loop.regions[0].parameters[0]].begun;
}

std::optional<ItemWalk> walkOf(const Flows& flows, const Node* loop) {
  if (loop == nullptr || loop->op != Op::For || constantOf(flows.function, loop->arguments[0]) != 1)
    return std::nullopt;
  const Node* length = flows.origins.madeBy(loop->arguments[1], Op::Length);
  if (length == nullptr) return std::nullopt;
  const Id counter = loop->regions[0].parameters[0];
  ItemWalk walk{loop, length->arguments[0]};
  for (const Flows::Use use : flows.uses[counter]) {
    if (isLookUp(*use.node) && use.node->arguments[0] == walk.list) walk.reads.push_back(use.node);
  }
  walk.usesCounter = walk.reads.size() != flows.uses[counter].size() || !flows.targets[counter].empty();
  return walk;
}

std::optional<ItemWalk> walkReading(const Flows& flows, const Node& read) {
  if (!isLookUp(read)) return std::nullopt;
  const Origins::Origin& index = flows.origins[read.arguments[1]];
  if (!index.isParameter || index.position != 0) return std::nullopt;
  std::optional<ItemWalk> walk = walkOf(flows, index.node);
  return walk && walk->list == read.arguments[0] ? walk : std::nullopt;
}

void tidyWalks(Program& program, Function& function, const EffectTable& effects) {
  std::unordered_map<Id, Id> lists;   // By their lengths.
  std::unordered_map<Id, Id> walked;  // By the counters.
  visitNodes(function.body, [&](Node& node) {
    if (node.op == Op::Length) lists[node.results[0]] = node.arguments[0];
    if (node.op == Op::For && constantOf(function, node.arguments[0]) == 1 &&
        lists.contains(node.arguments[1]))
      walked[node.regions[0].parameters[0]] = lists[node.arguments[1]];
    if (node.op == Op::Get && walked.contains(node.arguments[1]) &&
        walked[node.arguments[1]] == node.arguments[0])
      node.op = Op::Item;
  });
  const auto returns = [&](const Node& node) {
    if (node.op != Op::Groups && (node.op != Op::For || !walked.contains(node.regions[0].parameters[0])))
      return false;
    const Effects inside = effects.inside(function, node);
    return inside.leaves && !inside.random && !inside.records && !inside.chooses;
  };
  Interner* interner = nullptr;
  expandNodes(function, function.body, returns, [&](Builder& build, Node& loop) {
    if (interner == nullptr) interner = &addInterner(program);
    Nodes after;
    containJumps(function, *interner, loop, after);
    build.add(std::move(loop));
    for (Node& node : after) build.add(std::move(node));
  });
}

bool Blind::appends() const {
  return std::ranges::any_of(additions, [](const Node* node) { return node->op == Op::Append; });
}

std::optional<Blind> orderBlind(const Flows& flows, const EffectTable& effects, const Node& loop) {
  return BlindnessTest(flows, loop).run(effects.inside(flows.function, loop));
}

bool countsAdd(const Flows& flows, const Node& groups, const Blind& blind) {
  const Function& function = flows.function;
  const Id count = groups.regions[0].parameters[firstCarriedParameter(groups) - 1];
  // What runs once for each copy of the face, and the numbers that are in proportion to the copies.
  std::vector<const Node*> perCopy;
  Ids linear{count};
  std::unordered_set<const Node*> added;
  for (std::size_t next = 0; next < linear.size(); ++next) {
    if (!flows.targets[linear[next]].empty() && next != 0) return false;
    for (const Id target : flows.targets[linear[next]]) {
      const auto isCountOrNone = [&](Id id) { return id == count || constantOf(function, id) == 0; };
      if (flows.origins.madeBy(target, Op::Select) == nullptr ||
          !std::ranges::all_of(flows.sources[target], isCountOrNone)) {
        return false;
      }
      linear.push_back(target);
    }
    for (const auto [node, position] : flows.uses[linear[next]]) {
      if (std::ranges::count(blind.additions, node) != 0) {
        if (!isOneOf(node->op, {Op::Add, Op::Subtract}) && (node->op != Op::PoolAdd || position != 1))
          return false;
        added.insert(node);
      } else if (node->op == Op::Multiply || (node->op == Op::SumOf && next == 0)) {
        if (node->op == Op::SumOf) perCopy.push_back(node);
        for (const Id id : node->results) {
          if (contains(linear, id)) return false;
          linear.push_back(id);
        }
      } else if (node->op == Op::For && next == 0 && constantOf(function, node->arguments[0]) == 1 &&
                 flows.isUnused(node->regions[0].parameters[0]) &&
                 std::ranges::all_of(flows.origins.jumpsTo(node->label),
                                     [](const Node* jump) { return jump->op == Op::Again; })) {
        // It may carry only what the whole loop does, or a copy could depend on the one before it.
        const Nodes& body = groups.regions[0].nodes;
        const std::size_t carried = node->results.size();
        if (part(node->arguments, 2) !=
                part(groups.regions[0].parameters, firstCarriedParameter(groups), carried) ||
            body.size() != 2 || body[1].op != Op::Again ||
            part(body[1].arguments, 0, carried) != node->results) {
          return false;
        }
        perCopy.push_back(node);
      } else {
        return false;
      }
    }
  }
  const auto isPerCopy = [&](const Node& node) {
    return std::ranges::any_of(perCopy, [&](const Node* outer) { return flows.isInside(node, *outer); });
  };
  for (const Id id : linear) {
    if (std::ranges::any_of(flows.uses[id], [&](Flows::Use use) { return isPerCopy(*use.node); }))
      return false;
  }
  for (const Node* node : blind.additions) {
    const bool isIdempotent = isOneOf(node->op, {Op::Min, Op::Max, Op::And, Op::Or});
    if (!isIdempotent && !added.contains(node) && !isPerCopy(*node)) return false;
  }
  return !anyNode(groups, [&](const Node& node) {
    return ((traitsOf(node.op) & Random) != 0 || node.op == Op::Call) && !isPerCopy(node);
  });
}

}  // namespace oddsworth::plan

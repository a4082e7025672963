// The principle of deferred decisions. A shuffled list has every order as a state, though a play looks at few
// of its cards, and at each only once. So the list stays a pool, and a card is drawn when it is first read.

#include <algorithm>

#include "engines/plan/collections.hpp"
#include "engines/plan/list_walks.hpp"
#include "engines/plan/telling_apart.hpp"
#include "ir/analysis/shuffles.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::plan {
namespace {

constexpr Slot largestIndex = 1'000'000;

class LateDealer {
 public:
  LateDealer(Function& function, Techniques& techniques)
      : function_(function), flows_(function), techniques_(techniques) {}

  bool run() {
    visitNodes(function_.body, [&](const Node& node) {
      if (const std::optional<Shuffle> shuffle = shuffleOf(node)) shuffles_[shuffle->list] = *shuffle;
    });
    for (const auto& [list, shuffle] : shuffles_) {
      if (plan_.contains(shuffle.loop)) continue;
      if (dealsInTurn(shuffle) || dealsOnlyTheTop(shuffle) || dealsByRemoving(shuffle))
        techniques_.push_back({shuffle.loop->span, "is dealt only as far as its cards are looked at"});
    }
    if (plan_.empty()) return false;
    // Inner nodes go first, so that a loop which is replaced takes its new reads with it.
    expandNodes(
        function_, function_.body,
        [&](const Node& node) { return !node.results.empty() && changes_.contains(node.results[0]); },
        [&](Builder& build, Node& node) { changes_[node.results[0]](build, node); });
    return true;
  }

 private:
  struct Shuffle {
    const Node* loop = nullptr;
    Id pool = 0;
    Id list = 0;
    std::vector<Kind> card;
  };
  using Change = std::function<void(Builder&, Node&)>;

  void change(const Node& node, Change how) {
    plan_.insert(&node);
    changes_[node.results[0]] = std::move(how);
  }

  bool isSizeOf(Id count, Id pool) const {
    if (const List* cards = constantList(function_, pool))
      return constantOf(function_, count) == poolSize(*cards);
    if (const Node* size = flows_.origins.madeBy(count, Op::PoolSize)) return size->arguments[0] == pool;
    // The pool was made from a list, an item a turn.
    const Node* loop = flows_.origins.madeBy(pool, Op::For);
    if (loop == nullptr || loop->arguments.size() != 3 || constantOf(function_, loop->arguments[0]) != 1 ||
        loop->arguments[1] != count || !isEmptyList(function_, loop->arguments[2]) ||
        flows_.origins.madeBy(count, Op::Length) == nullptr ||
        flows_.origins.jumpsTo(loop->label).size() != 1) {
      return false;
    }
    const Node* add =
        flows_.origins.madeBy(flows_.origins.jumpsTo(loop->label)[0]->arguments[0], Op::PoolAdd);
    return add != nullptr && flows_.origins.jumpsTo(loop->label)[0]->op == Op::Again &&
           add->arguments[0] == loop->regions[0].parameters[1] &&
           constantOf(function_, add->arguments[1]) == 1;
  }

  std::optional<Shuffle> shuffleOf(const Node& loop) const {
    if (!dealsIntoList(loop) || constantOf(function_, loop.arguments[0]) != 1) return std::nullopt;
    const Nodes& body = loop.regions[0].nodes;
    const std::size_t pool = body[0].arguments[0] == loop.regions[0].parameters[1] ? 0 : 1;
    if (!isEmptyList(function_, loop.arguments[3 - pool]) || !flows_.isUnused(loop.results[pool]) ||
        !isSizeOf(loop.arguments[1], loop.arguments[2 + pool])) {
      return std::nullopt;
    }
    return Shuffle{&loop, loop.arguments[2 + pool], loop.results[1 - pool],
                   kindsOf(function_, part(body[0].results, 1))};
  }

  void leaveUnshuffled(const Shuffle& shuffle) {
    change(*shuffle.loop,
           [&shuffle](Builder& build, Node&) { define(build, {shuffle.list}, {shuffle.pool}); });
  }

  void countInstead(const Node& length) {
    change(length, [](Builder& build, Node& node) {
      node.op = Op::PoolSize;
      build.add(std::move(node));
    });
  }

  // An index that is out of range must fail as it would have on the list.
  static void drawInstead(Builder& build, Id pool, Id size, Id index, const Ids& results, Span span) {
    checkIndex(build, index, size);
    build.add({Op::DrawOne, span, {pool}, results});
  }

  std::optional<std::pair<Slot, Slot>> rangeOf(Id id) const {
    if (const auto known = constantOf(function_, id))
      return *known >= -largestIndex && *known <= largestIndex ? std::optional(std::pair{*known, *known})
                                                               : std::nullopt;
    const Origins::Origin& origin = flows_.origins[id];
    if (origin.node == nullptr) return std::nullopt;
    const Op op = origin.node->op;
    if (op == Op::For ? !origin.isParameter || origin.position != 0
                      : !isOneOf(op, {Op::Add, Op::Subtract, Op::Multiply}))
      return std::nullopt;
    const auto a = rangeOf(origin.node->arguments[0]);
    const auto b = a ? rangeOf(origin.node->arguments[1]) : std::nullopt;
    if (!b || a->second > largestIndex || b->second > largestIndex || std::min(a->first, b->first) < 0)
      return std::nullopt;
    if (op == Op::For) return std::pair{a->first, b->second};
    if (op == Op::Subtract) return std::pair{a->first - b->second, a->second - b->first};
    return op == Op::Add ? std::pair{a->first + b->first, a->second + b->second}
                         : std::pair{a->first * b->first, a->second * b->second};
  }

  // Every index is known to be small.
  bool dealsOnlyTheTop(const Shuffle& shuffle) {
    Slot deepest = 0;
    for (const auto [node, position] : flows_.uses[shuffle.list]) {
      if (node->op == Op::Length) continue;
      const auto range =
          node->op == Op::Get || node->op == Op::Item ? rangeOf(node->arguments[1]) : std::nullopt;
      if (!range || range->first < 1) return false;
      deepest = std::max(deepest, range->second);
    }
    const Id size = shuffle.loop->arguments[1];
    if (!flows_.targets[shuffle.list].empty() || deepest >= constantOf(function_, size).value_or(INT64_MAX))
      return false;
    change(*shuffle.loop, [=](Builder& build, Node& loop) {
      loop.arguments[1] = build.op(Op::Min, {size, build.whole(deepest)});
      build.add(std::move(loop));
    });
    for (const auto [node, position] : flows_.uses[shuffle.list]) {
      if (node->op == Op::Length)
        change(*node, [=](Builder& build, Node& length) { define(build, {length.results[0]}, {size}); });
    }
    return true;
  }

  // One `for` reads it, each turn at its own counter, before doing anything else.
  bool dealsInTurn(const Shuffle& shuffle) {
    std::vector<const Node*> reads;
    for (const auto [node, position] : flows_.uses[shuffle.list]) {
      if (node->op != Op::Length) reads.push_back(node);
    }
    const Node* loop = reads.empty() ? nullptr : flows_.origins[reads[0]->arguments.back()].node;
    if (loop == nullptr || loop->op != Op::For || !flows_.targets[shuffle.list].empty() ||
        plan_.contains(loop) || loop->results.empty() ||
        flows_.loopOf(loop->results[0]) != flows_.loopOf(shuffle.list)) {
      return false;
    }
    const Id counter = loop->regions[0].parameters[0];
    const auto isOwn = [&](const Node* read) {
      return isOneOf(read->op, {Op::Get, Op::Item}) && read->arguments[1] == counter;
    };
    if (!std::ranges::all_of(reads, isOwn) || flows_.parentOf(*reads[0]) != loop) return false;
    Nodes unused;
    const Ids card = Builder(function_, unused, {}).values(shuffle.card);
    const Id rest = function_.newValue(Kind::List);
    const Id left = function_.newValue(Kind::List);
    const Id first = reads[0]->results[0];
    // No turn may go by without a draw, or the pool that it hands on would not be in sight.
    const auto isAgain = [&](const Node& node) { return node.op == Op::Again && node.label == loop->label; };
    if (std::any_of(loop->regions[0].nodes.data(), reads[0],
                    [&](const Node& node) { return anyNode(node, isAgain); }))
      return false;
    for (const Node* read : reads) {
      change(*read, [=, &shuffle](Builder& build, Node& node) {
        if (node.results[0] == first)
          drawInstead(build, left, build.op(Op::PoolSize, {shuffle.pool}), counter, joined({rest}, card),
                      node.span);
        define(build, {node.results[0]}, {card[node.slot()]});
      });
    }
    change(*loop, [=, this, &shuffle](Builder& build, Node& node) {
      node.arguments.push_back(shuffle.pool);
      node.regions[0].parameters.push_back(left);
      node.results.push_back(function_.newValue(Kind::List));
      visitNodes(node.regions[0], [&](Node& jump) {
        if (isJump(jump) && jump.label == node.label)
          jump.arguments.push_back(jump.op == Op::Again ? rest : left);
      });
      build.add(std::move(node));
    });
    for (const auto [node, position] : flows_.uses[shuffle.list]) {
      if (node->op == Op::Length) countInstead(*node);
    }
    leaveUnshuffled(shuffle);
    return true;
  }

  // Whether a play that has passed `from` may yet read this version of a list, other than by those `allowed`.
  bool isReadAfter(Id list, const Node& from, const std::vector<const Node*>& allowed) const {
    std::set<std::pair<Label, Op>> jumps;
    const auto reads = [&](const Node& node) {
      if (isJump(node)) jumps.emplace(node.label, node.op);
      return node.op != Op::Length && contains(node.arguments, list) &&
             std::ranges::count(allowed, &node) == 0;
    };
    if (std::ranges::any_of(from.regions, [&](const Region& inner) { return anyNode(inner, reads); }))
      return true;
    bool goesOn = !isJump(from);
    if (!goesOn) jumps.emplace(from.label, from.op);
    for (const Node* at = &from; at != nullptr;) {
      const Node* outer = flows_.parentOf(*at);
      for (const Node* next = at + 1; goesOn; ++next) {
        if (anyNode(*next, reads)) return true;
        if ((traitsOf(next->op) & Leaves) != 0) break;
      }
      if (outer == nullptr) break;
      const bool repeats = jumps.contains({outer->label, Op::Again}) ||
                           (!isLoop(*outer) && (traitsOf(outer->op) & Repeats) != 0);
      if (repeats && flows_.loopOf(list) != outer) return true;
      if (flows_.loopOf(list) == outer) break;
      goesOn = repeats || jumps.contains({outer->label, Op::Exit});
      at = outer;
    }
    return false;
  }

  // Each card that is read is also taken out, and the list as it was is not read again.
  bool dealsByRemoving(const Shuffle& start) {
    Ids versions{start.list};
    std::vector<const Node*> lengths;
    std::vector<std::vector<const Node*>> deals;  // The reads of a card, and then its removal.
    for (std::size_t next = 0; next < versions.size(); ++next) {
      const Id list = versions[next];
      const Node* maker = flows_.origins.madeBy(list, Op::RemoveAt);
      if (maker == nullptr && !flows_.isMerge(list)) return false;
      Ids others = joined(flows_.targets[list], shuffles_.contains(list) ? Ids{} : flows_.sources[list]);
      if (maker != nullptr) others.push_back(maker->arguments[0]);
      std::vector<const Node*> deal;
      for (const auto [node, position] : flows_.uses[list]) {
        if (!isOneOf(node->op, {Op::Length, Op::Get, Op::Item, Op::RemoveAt})) return false;
        (node->op == Op::Length ? lengths : deal).push_back(node);
        if (node->op != Op::RemoveAt) continue;
        // The same parent could still mean the two branches of an `If`.
        const auto isBeside = [&, index = node->arguments[1]](const Node* read) {
          const Node* at = deal[0];
          while (at != read && (traitsOf(at->op) & Leaves) == 0) ++at;
          return at == read && read->arguments[1] == index;
        };
        if (!std::ranges::all_of(deal, isBeside) || isReadAfter(list, *deal[0], deal)) return false;
        others.push_back(node->results[0]);
        deals.push_back(std::exchange(deal, {}));
      }
      if (!deal.empty()) return false;
      for (const Id id : others) {
        if (!contains(versions, id)) versions.push_back(id);
      }
    }
    // Two copies of one shuffle would deal the same cards.
    const auto isCopied = [&](const Node& node) {
      return (isJump(node) || isLoop(node) || node.op == Op::Select) &&
             std::ranges::any_of(node.arguments, [&](Id id) {
               return function_.kind(id) == Kind::List && contains(versions, id) &&
                      (std::ranges::count(node.arguments, id) > 1 || isReadAfter(id, node, {}));
             });
    };
    if (deals.empty() || anyNode(function_.body, isCopied)) return false;
    for (const Node* length : lengths) countInstead(*length);
    for (const std::vector<const Node*>& deal : deals) {
      Nodes unused;
      const Ids drawn = Builder(function_, unused, {}).values(start.card);
      const Id rest = function_.newValue(Kind::List);
      for (const Node* node : deal) {
        change(*node, [=, isFirst = node == deal[0]](Builder& build, Node& old) {
          const Id pool = old.arguments[0];
          if (isFirst)
            drawInstead(build, pool, build.op(Op::PoolSize, {pool}), old.arguments[1], joined({rest}, drawn),
                        old.span);
          define(build, {old.results[0]}, {old.op == Op::RemoveAt ? rest : drawn[old.slot()]});
        });
      }
    }
    for (const Id id : versions) {
      if (shuffles_.contains(id)) leaveUnshuffled(shuffles_[id]);
    }
    return true;
  }

  Function& function_;
  const Flows flows_;
  Techniques& techniques_;
  std::map<Id, Shuffle> shuffles_;  // By their lists.
  std::unordered_set<const Node*> plan_;
  std::unordered_map<Id, Change> changes_;  // By the first result of the node to change.
};

}  // namespace

bool dealShufflesLate(Program& program, Techniques& techniques) {
  bool changed = false;
  for (Function& function : program.functions) {
    if (anyNode(function.body, dealsIntoList)) changed |= LateDealer(function, techniques).run();
  }
  return changed;
}

}  // namespace oddsworth::plan

// A list whose order is never read is a pool, and may as well be that pool's ranked list. If its items are
// like rolls, the pool can then be rolled face by face.

#include <map>

#include "engines/plan/accumulators.hpp"
#include "engines/plan/list_walks.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::plan {
namespace {

// The loop's steady addition, if the loop does nothing else and its turns are all alike.
const Node* likeRollOf(const ListFacts& facts, const Node& loop) {
  if (loop.op != Op::For || loop.results.size() != 1 || !facts.uses(loop.regions[0].parameters[0]).empty())
    return nullptr;
  const Effects effects = facts.effects.of(facts.function, loop);
  const Offset low = facts.offsetOf(loop.arguments[0]);
  const auto high = constantOf(facts.function, loop.arguments[1]);
  if (!effects.random || effects.isBarrier() || low.base || !low.isExact() || high > mostDice + low.low - 1)
    return nullptr;
  return facts.steadyAddition(loop.results[0]);
}

// Whether a loop over hands of dice adds something up for each die, and nothing for each hand.
bool addsUpEveryDie(const ListFacts& facts, const Walk& walk) {
  const Region& body = walk.loop->regions[0];
  if (walk.reads.size() != 1 || walk.reads[0].node != body.nodes.data() || !onlyAddsUp(facts, *walk.loop))
    return false;
  const Id hand = body.nodes[0].results[0];
  Ids sums = part(body.parameters, 1);
  const auto isSum = [&](Id id) { return contains(sums, id); };
  const auto isSteady = [&](Id id) { return facts.isBefore(id, *walk.loop); };
  return std::all_of(body.nodes.begin() + 1, body.nodes.end() - 1, [&](const Node& node) {
    const Ids given = freeValues(facts.function, node);
    const bool counts =
        isOneOf(node.op, {Op::SumBy, Op::PoolCount}) && node.arguments[0] == hand &&
        std::ranges::all_of(part(given, 1), isSteady) &&
        (node.op != Op::SumBy || !contains(freeValues(facts.function, node.regions[0]), hand));
    const bool adds = isOneOf(node.op, {Op::Add, Op::Subtract}) && std::ranges::all_of(node.arguments, isSum);
    sums = joined(sums, node.results);
    return (counts || adds) && !holds(node, Op::For);
  });
}

class Pooler {
 public:
  Pooler(const ListFacts& facts, Edits& edits, bool lastResort, Techniques& techniques)
      : facts_(facts),
        function_(facts.function),
        edits_(edits),
        lastResort_(lastResort),
        techniques_(techniques) {}

  void run() {
    visitNodes(function_.body, [&](const Node& node) {
      for (const Id id : isCounted(node) ? node.results : Ids{}) {
        if (facts_.rolled.values.contains(id) && !met_.contains(id)) consider(id);
      }
    });
    if (additions_.empty()) return;
    visitNodes(function_.body, [&](Node& node) {
      for (auto at = arguments_.lower_bound({&node, 0}); at != arguments_.end() && at->first.first == &node;
           ++at)
        node.arguments[at->first.second] = at->second;
      if (!additions_.contains(&node)) return;
      if (node.op == Op::Append)
        node.arguments.insert(node.arguments.begin() + 1, function_.constant(Kind::Int, 1));
      node.op = node.op == Op::Append ? Op::PoolAdd : Op::PoolPlus;
    });
  }

 private:
  // The values that are one list, as it is passed through branches and loops, and the loops that make it.
  struct Web {
    Ids members;
    Ids made;
    Ids empties;
    std::vector<const Node*> additions;
  };

  std::vector<const Node*> appendsTo(Id id) const {
    const Origins::Origin& origin = facts_.origins[id];
    if (origin.node == nullptr || origin.isParameter || !isBuiltBy(function_, *origin.node, origin.position))
      return {};
    const auto appends = [](const Node& node, std::size_t at) { return node.op == Op::Append && at == 0; };
    const auto found = Accumulators(*origin.node).ofCarried(origin.position, appends);
    const auto isGivenTwice = [&](Id other) { return other != id && found->members.contains(other); };
    if (!found || std::ranges::any_of(origin.node->results, isGivenTwice)) return {};
    // It must not be passed out of the loop in any other way.
    const auto escapes = [&](Id member) { return facts_.origins[member].time > facts_.origins[id].time; };
    return std::ranges::any_of(found->members, escapes) ? std::vector<const Node*>{} : found->additions;
  }

  std::optional<Ids> nextVersions(ListFacts::Use use) const {
    return ListFacts::isExtendedBy(use) ? use.node->results : facts_.passedOn(use);
  }

  std::optional<Web> webOf(Id first, const Layout* item) {
    Web web{{first}};
    met_.insert(first);
    const auto join = [&](const Ids& ids) {
      for (const Id id : ids) {
        Ids& among = isEmptyList(function_, id) ? web.empties : web.members;
        if (!contains(among, id)) among.push_back(id);
      }
    };
    for (std::size_t i = 0; i < web.members.size(); ++i) {
      const Id member = web.members[i];
      met_.insert(member);
      const Node* maker = facts_.origins[member].node;
      if (const auto additions = appendsTo(member); !additions.empty()) {
        web.made.push_back(member);
        web.additions.insert(web.additions.end(), additions.begin(), additions.end());
      } else if (maker != nullptr && isOneOf(maker->op, {Op::Concat, Op::Append})) {
        web.additions.push_back(maker);
        join(part(maker->arguments, 0, maker->op == Op::Concat ? 2 : 1));
      } else if (const auto arrivals = facts_.origins.arrivals(member); arrivals && i != 0) {
        join(*arrivals);
      } else {
        return std::nullopt;
      }
      if (!facts_.isUnordered(member, item)) return std::nullopt;
      for (const ListFacts::Use& use : facts_.uses(member)) join(nextVersions(use).value_or(Ids{}));
    }
    return web;
  }

  // Whether it is sorted or put in a pool, perhaps after other lists are made from it.
  bool needsPool(Id list) const {
    const ListFacts::Uses uses = facts_.walksThrough(list);
    const auto sorts = [&](const ListFacts::Use& use) {
      return use.node->op == Op::Sort || (use.node->op == Op::Reverse && needsPool(use.node->results[0]));
    };
    const auto leadsToPool = [&](const Walk& walk) {
      return holds(*walk.loop, Op::PoolAdd) ||
             std::ranges::any_of(walk.loop->results, [&](Id id) { return needsPool(id); });
    };
    return function_.kind(list) == Kind::List &&
           (std::ranges::any_of(uses.others, sorts) || std::ranges::any_of(uses.walks, leadsToPool));
  }

  bool isOnlySummed(const Web& web) const {
    const std::vector<Walk> walks = facts_.walksThrough(web.made[0]).walks;
    return web.members.size() == 1 && likeRollOf(facts_, *facts_.origins[web.made[0]].node) != nullptr &&
           std::ranges::all_of(walks, [&](const Walk& walk) { return onlyAddsUp(facts_, *walk.loop); });
  }

  void consider(Id list) {
    const Layout* item = facts_.layoutOf(list);
    // A pool takes two Reals that are nearly equal for one face.
    if (item == nullptr || !item->onlyInts) return;
    const auto web = webOf(list, item);
    if (!web || (!lastResort_ && !isOnlySummed(*web) &&
                 std::ranges::none_of(web->members, [&](Id id) { return needsPool(id); })))
      return;
    const Id empty = emptyPool(facts_, item->kinds);
    const Span span = facts_.origins[list].node->span;
    additions_.insert(web->additions.begin(), web->additions.end());
    for (const Id made : web->made) {
      const Origins::Origin& origin = facts_.origins[made];
      arguments_[{origin.node, firstCarriedArgument(*origin.node) + origin.position}] = empty;
      techniques_.push_back({origin.node->span, "is taken as a pool, since its order is never read"});
    }
    for (const Id constant : web->empties) {
      for (const ListFacts::Use& use : facts_.uses(constant)) {
        const auto next = nextVersions(use);
        if (next && contains(web->members, (*next)[0])) arguments_[{use.node, use.position}] = empty;
      }
    }
    for (const Id member : web->members) {
      const Id ranked = edits_.after(member, span).op(Op::Ranked, {member}, Kind::List, {}, item);
      for (const ListFacts::Use& use : facts_.uses(member)) {
        if (!nextVersions(use)) arguments_[{use.node, use.position}] = ranked;
      }
    }
  }

  const ListFacts& facts_;
  Function& function_;
  Edits& edits_;
  bool lastResort_;
  Techniques& techniques_;
  std::unordered_set<Id> met_;
  std::unordered_set<const Node*> additions_;
  std::map<std::pair<const Node*, std::size_t>, Id> arguments_;
};

}  // namespace

void poolUnorderedLists(const ListFacts& facts, Edits& edits, bool lastResort, Techniques& techniques) {
  Pooler(facts, edits, lastResort, techniques).run();
}

void joinHands(const ListFacts& facts, Edits& edits, Techniques& techniques) {
  Function& function = facts.function;
  visitNodes(function.body, [&](const Node& loop) {
    if (loop.op != Op::For || loop.regions[0].nodes.size() != 3) return;
    const Node& hand = loop.regions[0].nodes[0];
    const Node* addition = hand.op == Op::Rolls ? likeRollOf(facts, loop) : nullptr;
    if (addition == nullptr || addition->op != Op::Append || part(addition->arguments, 1) != hand.results)
      return;
    // All the readers must change together, so none may be inside other code that is being replaced.
    if (holds(hand, Op::For)) return;
    const Id list = loop.results[0];
    const Slot dice = constantOf(function, hand.arguments[0]).value_or(-1);
    const auto last = constantOf(function, loop.arguments[1]);
    const Slot hands = last > 0 ? *last - facts.offsetOf(loop.arguments[0]).low + 1 : 0;
    const ListFacts::Uses uses = facts.walksThrough(list);
    const auto addsDice = [&](const Walk& walk) {
      return facts.visitsEachItem(walk, list) && addsUpEveryDie(facts, walk);
    };
    if (dice < 0 || hands < 1 || dice > mostDice / hands || !uses.others.empty() ||
        !std::ranges::all_of(uses.walks, addsDice))
      return;

    Builder build = edits.replace(loop);
    Node all = hand;
    all.arguments[0] = build.whole(dice * hands);
    build.add(std::move(all));
    build.add({Op::MakeList, loop.span, hand.results, loop.results, {}, 0, {}, facts.layoutOf(list)});
    for (const Walk& walk : uses.walks) {
      Node once = *walk.loop;
      once.arguments[1] = build.whole(1);
      edits.replace(*walk.loop).add(std::move(once));
    }
    techniques.push_back({loop.span, "is rolled as one pool, since its hands are only counted together"});
  });
}

void rollLikeDiceTogether(const ListFacts& facts, Edits& edits) {
  Function& function = facts.function;
  visitNodes(function.body, [&](const Node& loop) {
    const bool isRolled = loop.results.size() == 1 && facts.rolled.values.contains(loop.results[0]);
    const Node* addition = isRolled ? likeRollOf(facts, loop) : nullptr;
    if (addition == nullptr || addition->op != Op::PoolAdd) return;
    Builder build = edits.replace(loop);
    Node rolls = build.open(Op::Rolls, {turnsOf(build, loop)}, loop.results);
    rolls.layout = poolLayout(kindsOf(function, part(addition->arguments, 2)));
    Renaming renaming;
    Node turn = turnOf(function, yieldingItems(function, loop, *addition), {build.whole(0)}, renaming);
    const Ids face = part(turn.results, 0, turn.results.size() - 1);
    Builder inside = build.into(rolls.regions[0]);
    inside.add(std::move(turn));
    inside.jump(Op::Exit, rolls.label, face);
    build.add(std::move(rolls));
  });
}

}  // namespace oddsworth::plan

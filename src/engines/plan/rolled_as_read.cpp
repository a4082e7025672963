// Deforestation across rolls. When a list is built first and looked through afterwards, its readers take
// their turns as each item is made, so a state holds what they remember and not the list. Unlike `fuseLists`,
// this need not keep the rolls in order, and so can serve several readers, and those that roll.

#include <list>

#include "engines/plan/accumulators.hpp"
#include "engines/plan/list_feed.hpp"
#include "ir/passes/list_growth.hpp"

namespace oddsworth::plan {
namespace {

constexpr int deepestCopy = 8;

// Of the nodes that come after `first` in its region, up to the one that is or holds `last`.
std::optional<Effects> effectsUpTo(const ListFacts& facts, const Node& first, const Node& last) {
  const Node* holder = &last;
  while (holder != nullptr && facts.parent(*holder) != facts.parent(first)) holder = facts.parent(*holder);
  if (holder == nullptr) return std::nullopt;
  Effects passed;
  for (const Node* node = &first + 1; node != holder; ++node) {
    // The two are in different branches of an `If`.
    if ((traitsOf(node->op) & Leaves) != 0) return std::nullopt;
    passed |= facts.effects.of(facts.function, *node);
  }
  if (holder != &last) passed |= facts.effects.of(facts.function, *holder);
  return passed;
}

// The rewrite of one list.
class Feeder {
 public:
  Feeder(const ListFacts& facts, Edits& edits, Id list)
      : facts_(facts),
        function_(facts.function),
        edits_(edits),
        list_(list),
        maker_(*facts.origins[list].node),
        before_(function_, copies_, maker_.span) {}

  bool run() {
    const std::size_t position = facts_.origins[list_].position;
    const auto appends = [](const Node& node, std::size_t at) { return node.op == Op::Append && at == 0; };
    const Growth growth(maker_, position);
    item_ = facts_.layoutOf(list_);
    own_ = facts_.effects.of(function_, maker_);
    if (item_ == nullptr || !growth.isPlain() || own_.leaves || own_.chooses || edits_.isReplaced(maker_) ||
        !Accumulators(maker_).ofCarried(position, appends))
      return false;
    if (facts_.steadyAddition(list_) != nullptr) size_ = turnsOf(before_, maker_);

    const ListFacts::Uses uses = facts_.walksThrough(list_);
    for (const Walk& walk : uses.walks) {
      if (!addReader(walk, *walk.loop)) return false;
    }
    for (const ListFacts::Use& use : uses.others) {
      if (use.node->op == Op::Length) {
        lengths_.push_back(use.node);
      } else if (!isOneOf(use.node->op, {Op::Get, Op::Item}) || !addReader(walkFor(*use.node), *use.node)) {
        return false;
      }
    }
    if (readers_.empty() && lengths_.empty()) return false;
    write(growth);
    return true;
  }

 private:
  struct Reader {
    const Node* place = nullptr;
    Feed feed;
    Nodes after{};
    std::size_t first = 0;  // Its part of the state.
    std::size_t width = 0;
  };

  // One look-up is a loop of one turn.
  Walk walkFor(const Node& get) {
    const Kind kind = function_.kind(get.results[0]);
    const Id index = get.arguments[1];
    Node& loop = lookUps_.emplace_back(
        before_.open(Op::For, {index, index, blank(function_, facts_.interner, kind)}, get.results));
    loop.span = get.span;
    Region& body = loop.regions[0];
    body.parameters = before_.values({Kind::Int, kind});
    Builder inside(function_, body.nodes, get.span);
    const Id item = inside.op(get.op, {list_, body.parameters[0]}, kind, get.attribute);
    inside.jump(Op::Again, loop.label, {item});
    return {&loop, {{body.nodes.data(), {}, get.slot()}}};
  }

  // Makes sure that the value is known before the list is begun, if need be by working it out twice.
  bool fetch(Id id, int depth = 0) {
    if (facts_.isBefore(id, maker_) || fetched_.contains(id)) return true;
    const Origins::Origin& origin = facts_.origins[id];
    if (depth > deepestCopy || !isPrimitive(origin.node->op) || mayRefuse(function_, *origin.node) ||
        origin.node->op == Op::Item)
      return false;
    if (!std::ranges::all_of(origin.node->arguments, [&](Id each) { return fetch(each, depth + 1); }))
      return false;
    before_.add(copyNode(function_, *origin.node, fetched_));
    return true;
  }

  bool addReader(const Walk& walk, const Node& place) {
    auto feed = Feed::of(facts_, walk, facts_.excessOf(walk.loop->arguments[1], list_), size_, item_->kinds);
    std::size_t uses = 0;
    visitNode(*walk.loop, [&](const Node& node) { uses += std::ranges::count(node.arguments, list_); });
    if (!feed || uses != walk.reads.size() || edits_.isReplaced(place)) return false;
    Node& loop = feed->loop();
    Node needs = loop;
    if (!feed->isBounded()) needs.arguments[1] = needs.arguments[0];
    for (const Id id : freeValues(function_, needs)) {
      if (id != list_ && !fetch(id)) return false;
    }
    Nodes after;
    containJumps(function_, facts_.interner, loop, after);
    renameArguments(loop, fetched_);
    if (!mayMoveUp(loop, place)) return false;
    readers_.push_back({&place, std::move(*feed), std::move(after)});
    return true;
  }

  bool mayMoveUp(const Node& loop, const Node& place) const {
    const Effects reader = facts_.effects.of(function_, loop);
    std::optional<Effects> passed = effectsUpTo(facts_, maker_, place);
    if (!passed || passed->chooses || reader.chooses) return false;
    bool repeats = false;
    for (const Node* around = facts_.parent(place); around != facts_.parent(maker_);
         around = facts_.parent(*around))
      repeats = repeats || !isBranching(*around);
    if (reader.random && repeats) return false;
    if (reader.isHarmless()) return true;
    // Otherwise it must run just when it would have, and nothing may stop it or be stopped by it.
    *passed |= own_;
    return facts_.parent(place) == facts_.parent(maker_) && !passed->leaves && !passed->endless &&
           !(reader.records && passed->records) && !(reader.endless && (passed->records || passed->checks));
  }

  // The state is how many items there have been, and then that of each reader.
  void write(const Growth& growth) {
    Ids start{before_.whole(0)};
    for (Reader& reader : readers_) {
      reader.first = start.size();
      start = joined(start, reader.feed.start());
      reader.width = start.size() - reader.first;
    }
    const auto update = [&](Builder& build, const Ids& item, const Ids& state) {
      Ids next{addTo(build, state[0], 1)};
      for (const Reader& reader : readers_)
        next = joined(next, reader.feed.take(build, next[0], item, part(state, reader.first, reader.width)));
      return next;
    };
    Ids end = before_.valuesLike(start);
    for (Reader& reader : readers_) {
      const Ids& results = reader.feed.loop().results;
      for (std::size_t i = 0; i < results.size(); ++i)
        function_.values[end[reader.first + reader.width - results.size() + i]].name =
            function_.values[results[i]].name;
    }
    Node woven = maker_;
    Weaver(function_, growth, update).weave(woven, start, end);
    Builder build = edits_.replace(maker_);
    for (Node& node : copies_) build.add(std::move(node));
    build.add(std::move(woven));

    for (Reader& reader : readers_) {
      Builder there = edits_.replace(*reader.place);
      reader.feed.finish(there, size_.value_or(end[0]), part(end, reader.first, reader.width));
      for (Node& node : reader.after) there.add(std::move(node));
    }
    for (const Node* length : lengths_) {
      Builder there = edits_.replace(*length);
      define(there, length->results, {end[0]});
    }
  }

  const ListFacts& facts_;
  Function& function_;
  Edits& edits_;
  Id list_;
  const Node& maker_;
  Nodes copies_;
  Builder before_;
  Renaming fetched_;
  const Layout* item_ = nullptr;
  Effects own_;
  std::optional<Id> size_;
  std::list<Node> lookUps_;
  std::vector<Reader> readers_;
  std::vector<const Node*> lengths_;
};

// The lists that loops build from what is rolled, in program order.
Ids builtLists(const ListFacts& facts) {
  Ids lists;
  visitNodes(facts.function.body, [&](const Node& node) {
    for (const Id id : node.results) {
      if (isCounted(node) && facts.rolled.values.contains(id)) lists.push_back(id);
    }
  });
  return lists;
}

// Makes each item of the second list beside that of the first, as more slots of it.
bool zip(const ListFacts& facts, Edits& edits, Id first, Id second) {
  Function& function = facts.function;
  const Node& a = *facts.origins[first].node;
  const Node& b = *facts.origins[second].node;
  const Node* addsA = facts.steadyAddition(first);
  const Node* addsB = facts.steadyAddition(second);
  const auto isLookUp = [](const ListFacts::Use& use) { return isOneOf(use.node->op, {Op::Get, Op::Item}); };
  const auto comesFirst = [&](Id id) { return facts.isBefore(id, a); };
  if (addsA == nullptr || addsB == nullptr || addsA->op != Op::Append || addsB->op != Op::Append ||
      b.results.size() != 1 || part(a.arguments, 0, 2) != part(b.arguments, 0, 2) ||
      facts.parent(a) != facts.parent(b) || edits.isReplaced(a) || edits.isReplaced(b) ||
      !std::ranges::all_of(facts.uses(first), isLookUp) ||
      !std::ranges::all_of(facts.uses(second), isLookUp) ||
      !std::ranges::all_of(freeValues(function, b), comesFirst) ||
      !facts.effects.of(function, b).isHarmless())
    return false;
  const auto passed = effectsUpTo(facts, a, b);
  if (!passed || passed->chooses || facts.effects.of(function, a).chooses) return false;

  Node both = a;
  Renaming renaming;
  Node turn = turnOf(function, yieldingItems(function, b, *addsB), {a.regions[0].parameters[0]}, renaming);
  Nodes& body = both.regions[0].nodes;
  const auto place = static_cast<std::size_t>(addsA - a.regions[0].nodes.data());
  body[place].arguments = joined(body[place].arguments, part(turn.results, 0, turn.results.size() - 1));
  const Layout* pair = Layout::of(kindsOf(function, part(body[place].arguments, 1)));
  insertNodes(body, place, {std::move(turn)});
  both.arguments[2 + facts.origins[first].position] =
      function.constant(Kind::List, fromList(facts.interner.intern(pair, nullptr, 0)));
  edits.replace(a).add(std::move(both));
  edits.replace(b);
  visitNodes(function.body, [&](Node& node) {
    if (node.arguments.empty() || (node.arguments[0] != first && node.arguments[0] != second)) return;
    if (node.arguments[0] == second) node.attribute = ItemSlot(node.slot() + addsA->arguments.size() - 1);
    node.arguments[0] = first;
    node.layout = nullptr;
  });
  return true;
}

}  // namespace

void delayRolledLists(Program& program) {
  const EffectTable effects(program);
  for (Function& function : program.functions) {
    visitRegionsInsideOut(function.body, [&](Region& region) {
      Nodes& nodes = region.nodes;
      for (std::size_t i = nodes.size(); i-- > 0;) {
        if (nodes[i].op != Op::For || !holds(nodes[i], Op::Append)) continue;
        const Effects own = effects.of(function, nodes[i]);
        const auto reads = [&](const Node& node) {
          return std::ranges::any_of(node.arguments, [&](Id id) { return contains(nodes[i].results, id); });
        };
        std::size_t end = i + 1;
        while (own.random && own.isHarmless() && end + 1 < nodes.size() && !anyNode(nodes[end], reads) &&
               !effects.of(function, nodes[end]).isBarrier())
          ++end;
        const auto at = [&](std::size_t place) { return nodes.begin() + static_cast<std::ptrdiff_t>(place); };
        std::rotate(at(i), at(i + 1), at(end));
      }
    });
  }
}

void zipRolledLists(const ListFacts& facts, Edits& edits) {
  std::unordered_map<const Node*, Id> walked;
  for (const Id list : builtLists(facts)) {
    for (const Walk& walk : facts.walksThrough(list).walks) {
      const auto [other, isNew] = walked.try_emplace(walk.loop, list);
      // One a round, since it changes the look-ups in place.
      if (!isNew && zip(facts, edits, other->second, list)) return;
    }
  }
}

void rollAsRead(const ListFacts& facts, Edits& edits, Techniques& techniques) {
  for (const Id list : builtLists(facts)) {
    const Node& maker = *facts.origins[list].node;
    if (Feeder(facts, edits, list).run() && facts.effects.of(facts.function, maker).random)
      techniques.push_back({maker.span, "is rolled as it is read, so the list is never kept"});
  }
}

}  // namespace oddsworth::plan

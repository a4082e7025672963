// A pool's sorted list is its groups, spelled out. So a loop over that list can go over the groups instead,
// and then be rolled face by face.

#include "engines/plan/list_feed.hpp"

namespace oddsworth::plan {
namespace {

struct Ranking {
  Id list = 0;
  Id pool = 0;
  const Layout* item = nullptr;
  bool rises = false;
  bool isMirrored = false;
};

class RankedWalker {
 public:
  RankedWalker(const ListFacts& facts, Edits& edits)
      : facts_(facts), function_(facts.function), edits_(edits), mirrors_(edits) {}

  void run() {
    findReaders();
    for (const Node* loop : loops_) {
      for (const auto& [ranking, walk] : walks_[loop]) {
        if (ranking.rises && !isInAnyOrder(ranking, walk) && canFeed(*loop))
          mirrors_.make(ranking.pool, ranking.item, loop->span);
      }
    }
    for (const Node* loop : loops_) {
      auto& walks = walks_[loop];
      if (walks.size() == 2 && canFeed(*loop)) pair(walks);
      if (walks.size() == 1) rewrite(walks[0].first, walks[0].second);
    }
    for (const auto& [ranking, get] : lookUps_) lookUp(seen(ranking), *get);
  }

 private:
  using Walks = std::vector<std::pair<Ranking, Walk>>;

  void findReaders() {
    std::unordered_map<Id, Ranking> rankings;
    visitNodes(function_.body, [&](const Node& node) {
      if (!isOneOf(node.op, {Op::Ranked, Op::Sort, Op::Reverse})) return;
      const Id given = node.arguments[0];
      if (node.op == Op::Ranked ? function_.isConstant(given) : !rankings.contains(given)) return;
      Ranking ranking = node.op == Op::Ranked ? Ranking{0, given, node.layout} : rankings.at(given);
      if (node.op != Op::Ranked && !ranking.item->onlyInts) return;
      if (node.op == Op::Sort && !node.has(KeySlots(ranking.item->stride))) return;
      ranking.rises = node.op == Op::Sort || (node.op == Op::Reverse && !ranking.rises);
      ranking.list = node.results[0];
      rankings[ranking.list] = ranking;
      ListFacts::Uses uses = facts_.walksThrough(ranking.list);
      for (Walk& walk : uses.walks) {
        const Effects effects = facts_.effects.of(function_, *walk.loop);
        if (effects.records || effects.chooses) continue;
        if (!walks_.contains(walk.loop)) loops_.push_back(walk.loop);
        walks_[walk.loop].emplace_back(ranking, std::move(walk));
      }
      for (const ListFacts::Use& use : uses.others) {
        if (use.node->op == Op::Get || use.node->op == Op::Item) lookUps_.emplace_back(ranking, use.node);
      }
    });
  }

  // The same list, in terms of the pool that is going to be rolled.
  Ranking seen(Ranking ranking) const {
    const auto image = mirrors_.find(ranking.pool);
    return image ? Ranking{ranking.list, *image, ranking.item, !ranking.rises, true} : ranking;
  }

  static Ids itemOf(Builder& build, const Ranking& ranking, Ids face) {
    for (Id& slot : face) slot = ranking.isMirrored ? mirrored(build, slot) : slot;
    return face;
  }

  bool isInAnyOrder(const Ranking& ranking, const Walk& walk) const {
    return facts_.visitsEachItem(walk, ranking.list) && facts_.commutes(*walk.loop);
  }

  std::optional<Feed> feedOf(const Ranking& ranking, const Walk& walk, Id size) const {
    const Id high = walk.loop->arguments[1];
    // Asking a pool's size beforehand may take a pass of its own, so that is avoided if it can be.
    const bool needsSize =
        function_.isConstant(high) || facts_.offsetOf(walk.loop->arguments[0]).low + walk.back < 1;
    return Feed::of(facts_, walk, facts_.excessOf(high, ranking.list),
                    needsSize ? std::optional(size) : std::nullopt, ranking.item->kinds);
  }

  bool canFeed(const Node& loop) {
    const Walks& walks = walks_[&loop];
    if (walks.size() == 2) return onlyCompares(walks);
    return walks.size() == 1 && feedOf(walks[0].first, walks[0].second, 0).has_value();
  }

  void rewrite(const Ranking& given, const Walk& walk) {
    const Ranking ranking = seen(given);
    const bool anyOrder = isInAnyOrder(given, walk);
    if (anyOrder && (sum(ranking, walk) || map(ranking, walk) || search(ranking, walk))) return;
    const Id size = function_.newValue(Kind::Int);
    const auto feed = feedOf(given, walk, size);
    if (!feed || (ranking.rises && !anyOrder)) return;

    Builder build = edits_.replace(*walk.loop);
    build.add({Op::PoolSize, walk.loop->span, {ranking.pool}, {size}});
    // It carries how many items have gone by, and then the feed's state.
    const auto group = [&](Builder& inside, Label label, const Ids& own, const Ids& state) {
      const Ids item = itemOf(inside, ranking, part(own, 0, own.size() - 1));
      Id first = inside.whole(1);
      if (feed->firstWanted() > 1)
        first = inside.op(Op::Max,
                          {first, inside.op(Op::Subtract, {inside.whole(feed->firstWanted()), state[0]})});
      const Ids after =
          takeEach(inside, first, own.back(), part(state, 1), [&](Builder& each, Id copy, const Ids& soFar) {
            return feed->take(each, each.op(Op::Add, {state[0], copy}), item, soFar);
          });
      jumpIf(inside, after[0], Op::Exit, label, joined({inside.whole(0)}, after));
      return joined({inside.op(Op::Add, {state[0], own.back()}), inside.whole(0)}, part(after, 1));
    };
    const Ids end = addLoop(build, Op::Groups, {ranking.pool}, poolLayout(ranking.item->kinds)->kinds,
                            joined({build.whole(0)}, feed->start()), group);
    feed->finish(build, end[0], part(end, 1));
  }

  template <class Take>
  static Ids takeEach(Builder& build, Id low, Id high, const Ids& state, Take take) {
    const auto turn = [&](Builder& inside, Label label, const Ids& counter, const Ids& soFar) {
      const Ids after = take(inside, counter[0], soFar);
      jumpIf(inside, after[0], Op::Exit, label, after);
      return joined({inside.whole(0)}, part(after, 1));
    };
    return addLoop(build, Op::For, {low, high}, {Kind::Int}, state, turn);
  }

  // A node that takes a turn of `loop`, which is the walk's or much like it, for each item of the pool.
  Node perItem(Builder& build, Op op, const Ranking& ranking, const Walk& walk, const Node& loop,
               const Ids& results) {
    Node node = build.open(op, {ranking.pool}, results);
    node.regions[0].parameters = build.values(ranking.item->kinds);
    Builder inside = build.into(node.regions[0]);
    const Ids item = itemOf(inside, ranking, node.regions[0].parameters);
    Renaming renaming;
    Node turn = turnOf(function_, loop, Ids(loop.regions[0].parameters.size(), build.whole(0)), renaming);
    Renaming reads;
    for (const Walk::Read& read : walk.reads) reads[renaming.at(read.node->results[0])] = item[read.slot];
    eraseNodes(turn.regions[0],
               [&](const Node& each) { return each.results.size() == 1 && reads.contains(each.results[0]); });
    renameArguments(turn, reads);
    const Ids after = part(turn.results, 0, loop.results.size());
    inside.add(std::move(turn));
    inside.jump(Op::Exit, node.label, after);
    return node;
  }

  // A loop that only adds up is a `SumBy`, which may need no pool at all.
  bool sum(const Ranking& ranking, const Walk& walk) {
    const Node& loop = *walk.loop;
    if (!onlyAddsUp(facts_, loop)) return false;
    Builder build = edits_.replace(loop);
    const Ids sums = build.valuesLike(loop.results);
    build.add(perItem(build, Op::SumBy, ranking, walk, loop, sums));
    for (std::size_t i = 0; i < sums.size(); ++i)
      build.add({Op::Add, loop.span, {loop.arguments[2 + i], sums[i]}, {loop.results[i]}});
    return true;
  }

  bool map(const Ranking& ranking, const Walk& walk) {
    const Node& loop = *walk.loop;
    const Node* addition = loop.results.size() == 1 ? facts_.steadyAddition(loop.results[0]) : nullptr;
    if (addition == nullptr || addition->op != Op::PoolAdd || facts_.effects.of(function_, loop).leaves)
      return false;
    Builder build = edits_.replace(loop);
    const Ids face = part(addition->arguments, 2);
    // As in `pool(list)`.
    bool copies = !ranking.isMirrored && face.size() == ranking.item->stride &&
                  walk.reads.size() == face.size() && loop.regions[0].nodes.size() == face.size() + 2;
    for (const Walk::Read& read : walk.reads) copies = copies && face[read.slot] == read.node->results[0];
    if (copies) {
      define(build, loop.results, {ranking.pool});
      return true;
    }
    Node map =
        perItem(build, Op::Map, ranking, walk, yieldingItems(function_, loop, *addition), loop.results);
    map.layout = poolLayout(kindsOf(function_, face));
    build.add(std::move(map));
    return true;
  }

  // `x in list` is a count, which another reading of the pool can share.
  bool search(const Ranking& ranking, const Walk& walk) {
    const Node& loop = *walk.loop;
    const Nodes& body = loop.regions[0].nodes;
    if (ranking.item != Layout::ints() || loop.results.size() != 1 || body.size() != 4 ||
        body.data() != walk.reads[0].node || body[1].op != Op::Equal || body[2].op != Op::If ||
        body[1].arguments[0] != body[0].results[0] || !facts_.isBefore(body[1].arguments[1], loop) ||
        body[2].arguments != body[1].results || body[3].op != Op::Again || body[3].label != loop.label)
      return false;
    const Node& found = body[2].regions[0].nodes[0];
    if (!isExitTo(found, loop.label) || !isExitTo(body[2].regions[1].nodes[0], body[2].label) ||
        body[3].arguments[0] != loop.arguments[2])
      return false;
    Builder build = edits_.replace(loop);
    const Id count =
        build.op(Op::PoolCount, joined({ranking.pool}, itemOf(build, ranking, {body[1].arguments[1]})));
    const Id isThere = build.op(Op::Less, {build.whole(0), count});
    build.add({Op::Select, loop.span, {isThere, found.arguments[0], loop.arguments[2]}, loop.results});
    return true;
  }

  // Whether the loop pairs the items of two lists, and only asks which of each pair is the greater.
  bool onlyCompares(const Walks& walks) const {
    if (walks[0].first.rises != walks[1].first.rises || !feedOf(walks[0].first, walks[0].second, 0))
      return false;
    for (std::size_t side = 0; side < 2; ++side) {
      const auto& [ranking, walk] = walks[side];
      const auto excess = facts_.excessOf(walk.loop->arguments[1], ranking.list);
      if (ranking.item != Layout::ints() || walk.back != 0 || walk.ahead != 0 || !excess || excess->most > 0)
        return false;
      const auto comparesWithOther = [&](const ListFacts::Use& use) {
        return isComparison(use.node->op) &&
               std::ranges::any_of(walks[1 - side].second.reads, [&](const Walk::Read& other) {
                 return other.node->results[0] == use.node->arguments[1 - use.position];
               });
      };
      for (const Walk::Read& read : walk.reads) {
        if (!std::ranges::all_of(facts_.uses(read.node->results[0]), comparesWithOther)) return false;
      }
    }
    return true;
  }

  // A pair is complete at the face of its later item. The other is the same, or else came first, which is all
  // that has to be known of it. So 1 stands in for an earlier item, and 0 for one that shows this face.
  void pair(const Walks& walks) {
    const Ranking a = seen(walks[0].first);
    const Ranking b = seen(walks[1].first);
    if (a.rises || b.rises || a.isMirrored != b.isMirrored) return;
    Walk both = walks[0].second;
    for (Walk::Read read : walks[1].second.reads) {
      read.slot = 1;
      both.reads.push_back(read);
    }
    const auto feed = Feed::of(facts_, both, Excess{0, false}, std::nullopt, {Kind::Int, Kind::Int});
    const auto group = [&](Builder& inside, Label label, const Ids& own, const Ids& state) {
      const Ids before = part(state, 0, 2);
      const Ids now{inside.op(Op::Add, {before[0], own[1]}), inside.op(Op::Add, {before[1], own[2]})};
      const Id low = addTo(inside, inside.op(Op::Min, before), 1);
      const Ids after = takeEach(inside, low, inside.op(Op::Min, now), part(state, 2),
                                 [&](Builder& each, Id position, const Ids& soFar) {
                                   const Ids item{each.op(Op::LessEqual, {position, before[0]}),
                                                  each.op(Op::LessEqual, {position, before[1]})};
                                   return feed->take(each, position, itemOf(each, a, item), soFar);
                                 });
      jumpIf(inside, after[0], Op::Exit, label, joined({inside.whole(0), inside.whole(0)}, after));
      return joined(joined(now, {inside.whole(0)}), part(after, 1));
    };
    Builder build = edits_.replace(*both.loop);
    const Ids end = addLoop(build, Op::Groups, {a.pool, b.pool}, {Kind::Int, Kind::Int, Kind::Int},
                            joined({build.whole(0), build.whole(0)}, feed->start()), group);
    feed->finish(build, build.whole(0), part(end, 2));
  }

  // One item is found by counting down through the groups.
  void lookUp(const Ranking& ranking, const Node& get) {
    const Kind kind = function_.kind(get.results[0]);
    Builder build = edits_.replace(get);
    const Id size = build.op(Op::PoolSize, {ranking.pool});
    checkIndex(build, get.arguments[1], size);
    const Id rank =
        ranking.rises ? build.op(Op::Subtract, {addTo(build, size, 1), get.arguments[1]}) : get.arguments[1];
    const auto group = [&](Builder& inside, Label label, const Ids& own, const Ids& state) {
      const Id left = inside.op(Op::Subtract, {state[0], inside.op(Op::Min, {own.back(), state[0]})});
      const Id isReached = inside.op(Op::Equal, {left, inside.whole(0)});
      jumpIf(inside, isReached, Op::Exit, label, {inside.whole(0), own[get.slot()]});
      return Ids{left, state[1]};
    };
    const Ids end = addLoop(build, Op::Groups, {ranking.pool}, poolLayout(ranking.item->kinds)->kinds,
                            {rank, blank(function_, facts_.interner, kind)}, group);
    define(build, get.results, itemOf(build, ranking, {end[1]}));
  }

  const ListFacts& facts_;
  Function& function_;
  Edits& edits_;
  Mirrors mirrors_;
  std::vector<const Node*> loops_;
  std::unordered_map<const Node*, Walks> walks_;
  std::vector<std::pair<Ranking, const Node*>> lookUps_;
};

}  // namespace

void walkRankedLists(const ListFacts& facts, Edits& edits) { RankedWalker(facts, edits).run(); }

}  // namespace oddsworth::plan

// Pools that are read inside a reading of a pool, as in `p.any(x => p.count(x + 1) >= 3)`. A loop over groups
// already passes every face, so it can answer such counts itself: it keeps those of the last few faces, and
// holds back a turn that needs a lower face until that face has gone by.

#include <map>

#include "engines/plan/list_walks.hpp"

namespace oddsworth::plan {
namespace {

constexpr Slot widestNeighbourhood = 16;
constexpr Slot mostFacesWalked = 1000;

struct Count {
  const Node* node = nullptr;
  Slot low = 0;  // How far its face is above the one at hand, at least and at most.
  Slot high = 0;
};

// The counts, inside the loop, of faces near the one in its first parameter.
std::vector<Count> countsIn(const ListFacts& facts, const Node& loop) {
  const std::size_t pools = loop.op == Op::Groups ? loop.pools() : 0;
  const Ids face = part(loop.regions[0].parameters, 0, firstCarriedParameter(loop) - pools);
  const bool isNumber = face.size() == 1 && facts.function.kind(face[0]) == Kind::Int;
  std::vector<Count> counts;
  visitNodes(loop.regions[0], [&](const Node& node) {
    if (node.op != Op::PoolCount) return;
    const Id pool = node.arguments[0];
    const bool isOwn = contains(part(loop.arguments, 0, pools), pool);
    const bool isRolled = facts.rolled.values.contains(pool) && facts.isBefore(pool, loop);
    if (isOwn && part(node.arguments, 1) == face) return counts.push_back({&node});
    if (!isNumber || !isRolled || node.arguments.size() != 2) return;
    const Offset sought = facts.offsetOf(node.arguments[1]);
    if (sought.base == face[0] && std::max(-sought.low, sought.high) <= widestNeighbourhood)
      counts.push_back({&node, sought.low, sought.high});
  });
  return counts;
}

// A count from which on all are treated alike, if the count is only compared with constants.
std::optional<Slot> capOf(const ListFacts& facts, const Node& count) {
  Slot cap = 0;
  for (const auto& [test, position] : facts.uses(count.results[0])) {
    const auto other =
        isComparison(test->op) ? constantOf(facts.function, test->arguments[1 - position]) : std::nullopt;
    if (!other || *other == INT64_MAX) return std::nullopt;
    const bool isThreshold = test->op == (position == 0 ? Op::Less : Op::LessEqual);
    cap = std::max(cap, *other + (isThreshold ? 0 : 1));
  }
  return cap;
}

class Neighbourhood {
 public:
  Neighbourhood(const ListFacts& facts, const Node& loop, std::vector<Count> counts)
      : facts_(facts),
        function_(facts.function),
        loop_(loop),
        counts_(std::move(counts)),
        pools_(part(loop.arguments, 0, loop.pools())),
        faceSlots_(firstCarriedParameter(loop) - loop.pools()) {
    for (const Count& count : counts_) {
      if (!contains(pools_, count.node->arguments[0])) pools_.push_back(count.node->arguments[0]);
      delay_ = std::max(delay_, -count.low);
    }
    for (const Count& count : counts_) {
      if (isAtHand(count)) continue;
      Kept& kept = kept_[placeOf(count)];
      const auto cap = capOf(facts, *count.node);
      kept.cap = std::max(kept.cap, cap.value_or(INT64_MAX));
      kept.faces = std::max(kept.faces, count.high + delay_);
    }
  }

  bool looksAround() const { return !kept_.empty(); }

  // It carries what the loop did, then a pool of the recent faces of each pool that it looks around in, and
  // then the turns that are held back.
  void write(Builder& build) {
    std::vector<Kind> given = kindsOf(function_, part(loop_.regions[0].parameters, 0, faceSlots_));
    const std::vector<Kind> turnKinds = withCounts(given, loop_.pools());
    Ids nothing(kept_.size(), emptyPool(facts_, given));
    if (delay_ != 0) nothing.push_back(emptyPool(facts_, turnKinds));
    const std::size_t carried = loop_.results.size();

    const auto group = [&](Builder& inside, Label label, const Ids& own, const Ids& state) {
      const Ids recent = withFace(inside, own, part(state, carried));
      Id isOwn = inside.whole(pools_.size() == loop_.pools() ? 1 : 0);
      for (const Id count : part(own, faceSlots_, loop_.pools()))
        isOwn = inside.op(Op::Or, {isOwn, inside.op(Op::Less, {inside.whole(0), count})});
      const Ids soFar = part(state, 0, carried);
      Ids after;
      Ids waiting;
      if (delay_ == 0) {
        const auto run = [&](Builder& due) { return turn(due, own, soFar, recent); };
        after = inside.when(isOwn, run, joined(soFar, {inside.whole(0)}));
      } else {
        const Id held =
            inside.op(Op::PoolAdd, joined({state.back(), isOwn}, neededOf(inside, own)), Kind::List);
        after = takeHeld(inside, held, own[0], soFar, recent, nothing.back());
        waiting = {after.back()};
        after.pop_back();
      }
      jumpIf(inside, after.back(), Op::Exit, label, joined(part(after, 0, carried), nothing));
      return joined(joined(part(after, 0, carried), withoutFarFaces(inside, own[0], recent)), waiting);
    };
    Ids end = addLoop(build, Op::Groups, pools_, withCounts(given, pools_.size()),
                      joined(part(loop_.arguments, loop_.pools()), nothing), group);
    if (delay_ != 0)
      end = takeHeld(build, end.back(), std::nullopt, part(end, 0, carried), part(end, carried),
                     nothing.back());
    define(build, loop_.results, part(end, 0, carried));
  }

 private:
  struct Kept {
    Slot cap = 0;
    Slot faces = 0;  // How far above the next face.
  };

  static std::vector<Kind> withCounts(std::vector<Kind> kinds, std::size_t pools) {
    kinds.insert(kinds.end(), pools, Kind::Int);
    return kinds;
  }

  bool isAtHand(const Count& count) const { return count.high == 0 && delay_ == 0; }

  std::size_t placeOf(const Count& count) const {
    return static_cast<std::size_t>(std::ranges::find(pools_, count.node->arguments[0]) - pools_.begin());
  }

  // The face, and those of its counts that a turn reads.
  Ids neededOf(Builder& build, const Ids& own) const {
    Ids needed = part(own, 0, faceSlots_ + loop_.pools());
    for (std::size_t i = faceSlots_; i < needed.size(); ++i) {
      if (facts_.uses(loop_.regions[0].parameters[i]).empty()) needed[i] = build.whole(0);
    }
    return needed;
  }

  Ids withFace(Builder& build, const Ids& own, const Ids& recent) const {
    Ids made;
    for (const auto& [place, kept] : kept_) {
      const Id count = build.op(Op::Min, {own[faceSlots_ + place], build.whole(kept.cap)});
      made.push_back(build.op(Op::PoolAdd, {recent[made.size()], count, own[0]}, Kind::List));
    }
    return made;
  }

  Ids withoutFarFaces(Builder& build, Id face, const Ids& recent) const {
    Ids made;
    for (const auto& entry : kept_) {
      const auto keep = [&](Builder& inside, Label /*label*/, const Ids& group, const Ids& near) {
        const Id distance = inside.op(Op::Subtract, {group[0], face});
        const Id isNear = inside.op(Op::Less, {distance, inside.whole(entry.second.faces)});
        return Ids{inside.op(Op::PoolAdd, {near[0], inside.op(Op::Multiply, {isNear, group[1]}), group[0]},
                             Kind::List)};
      };
      made.push_back(addLoop(build, Op::Groups, {recent[made.size()]}, {Kind::Int, Kind::Int},
                             {emptyPool(facts_, {Kind::Int})}, keep)[0]);
    }
    return made;
  }

  // Takes the turns that need nothing below `face`, or all of them. Returns what they carry, whether one
  // broke off, and the turns that are still held.
  Ids takeHeld(Builder& build, Id held, std::optional<Id> face, const Ids& carried, const Ids& recent,
               Id none) const {
    const auto next = [&](Builder& inside, Label label, const Ids& own, const Ids& state) {
      const Ids soFar = part(state, 0, carried.size());
      const Ids group = part(own, 0, own.size() - 1);
      const Id isDue =
          face ? inside.op(Op::LessEqual, {inside.whole(delay_), inside.op(Op::Subtract, {own[0], *face})})
               : inside.whole(1);
      const auto run = [&](Builder& due) { return turn(due, group, soFar, recent); };
      const Ids after = inside.when(isDue, run, joined(soFar, {inside.whole(0)}));
      jumpIf(inside, after.back(), Op::Exit, label, joined(after, {none}));
      const Id stays = inside.op(Op::Not, {isDue});
      return joined(after, {inside.op(Op::PoolAdd, joined({state.back(), stays}, group), Kind::List)});
    };
    return addLoop(build, Op::Groups, {held}, withCounts({Kind::Int}, loop_.pools() + 1),
                   joined(carried, {build.whole(0), none}), next);
  }

  Ids turn(Builder& build, const Ids& own, const Ids& carried, const Ids& recent) const {
    Renaming renaming;
    Node copy = turnOf(function_, loop_, joined(part(own, 0, faceSlots_ + loop_.pools()), carried), renaming);
    std::unordered_map<Id, const Count*> counts;
    for (const Count& count : counts_) counts[renaming.at(count.node->results[0])] = &count;
    visitNode(copy, [&](Node& node) {
      if (node.op != Op::PoolCount || !counts.contains(node.results[0])) return;
      const Count& count = *counts.at(node.results[0]);
      if (isAtHand(count)) {
        node.op = Op::Add;
        node.arguments = {own[faceSlots_ + placeOf(count)], build.whole(0)};
      } else {
        node.arguments[0] =
            recent[static_cast<std::size_t>(std::distance(kept_.begin(), kept_.find(placeOf(count))))];
      }
    });
    Ids results = copy.results;
    build.add(std::move(copy));
    return results;
  }

  const ListFacts& facts_;
  Function& function_;
  const Node& loop_;
  std::vector<Count> counts_;
  Ids pools_;
  std::size_t faceSlots_;
  Slot delay_ = 0;
  std::map<std::size_t, Kept> kept_;  // By place among the pools.
};

bool isSeen(const ListFacts& facts, const Node& loop) {
  const Effects effects = facts.effects.of(facts.function, loop);
  return effects.records || effects.chooses;
}

}  // namespace

void keepNearbyCounts(const ListFacts& facts, Edits& edits, Techniques& techniques) {
  visitNodes(facts.function.body, [&](const Node& loop) {
    if (loop.op != Op::Groups) return;
    std::vector<Count> counts = countsIn(facts, loop);
    if (counts.empty() || isSeen(facts, loop)) return;
    const Span span = counts[0].node->span;
    Neighbourhood neighbourhood(facts, loop, std::move(counts));
    Builder build = edits.replace(loop);
    neighbourhood.write(build);
    techniques.push_back({span, neighbourhood.looksAround() ? "is counted in passing, from the last few faces"
                                                            : "is counted in passing"});
  });
}

void walkCountedFaces(const ListFacts& facts, Edits& edits) {
  Function& function = facts.function;
  Mirrors mirrors(edits);
  std::vector<std::pair<const Node*, std::vector<Count>>> loops;
  visitNodes(function.body, [&](const Node& loop) {
    if (loop.op != Op::For || !facts.rolled.loops.contains(&loop)) return;
    const Offset low = facts.offsetOf(loop.arguments[0]);
    const Offset high = facts.offsetOf(loop.arguments[1]);
    if (low.base || high.base || !areConstant(function, part(loop.arguments, 0, 2)) ||
        high.low - low.low >= mostFacesWalked || isSeen(facts, loop))
      return;
    if (std::vector<Count> counts = countsIn(facts, loop); !counts.empty())
      loops.emplace_back(&loop, std::move(counts));
  });
  // If one loop must go up the faces, they all do, so that they can share a pass.
  const bool rises =
      !std::ranges::all_of(loops, [&](const auto& each) { return facts.commutes(*each.first); });
  for (const auto& [source, counts] : loops) {
    const Node& loop = *source;
    const Slot low = facts.offsetOf(loop.arguments[0]).low;
    std::vector<Slot> groups;
    for (Slot face = low, high = facts.offsetOf(loop.arguments[1]).low; face <= high; ++face)
      groups.insert(groups.end(), {rises ? -1 - face : high + low - face, 1});
    const Id faces = function.constant(
        Kind::List,
        fromList(facts.interner.intern(poolLayout({Kind::Int}), groups.data(), groups.size() / 2)));
    Builder build = edits.replace(loop);
    const auto group = [&, &counts = counts](Builder& inside, Label label, const Ids& own, const Ids& state) {
      Renaming renaming;
      const Id face = rises ? mirrored(inside, own[0]) : own[0];
      Node turn = turnOf(function, loop, joined({face}, state), renaming);
      Ids mirroredCounts;
      for (const Count& count : rises ? counts : std::vector<Count>{})
        mirroredCounts.push_back(renaming.at(count.node->results[0]));
      const auto isMirrored = [&](const Node& node) {
        return node.op == Op::PoolCount && contains(mirroredCounts, node.results[0]);
      };
      expandNodes(function, turn.regions[0], isMirrored, [&](Builder& here, Node& count) {
        const Id above = here.op(Op::Subtract, {count.arguments[1], face});
        count.arguments = {mirrors.make(count.arguments[0], Layout::ints(), loop.span),
                           here.op(Op::Subtract, {own[0], above})};
        here.add(std::move(count));
      });
      const Id breaks = turn.results.back();
      const Ids after = part(turn.results, 0, state.size());
      inside.add(std::move(turn));
      jumpIf(inside, breaks, Op::Exit, label, after);
      return after;
    };
    define(build, loop.results,
           addLoop(build, Op::Groups, {faces}, {Kind::Int, Kind::Int}, part(loop.arguments, 2), group));
  }
}

}  // namespace oddsworth::plan

// Decides which pools are streamed, and moves the members of each team together, to be fused.

#include <algorithm>

#include "engines/plan/face_streams.hpp"

namespace oddsworth::plan {
namespace {

bool isSource(const Node& node) {
  return (node.op == Op::Rolls && !node.has(PlanRole::DescribesDie)) || node.op == Op::Draw;
}

class TeamFinder {
 public:
  TeamFinder(Function& function, const EffectTable& effects, Region& region, bool mayGuess,
             Techniques& techniques, UseCounts usesAfter = {})
      : function_(function),
        effects_(effects),
        mayGuess_(mayGuess),
        region_(region),
        nodes_(region.nodes),
        usesAfter_(std::move(usesAfter)),
        uses_(allUses()),
        techniques_(techniques) {}

  void run() {
    for (std::size_t i = 0; i < nodes_.size();) {
      if (!isSource(nodes_[i])) {
        ++i;
        continue;
      }
      findStreamed(i);
      const Marks team = teamOf(i);
      Marks moving = team;
      markNeeded(function_, nodes_, i, moving);
      if (const auto blamed = blocker(i, team, moving)) {
        if (!guess(i, team, moving)) dismiss(nodes_[*blamed]);
      } else {
        replace(i, team, moving);
      }
    }
  }

 private:
  UseCounts allUses() const {
    UseCounts uses = countUsesIn(region_);
    for (const auto& [id, count] : usesAfter_) uses[id] += count;
    return uses;
  }

  bool mayJoin(const Node& node) const {
    if (node.op == Op::PoolPlus) return possible_.contains(node.results[0]);
    return node.op == Op::Draw || (node.op == Op::Groups && !effects_.of(function_, node).isBarrier());
  }

  // Two sweeps. Backwards, it finds the pools whose readers could all take them face by face. Forwards, it
  // keeps those that are also made face by face.
  void findStreamed(std::size_t from) {
    possible_.clear();
    streamed_.clear();
    UseCounts byFaces;
    for (std::size_t i = nodes_.size(); i-- > from;) {
      const Node& node = nodes_[i];
      for (const Id id : node.results) {
        if (function_.kind(id) == Kind::List && byFaces[id] == uses_[id] && !gathered_.contains(id))
          possible_.insert(id);
      }
      if (node.op == Op::Draw && gathered_.contains(node.results[0])) continue;
      for (std::size_t k = 0; k < poolsRead(node) && mayJoin(node); ++k) ++byFaces[node.arguments[k]];
    }
    std::unordered_set<Id> decks;
    for (std::size_t i = from; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      const bool drawsFromStream = node.op == Op::Draw && streamed_.contains(node.arguments[0]);
      // Drawing needs the size of the deck first, which is only known of what another draw left.
      if (drawsFromStream && !decks.contains(node.arguments[0])) return gatherDeck(node, from);
      if (!isSource(node) && !readsStreamed(node)) continue;
      if (node.op == Op::Draw) decks.insert(node.results[0]);
      for (std::size_t k = 0; k < node.results.size(); ++k) {
        if (possible_.contains(node.results[k]) &&
            (node.op != Op::Groups || poolBuiltBy(function_, node, k))) {
          streamed_.insert(node.results[k]);
        }
      }
      if (drawsFromStream && !streamed_.contains(node.results[0])) return gatherDeck(node, from);
    }
  }

  void gatherDeck(const Node& draw, std::size_t from) {
    gathered_.insert(draw.arguments[0]);
    findStreamed(from);
  }

  Ids streamedAmong(Ids ids) const {
    std::erase_if(ids, [&](Id id) { return !streamed_.contains(id); });
    return ids;
  }

  bool readsStreamed(const Node& node) const { return !streamedAmong(node.arguments).empty(); }

  Marks teamOf(std::size_t first) const {
    Marks team(nodes_.size());
    std::unordered_set<Id> pools;
    for (bool grew = true; grew;) {
      grew = false;
      for (std::size_t i = first; i < nodes_.size(); ++i) {
        if (team[i]) continue;
        const Ids touched = streamedAmong(joined(nodes_[i].arguments, nodes_[i].results));
        if (i != first &&
            std::none_of(touched.begin(), touched.end(), [&](Id id) { return pools.contains(id); }))
          continue;
        team[i] = grew = true;
        pools.insert(touched.begin(), touched.end());
      }
    }
    return team;
  }

  // The first member that keeps the team from being one loop: it needs a result of that loop, or cannot move
  // up to it.
  std::optional<std::size_t> blocker(std::size_t first, const Marks& team, const Marks& moving) const {
    std::unordered_set<Id> later;
    const auto stuck = firstStuck(function_, effects_, nodes_, first, moving);
    for (std::size_t i = first; i < nodes_.size(); ++i) {
      if (!moving[i]) continue;
      const Ids free = freeValues(function_, nodes_[i]);
      const bool waits =
          i == stuck || std::any_of(free.begin(), free.end(), [&](Id id) { return later.contains(id); });
      if (waits && team[i]) return i;
      for (const Id id : nodes_[i].results) {
        if (waits || (team[i] && !streamed_.contains(id))) later.insert(id);
      }
    }
    return std::nullopt;
  }

  bool guess(std::size_t first, const Marks& team, const Marks& moving) {
    if (!mayGuess_ || firstStuck(function_, effects_, nodes_, first, moving)) return false;
    Team whole{{}, {}, streamed_};
    for (std::size_t i = first; i < nodes_.size(); ++i) {
      if (!moving[i]) continue;
      whole.nodes.push_back(nodes_[i]);
      whole.members.push_back(team[i]);
    }
    std::optional<Nodes> made = withGuesses(function_, effects_, whole, allUses());
    if (!made) return false;
    Region& inside = made->back().regions[0];
    TeamFinder(function_, effects_, inside.nodes[0].regions[0], false, techniques_).run();
    TeamFinder(function_, effects_, inside, false, techniques_).run();
    takeMarked(nodes_, moving);
    insertNodes(nodes_, first, std::move(*made));
    uses_ = allUses();
    return true;
  }

  // Gives up on streaming the member's pools.
  void dismiss(const Node& member) {
    const Ids pools = streamedAmong(readsStreamed(member) ? member.arguments : member.results);
    gathered_.insert(pools.begin(), pools.end());
  }

  void replace(std::size_t first, const Marks& team, const Marks& moving) {
    Marks members;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (moving[i]) members.push_back(team[i]);
    }
    Nodes needed = takeMarked(nodes_, moving);
    const Nodes taken = takeMarked(needed, members);
    for (const Node& member : taken) {
      if (!isSource(member)) continue;
      const bool whole = !streamed_.contains(member.results.back());
      techniques_.push_back({member.span, whole ? "is listed as every combination, since it is needed whole"
                                                : "is worked out face by face"});
    }
    insertNodes(needed, needed.size(), faceLoop(function_, effects_, taken, streamed_, uses_));
    insertNodes(nodes_, first, std::move(needed));
  }

  Function& function_;
  const EffectTable& effects_;
  bool mayGuess_;
  Region& region_;
  Nodes& nodes_;
  UseCounts usesAfter_;  // Of its values, by the rest of the region that it was taken from.
  UseCounts uses_;
  Techniques& techniques_;
  std::unordered_set<Id> gathered_;  // Pools that have to be put together after all.
  std::unordered_set<Id> possible_;
  std::unordered_set<Id> streamed_;
};

// Each team costs a sweep of all the nodes. No team reaches past a place where every list is used up, so a
// long region is taken a stretch at a time.
void findTeams(Function& function, const EffectTable& effects, Region& region, Tactics tactics,
               Techniques& techniques) {
  UseCounts usesLeft = countUsesIn(region);
  std::unordered_set<Id> lists;
  Region stretch;
  for (Node& node : std::exchange(region.nodes, {})) {
    visitNode(node, [&](const Node& inner) {
      for (const Id id : inner.arguments) {
        if (--usesLeft[id] == 0) lists.erase(id);
      }
    });
    for (const Id id : node.results) {
      if (function.kind(id) == Kind::List && usesLeft[id] != 0) lists.insert(id);
    }
    stretch.nodes.push_back(std::move(node));
    if (!lists.empty()) continue;
    if (std::ranges::any_of(stretch.nodes, isSource)) {
      UseCounts after;
      for (const Node& each : stretch.nodes) {
        for (const Id id : each.results) after[id] = usesLeft[id];
      }
      TeamFinder(function, effects, stretch, tactics.guesses, techniques, std::move(after)).run();
    }
    insertNodes(region.nodes, region.nodes.size(), std::exchange(stretch.nodes, {}));
  }
}

}  // namespace

std::size_t poolsRead(const Node& node) {
  if (node.op == Op::Groups) return node.pools();
  return node.op == Op::PoolPlus ? 2 : node.op == Op::Draw ? 1 : 0;
}

std::optional<Accumulator> poolBuiltBy(const Function& function, const Node& loop, std::size_t carried) {
  if (!isEmptyList(function, loop.arguments[poolsRead(loop) + carried])) return std::nullopt;
  const Ids face = part(loop.regions[0].parameters, 0, firstCarriedParameter(loop) - poolsRead(loop));
  auto accumulator = Accumulators(loop).ofCarried(carried, [&](const Node& node, std::size_t position) {
    return node.op == Op::PoolAdd && position == 0 && part(node.arguments, 2) == face;
  });
  for (std::size_t i = 0; accumulator && i < loop.results.size(); ++i) {
    if (i != carried && accumulator->members.contains(loop.results[i])) return std::nullopt;
  }
  return accumulator;
}

void rollFaceByFace(Program& program, Tactics tactics, Techniques& techniques) {
  const EffectTable effects(program);
  for (Function& function : program.functions) {
    visitRegionsInsideOut(function.body, [&](Region& region) {
      if (std::any_of(region.nodes.begin(), region.nodes.end(), isSource)) {
        findTeams(function, effects, region, tactics, techniques);
      }
    });
  }
}

}  // namespace oddsworth::plan

// A version of a list need not be made if each use of it adds to it or is a fold, and no version that must be
// made comes from it. All else that a fold reads must be settled before the list is begun.

#include "engines/plan/fold_search.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_set>

#include "support/base/disjoint_sets.hpp"

namespace oddsworth::plan {
namespace {

constexpr std::size_t largestFold = 400;
constexpr Slot mostEndItems = 32;

class ReaderSearch {
 public:
  ReaderSearch(const Flows& flows, const EffectTable& effects, const Folding& folding)
      : flows_(flows), function_(flows.function), effects_(effects), folding_(folding) {
    if (folding.forGoal == nullptr) return;
    visitNodes(folding.forGoal->body, [&](const Node& node) {
      neededValues_.insert(node.results.begin(), node.results.end());
      if (node.regions.empty()) return;
      neededLabels_.insert(node.label);
      neededValues_.insert(node.regions[0].parameters.begin(), node.regions[0].parameters.end());
    });
  }

  std::vector<FoldedList> run() {
    const std::vector<bool> isGone = findGone();
    DisjointSets versions(isGone.size());
    for (Id id = 0; id < isGone.size(); ++id) {
      for (const Id earlier : isGone[id] ? earlierOf(id) : Ids{}) {
        if (isGone[earlier]) versions.unite(id, earlier);
      }
    }
    std::map<Id, FoldedList> variables;
    for (Id id = 0; id < isGone.size(); ++id) {
      if (isGone[id]) variables[versions.find(id)].members.push_back(id);
    }
    std::vector<FoldedList> found;
    for (auto& [leader, variable] : variables) {
      if (isWanted(variable) && findReaders(variable) && findItem(variable))
        found.push_back(std::move(variable));
    }
    return found;
  }

 private:
  bool isNeeded(Id id) const { return folding_.forGoal == nullptr || neededValues_.contains(id); }

  bool isNeeded(const Node& node) const {
    if (folding_.forGoal == nullptr) return true;
    if (!node.regions.empty()) return neededLabels_.contains(node.label);
    if (!node.results.empty()) return std::ranges::any_of(node.results, [&](Id id) { return isNeeded(id); });
    return node.op != Op::Output && (flows_.parentOf(node) == nullptr || isNeeded(*flows_.parentOf(node)));
  }

  Ids earlierOf(Id id) const {
    return flows_.isMerge(id) ? flows_.sources[id] : Ids{makerOf(id).arguments[0]};
  }
  const Node& makerOf(Id id) const { return *flows_.origins[id].node; }

  std::vector<bool> findGone() {
    std::vector<bool> isGone(flows_.uses.size());
    Ids kept;
    for (Id id = 0; id < isGone.size(); ++id) {
      if (function_.kind(id) != Kind::List || flows_.origins[id].node == nullptr) continue;
      // What a `Groups` builds is better read face by face.
      if (!flows_.isMerge(id) && !addsItems(function_, makerOf(id))) continue;
      isGone[id] = true;
      const auto readsAll = [&](Flows::Use use) {
        return isNeeded(*use.node) && !(use.position == 0 && addsItems(function_, *use.node)) &&
               !readerOf(use);
      };
      if (makerOf(id).op == Op::Groups || std::ranges::any_of(flows_.uses[id], readsAll)) kept.push_back(id);
    }
    while (!kept.empty()) {
      const Id id = kept.back();
      kept.pop_back();
      if (!isGone[id]) continue;
      isGone[id] = false;
      if (isNeeded(id) || isCounted(makerOf(id))) std::ranges::copy(earlierOf(id), std::back_inserter(kept));
      if (flows_.origins[id].isParameter && isCounted(makerOf(id)))
        kept.push_back(makerOf(id).results[flows_.origins[id].position - firstCarriedParameter(makerOf(id))]);
    }
    return isGone;
  }

  bool isLengthOf(Id id, Id list) const {
    const Node* length = flows_.origins.madeBy(id, Op::Length);
    return length != nullptr && length->arguments[0] == list;
  }

  std::optional<ListReader> endReader(const Node& read) const {
    const Id list = read.arguments[0];
    const Id index = read.arguments[1];
    ListReader reader{Reads::First, &read, list, constantOf(function_, index).value_or(0)};
    const Node* least = flows_.origins.madeBy(index, Op::Min);
    const Node* back = flows_.origins.madeBy(index, Op::Subtract);
    if (isLengthOf(index, list)) {
      reader = {Reads::Last, &read, list, 1};
    } else if (back != nullptr && isLengthOf(back->arguments[0], list)) {
      reader = {Reads::Last, &read, list,
                std::min(constantOf(function_, back->arguments[1]).value_or(-1), mostEndItems) + 1};
    } else if (least != nullptr && isLengthOf(least->arguments[1], list)) {
      reader.most = constantOf(function_, least->arguments[0]).value_or(0);
    }
    return reader.most >= 1 && reader.most <= mostEndItems ? std::optional(reader) : std::nullopt;
  }

  // The highest or lowest of a pool of Ints.
  bool isExtreme(const Node& groups) const {
    const Region& body = groups.regions[0];
    const auto isPlain = [&](Id id) { return id == body.parameters[0] || function_.isConstant(id); };
    return body.nodes.size() == 1 && isJump(body.nodes[0]) && firstCarriedParameter(groups) == 2 &&
           function_.kind(body.parameters[0]) == Kind::Int &&
           std::ranges::all_of(body.nodes[0].arguments, isPlain);
  }

  // What it reads besides the list and its length.
  Ids inputsOf(const ListReader& reader) const {
    const Node& node = *reader.node;
    if (!isOneOf(reader.reads, {Reads::Count, Reads::Sum, Reads::Extreme, Reads::Loop})) return {};
    Ids inputs = part(node.arguments, node.op == Op::For ? 2 : 1);
    if (!node.regions.empty()) inputs = joined(inputs, freeValues(function_, node.regions[0]));
    if (node.op == Op::For) std::erase(inputs, reader.list);
    return inputs;
  }

  bool areSettledBy(const Ids& inputs, std::uint32_t time) const {
    return std::ranges::all_of(inputs, [&](Id id) {
      const Origins::Origin& origin = flows_.origins[id];
      return origin.node == nullptr ||
             (origin.time <= time && !origin.isParameter && flows_.parentOf(*origin.node) == nullptr);
    });
  }

  std::optional<ListReader> readerOf(Flows::Use use) const {
    const Node& node = *use.node;
    if (use.position != 0) return std::nullopt;
    ListReader reader{Reads::Loop, &node, node.arguments[0]};
    if (node.op == Op::Length || node.op == Op::PoolSize) {
      reader.reads = Reads::Size;
    } else if (node.op == Op::Sort) {
      reader.reads = Reads::Sorted;
    } else if (node.op == Op::PoolCount) {
      reader.reads = Reads::Count;
    } else if (node.op == Op::SumBy) {
      // Reals would be rounded differently in another order.
      if (!std::ranges::all_of(node.results, [&](Id id) { return function_.kind(id) == Kind::Int; }))
        return std::nullopt;
      reader.reads = Reads::Sum;
    } else if (node.op == Op::Groups && node.pools() == 1) {
      if (isExtreme(node)) reader.reads = Reads::Extreme;
    } else if (const std::optional<ItemWalk> walk = walkReading(flows_, node)) {
      const auto readsMore = [&](Flows::Use other) {
        return flows_.isInside(*other.node, *walk->loop) && std::ranges::count(walk->reads, other.node) == 0;
      };
      if (std::ranges::any_of(flows_.uses[reader.list], readsMore)) return std::nullopt;
      const auto isInIt = [&](Id id) {
        return &makerOf(id) == walk->loop || flows_.isInside(makerOf(id), *walk->loop);
      };
      if (std::ranges::any_of(flows_.targets[reader.list], isInIt)) return std::nullopt;
      reader.node = walk->loop;
    } else {
      return node.op == Op::Get || node.op == Op::Item ? endReader(node) : std::nullopt;
    }
    if (!areSettledBy(inputsOf(reader), flows_.origins[reader.list].begun)) return std::nullopt;
    if (reader.node->regions.empty()) return reader;
    const Effects effects = effects_.inside(function_, *reader.node);
    if (effects.random || (folding_.mayFail ? effects.isBarrier() : !effects.isHarmless()) ||
        sizeOf(reader.node->regions[0]) > largestFold)
      return std::nullopt;
    if (reader.reads != Reads::Loop || node.op != Op::Groups) return reader;
    const std::optional<Blind> blind = orderBlind(flows_, effects_, node);
    return blind && !blind->appends() && countsAdd(flows_, node, *blind) ? std::optional(reader)
                                                                         : std::nullopt;
  }

  bool isWanted(const FoldedList& variable) const {
    const auto isHeld = [&](Id id) { return folding_.held.contains(id); };
    return (folding_.forGoal == nullptr || std::ranges::any_of(variable.members, isHeld)) &&
           std::ranges::any_of(variable.members, [&](Id id) {
             return isLoop(makerOf(id)) || isOneOf(makerOf(id).op, {Op::Append, Op::PoolAdd, Op::Concat});
           });
  }

  // From what size on it makes no difference to this use, if that is known.
  std::optional<Slot> sizeNeededBy(Flows::Use use) const {
    const Op op = use.node->op;
    const auto bound =
        isComparison(op) || op == Op::Min ? constantOf(function_, Flows::otherOf(use)) : std::nullopt;
    if (!bound || *bound < 0 || *bound == INT64_MAX) return std::nullopt;
    const bool isReached = op == Op::Min || op == (use.position == 0 ? Op::Less : Op::LessEqual);
    return *bound + (isReached ? 0 : 1);
  }

  // A size that is only compared need not be counted far, and one that only finds items is not needed at all.
  void addSmallSizes(FoldedList& variable) const {
    std::unordered_set<const Node*> replaced;
    for (const ListReader& reader : variable.readers) replaced.insert(reader.node);
    const auto isReplaced = [&](Flows::Use use) { return replaced.contains(use.node) && use.position == 1; };
    std::vector<ListReader> small;
    for (const ListReader& reader : variable.readers) {
      if (reader.reads != Reads::Size) continue;
      const Id size = reader.node->results[0];
      if (std::ranges::any_of(flows_.targets[size], [&](Id id) { return isNeeded(id); })) return;
      for (const Flows::Use use : flows_.uses[size]) {
        if (!isNeeded(*use.node) || isReplaced(use)) continue;
        if (const std::optional<Slot> most = sizeNeededBy(use)) {
          small.push_back({Reads::SmallSize, use.node, reader.list, *most});
        } else if (use.node->op != Op::Subtract || !flows_.targets[use.node->results[0]].empty() ||
                   !std::ranges::all_of(flows_.uses[use.node->results[0]], isReplaced)) {
          return;
        }
      }
    }
    variable.readers.insert(variable.readers.end(), small.begin(), small.end());
  }

  bool findReaders(FoldedList& variable) const {
    std::uint32_t begun = UINT32_MAX;
    for (const Id id : variable.members) begun = std::min(begun, flows_.origins[id].begun);
    std::unordered_set<const Node*> seen;
    for (const Id id : variable.members) {
      for (const Flows::Use use : flows_.uses[id]) {
        const std::optional<ListReader> reader = readerOf(use);
        if (!reader || !seen.insert(reader->node).second) continue;
        if (areSettledBy(inputsOf(*reader), begun)) {
          variable.readers.push_back(*reader);
        } else if (isNeeded(*use.node)) {
          return false;
        }
      }
    }
    addSmallSizes(variable);
    return !variable.readers.empty();
  }

  bool findItem(FoldedList& variable) const {
    bool isList = false;
    const auto note = [&](const Node& node) {
      using enum Op;
      const bool isOnPool = isOneOf(node.op, {PoolAdd, PoolPlus, PoolSize, PoolCount, SumBy, Groups});
      variable.isPool |= isOnPool;
      isList |= isOneOf(node.op, {Append, Concat, Length, Sort});
      if (node.op == Append || node.op == PoolCount || node.op == PoolAdd)
        variable.item = kindsOf(function_, part(node.arguments, node.op == PoolAdd ? 2 : 1));
      if (node.op == SumBy) variable.item = kindsOf(function_, node.regions[0].parameters);
      if (node.op == Groups)
        variable.item =
            kindsOf(function_, part(node.regions[0].parameters, 0, firstCarriedParameter(node) - 1));
    };
    const Layout* spelledOut = nullptr;
    for (const Id id : variable.members) {
      if (!flows_.isMerge(id)) note(makerOf(id));
      for (const Id given : flows_.isMerge(id) ? flows_.sources[id] : makerOf(id).arguments) {
        if (const Node* made = flows_.origins.madeBy(given, Op::MakeList)) spelledOut = made->layout;
      }
    }
    for (const ListReader& reader : variable.readers) {
      note(*reader.node);
      isList |= reader.reads == Reads::First;
    }
    if (variable.item.empty() && !variable.isPool && spelledOut != nullptr) variable.item = spelledOut->kinds;
    // A pool may be read as the list of its groups, which adding to it does not just lengthen.
    return !variable.item.empty() && !(isList && variable.isPool) &&
           std::ranges::all_of(variable.readers, [&](const ListReader& reader) {
             return reader.reads != Reads::Sorted || reader.node->has(KeySlots(variable.item.size()));
           });
  }

  const Flows& flows_;
  const Function& function_;
  const EffectTable& effects_;
  const Folding& folding_;
  std::unordered_set<Id> neededValues_;
  std::unordered_set<Label> neededLabels_;
};

}  // namespace

bool addsItems(const Function& function, const Node& node) {
  if (node.op == Op::PoolAdd) return constantOf(function, node.arguments[1]) > 0;
  return isOneOf(node.op, {Op::Append, Op::Concat, Op::PoolPlus});
}

std::vector<FoldedList> findFoldedLists(const Flows& flows, const EffectTable& effects,
                                        const Folding& folding) {
  return ReaderSearch(flows, effects, folding).run();
}

}  // namespace oddsworth::plan

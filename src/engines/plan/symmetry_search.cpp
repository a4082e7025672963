// The places of a list are interchangeable if it is only walked in ways that are blind to order, and indexed
// by *keys*: fair rolls that are used for nothing else. The values in a list or pool are interchangeable if
// they are only compared with such keys. Places or values that some roll favours, or some test picks out, are
// in classes of their own.

#include "engines/plan/symmetry_search.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "ir/core/evaluate.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::plan {
namespace {

// The labels that all the keys of one list can show, times their rolls and tests.
constexpr std::size_t mostLabelTries = 200'000;

constexpr Slot largeDie = 12;

class SymmetrySearch {
 public:
  SymmetrySearch(const Flows& flows, const EffectTable& effects, Labels labels, const std::set<Id>& held)
      : flows_(flows), function_(flows.function), effects_(effects), labels_(labels), held_(held) {}

  std::optional<Arrangement> run(Id seed) {
    join(seed);
    for (std::size_t next = 0; next < members_.size(); ++next) scan(members_[next]);
    for (const Id id : members_) {
      for (const Flows::Use use : flows_.uses[id]) {
        if (!isAlike(id, use)) fixed_.push_back(id);
      }
    }
    for (auto& [id, key] : keys_) {
      if (!isFair(id, key) || !pin(id, key)) std::ranges::copy(key.lists, std::back_inserter(fixed_));
    }
    // A strategy is asked about lists that were never arranged, so one that it sees is arranged or fixed.
    std::ranges::copy_if(pinned_, std::back_inserter(fixed_), [&](Id id) { return held_.contains(id); });
    for (const Node* sort : sorts_) {
      if (widths_.size() != 1 || !sort->has(KeySlots(*widths_.begin()))) fixed_.push_back(sort->arguments[0]);
    }
    Arrangement made{nullptr, findFree()};
    // Looking a place up by a roll makes no new version of the list, so there is nothing to merge.
    const bool keysMatter = std::ranges::any_of(firstUses_, [&](const auto& use) {
      const auto changes = [](const Node* node) { return changesFirst(*node); };
      return labels_ == Labels::Values || std::ranges::any_of(keys_.at(use.first).uses, changes);
    });
    const auto gains = [&](Id id) {
      const Node* loop = flows_.loopOf(id);
      return keysMatter ||
             (!flows_.isMerge(id) && loop != nullptr && effects_.inside(function_, *loop).random);
    };
    const auto classes = std::ranges::any_of(made.free, gains) ? findClasses() : std::nullopt;
    if (!classes) return std::nullopt;
    const auto symmetry = std::make_shared<Symmetry>();
    symmetry->labels = labels_;
    symmetry->kind = kind_.value_or(Kind::Int);
    symmetry->isPool = isPool_;
    symmetry->countsCopies = std::ranges::any_of(members_, [&](Id id) {
      return std::ranges::any_of(flows_.uses[id], [&](Flows::Use use) { return countsCopies(*use.node); });
    });
    symmetry->classes = *classes;
    for (std::size_t number = 0; number < classes->size(); ++number) {
      for (Slot& label : symmetry->classes[number])
        symmetry->numbers[label = symmetry->interner.intern(symmetry->kind, label)] = number;
    }
    made.symmetry = symmetry;
    std::map<Id, int> keysOn;
    for (const auto& [key, first] : firstUses_) ++keysOn[first];
    for (const auto& [key, first] : firstUses_) {
      // Two keys on one version may show the same label, so neither face stands for the others. A key that is
      // rolled in each turn of a loop is as many keys.
      if (keysOn[first] != 1 || flows_.loopOf(key) != flows_.loopOf(first)) continue;
      const Node* die = flows_.origins.madeBy(key, Op::Die);
      if (die != nullptr && constantOf(function_, die->arguments[0]) >= largeDie &&
          made.free.contains(first) && flows_.origins[first].time < flows_.origins[key].time) {
        made.dice[key] = first;
      }
    }
    made.technique = {makerOf(seed).span,
                      labels_ == Labels::Places
                          ? "leaves its list sorted, as the rules treat its places alike"
                          : "forgets which values it holds, as the rules treat them alike"};
    return made;
  }

  const Ids& members() const { return members_; }

 private:
  struct Key {
    Ids lists;
    std::unordered_set<const Node*> uses;
    bool isAnyPlace = false;  // It is picked evenly from the places, or from those whose items pass a test.
  };

  const Node& makerOf(Id id) const { return *flows_.origins[id].node; }
  bool isChanged(Id id) const {
    return flows_.origins[id].node != nullptr && !flows_.origins[id].isParameter &&
           (changesFirst(makerOf(id)) || makerOf(id).op == Op::Concat);
  }

  Ids earlierOf(Id id) const {
    if (!isChanged(id)) return flows_.sources[id];
    return part(makerOf(id).arguments, 0, makerOf(id).op == Op::Concat ? 2 : 1);
  }

  void join(Id id) {
    if (const List* list = constantList(function_, id); list != nullptr && list->length != 0)
      widths_.insert(list->stride);
    if (!function_.isConstant(id) && joined_.insert(id).second) members_.push_back(id);
  }

  void useKey(Id key, Id list, const Node& node) {
    if (function_.isConstant(key)) return singled_.push_back(key);
    keys_[key].lists.push_back(list);
    keys_[key].uses.insert(&node);
  }

  void scan(Id id) {
    for (const Id other : joined(earlierOf(id), flows_.targets[id])) join(other);
    if (const Node* made = flows_.origins.madeBy(id, Op::MakeList)) widths_.insert(made->layout->stride);
    if (isChanged(id)) {
      const Node& change = makerOf(id);
      isPool_ |= change.op == Op::PoolAdd;
      shifts_ |= isOneOf(change.op, {Op::RemoveAt, Op::Reverse, Op::Concat});
      if (change.op == Op::Append) widths_.insert(change.arguments.size() - 1);
      // The key's first use may be on the constant that the list starts as.
      if (function_.isConstant(change.arguments[0])) isAlike(change.arguments[0], {&change, 0});
    }
    for (const Flows::Use use : flows_.uses[id]) {
      if (use.node->op == Op::Length) scanWalks(*use.node);
      if (use.node->op == Op::Concat || (use.position == 0 && changesFirst(*use.node)))
        join(use.node->results[0]);
    }
  }

  bool isAlike(Id list, Flows::Use use) {
    using enum Op;
    const Node& node = *use.node;
    if (use.position != 0) return node.op == Concat && labels_ == Labels::Places;
    if (node.op == Length || walkReading(flows_, node)) return true;
    if (labels_ == Labels::Places) {
      if (node.op == Sort) sorts_.push_back(&node);
      if ((isOnOneSlot(node.op) || node.op == RemoveAt) && !inPlace_.contains(&node))
        useKey(node.arguments[1], list, node);
      return isOnOneSlot(node.op) || isOneOf(node.op, {Sort, Append, RemoveAt, Reverse, Concat});
    }
    isPool_ |= isOneOf(node.op, {PoolSize, PoolCount, Groups, SumBy});
    if (isOneOf(node.op, {Append, PoolAdd, PoolCount})) {
      if (node.arguments.size() != (node.op == PoolAdd ? 3U : 2U)) return false;
      kind_ = function_.kind(node.arguments.back());
      useKey(node.arguments.back(), list, node);
      return node.op != PoolAdd || node.arguments[1] != node.arguments[2];
    }
    if (node.op == SumBy && node.regions[0].parameters.size() == 1)
      return isOnlyCompared(node.regions[0].parameters[0], list, node, {});
    if (node.op != Groups) return node.op == PoolSize;
    const auto blind = node.pools() == 1 && firstCarriedParameter(node) == 2
                           ? orderBlind(flows_, effects_, node)
                           : std::nullopt;
    return blind && !blind->appends() && isOnlyCompared(node.regions[0].parameters[0], list, node, *blind);
  }

  const Blind* blindOf(const Node& loop) {
    const auto [entry, isNew] = blinds_.try_emplace(&loop);
    if (isNew) entry->second = orderBlind(flows_, effects_, loop);
    return entry->second ? &*entry->second : nullptr;
  }

  // The loop's result that an addition ends up in.
  std::optional<Id> builtBy(const Node& addition, const Node& loop) const {
    Ids passed = addition.results;
    for (std::size_t next = 0; next < passed.size(); ++next) {
      if (contains(loop.results, passed[next])) return passed[next];
      for (const Id id : flows_.targets[passed[next]]) {
        if (!contains(passed, id)) passed.push_back(id);
      }
    }
    return std::nullopt;
  }

  bool isTestOfLabel(Flows::Use use) {
    if (!isComparison(use.node->op) && use.node->op != Op::Compare) return false;
    if (!function_.isConstant(Flows::otherOf(use))) return false;
    tests_.push_back(use);
    return true;
  }

  bool isOnlyCompared(Id item, Id list, const Node& loop, const Blind& blind) {
    const auto isEquality = [&](Flows::Use use) { return isOneOf(use.node->op, {Op::Equal, Op::NotEqual}); };
    const auto isAgainstZero = [&](Flows::Use use) {
      return isEquality(use) && constantOf(function_, Flows::otherOf(use)) == 0;
    };
    const auto isSize = [](Flows::Use use) { return use.node->op == Op::PoolSize; };
    return flows_.targets[item].empty() && std::ranges::all_of(flows_.uses[item], [&](Flows::Use use) {
             const Node& node = *use.node;
             if (isTestOfLabel(use)) return true;
             if (node.op == Op::PoolAdd && use.position > 1 &&
                 std::ranges::count(blind.additions, &node) == 1) {
               // As in `distinct().size()`: how many are put in does not depend on what they are.
               const std::optional<Id> pool = builtBy(node, loop);
               return pool && !held_.contains(*pool) && flows_.targets[*pool].empty() &&
                      std::ranges::all_of(flows_.uses[*pool], isSize);
             }
             const bool isSame =
                 isEquality(use) || (node.op == Op::Compare && flows_.targets[node.results[0]].empty() &&
                                     std::ranges::all_of(flows_.uses[node.results[0]], isAgainstZero));
             if (!isSame || !flows_.isBefore(Flows::otherOf(use), loop)) return false;
             useKey(Flows::otherOf(use), list, node);
             return true;
           });
  }

  // Whether some of a list's places, in a list or a pool, serve only to pick one of them.
  bool onlyPicksPlace(Id places) {
    const auto pick = [&](Id key) {
      picks_.push_back(key);
      return true;
    };
    if (!flows_.targets[places].empty() || held_.contains(places)) return false;
    return std::ranges::all_of(flows_.uses[places], [&](Flows::Use use) {
      const Node& node = *use.node;
      if (node.op == Op::Pick) return pick(node.results[0]);
      if (const std::optional<ItemWalk> walk = walkReading(flows_, node))
        return !walk->usesCounter && onlyGathers(node.results[0], *walk->loop);
      if (node.op != Op::Get) return node.op == Op::Length || node.op == Op::PoolSize;
      const Id index = node.arguments[1];
      const Node* length = sidesOf(index);
      return length != nullptr && length->arguments[0] == places && flows_.uses[index].size() == 1 &&
             flows_.targets[index].empty() && !held_.contains(index) &&
             flows_.loopOf(index) == flows_.loopOf(node.results[0]) && pick(node.results[0]);
    });
  }

  // Whether a place is only put among others that serve to pick one.
  bool onlyGathers(Id place, const Node& loop, const std::function<bool(const Node*)>& isRead = {}) {
    const Blind* blind = blindOf(loop);
    if (blind == nullptr || !flows_.targets[place].empty()) return false;
    return std::ranges::all_of(flows_.uses[place], [&](Flows::Use use) {
      const Node& node = *use.node;
      if (isRead && isRead(&node) && use.position == 1) return true;
      if (!isOneOf(node.op, {Op::Append, Op::PoolAdd}) || node.arguments.size() != use.position + 1 ||
          use.position != (node.op == Op::Append ? 1U : 2U) || blind->additions != std::vector{&node}) {
        return false;
      }
      const std::optional<Id> places = builtBy(node, loop);
      const auto start = std::ranges::find(loop.results, places) - loop.results.begin();
      return places && isEmptyList(function_, loop.arguments[2 + static_cast<std::size_t>(start)]) &&
             onlyPicksPlace(*places);
    });
  }

  bool isBlindWalk(const ItemWalk& walk) {
    if (walk.reads.empty() && !walk.usesCounter) return true;
    const Blind* blind = blindOf(*walk.loop);
    if (blind == nullptr) return false;
    if (labels_ == Labels::Values) {
      return !walk.usesCounter && !blind->appends() && std::ranges::all_of(walk.reads, [&](const Node* read) {
        return isOnlyCompared(read->results[0], walk.list, *walk.loop, *blind);
      });
    }
    const Id counter = walk.loop->regions[0].parameters[0];
    const auto isRead = [&](const Node* node) {
      return blind->inPlace.contains(node) || std::ranges::count(walk.reads, node) != 0;
    };
    if (!onlyGathers(counter, *walk.loop, isRead)) return false;
    inPlace_.insert(blind->inPlace.begin(), blind->inPlace.end());
    pinned_.insert(blind->versions.begin(), blind->versions.end());
    for (const Node* addition : blind->additions) {
      // A list that is made in the order of this one must not show that order either.
      if (addition->op != Op::Append || addition->arguments.back() == counter) continue;
      shifts_ = true;
      join(addition->results[0]);
      copies_.emplace(addition->results[0], walk.list);
    }
    return true;
  }

  void scanWalks(const Node& length) {
    for (const Flows::Use use : flows_.uses[length.results[0]]) {
      const std::optional<ItemWalk> walk = use.position == 1 ? walkOf(flows_, use.node) : std::nullopt;
      if (!walk) continue;
      isWalked_ = true;
      picks_.clear();
      if (!isBlindWalk(*walk)) {
        if (!walk->reads.empty()) fixed_.push_back(walk->list);
        continue;
      }
      for (const Id pick : picks_) {
        keys_[pick].lists.push_back(walk->list);
        keys_[pick].isAnyPlace = true;
      }
    }
  }

  // For a die with as many sides as a list has items.
  const Node* sidesOf(Id id) const {
    const Node* die = flows_.origins.madeBy(id, Op::Die);
    return die != nullptr ? flows_.origins.madeBy(die->arguments[0], Op::Length) : nullptr;
  }

  // Notes the weight of each label, for each roll that the key may come from.
  bool addRolls(Id id, Id key, Slot shift) {
    if (const std::optional<Slot> label = constantOf(function_, id)) {
      rolls_.push_back({{*label + shift, 1}});
      return shift == 0;
    }
    const Node* maker = flows_.origins[id].node;
    if (maker == nullptr || held_.contains(id) || flows_.loopOf(id) != flows_.loopOf(key) ||
        (id != key && flows_.uses[id].size() + flows_.targets[id].size() != 1) || isLoop(*maker)) {
      return false;
    }
    if (flows_.isMerge(id))
      return std::ranges::all_of(flows_.sources[id], [&](Id source) { return addRolls(source, key, shift); });
    if (maker->op == Op::Add || maker->op == Op::Subtract) {
      const std::size_t fixed = maker->op == Op::Add && function_.isConstant(maker->arguments[0]) ? 0 : 1;
      const Slot by = constantOf(function_, maker->arguments[fixed]).value_or(INT64_MAX);
      return by > -INT32_MAX && by < INT32_MAX &&
             addRolls(maker->arguments[1 - fixed], key, maker->op == Op::Add ? shift + by : shift - by);
    }
    if (!isOneOf(maker->op, {Op::Die, Op::Pick}) || maker->results.size() != 1 ||
        !function_.isConstant(maker->arguments[0]))
      return false;
    const List* faces = constantList(function_, maker->arguments[0]);
    const Slot count =
        faces != nullptr ? Slot{faces->length} : function_.values[maker->arguments[0]].constant;
    if (count > static_cast<Slot>(mostLabelTries) || (faces != nullptr && shift != 0)) return false;
    auto& weights = rolls_.emplace_back();
    for (Slot i = 0; i < count; ++i) {
      const auto at = static_cast<std::size_t>(i);
      weights.emplace_back(faces != nullptr ? *faces->item(at) : i + 1 + shift,
                           faces != nullptr ? groupCount(*faces, at) : 1);
    }
    return true;
  }

  bool isFair(Id id, Key& key) {
    if (!flows_.targets[id].empty() || held_.contains(id)) return false;
    if (const Node* length = labels_ == Labels::Places ? sidesOf(id) : nullptr) {
      if (!joined_.contains(length->arguments[0])) return false;
      key.lists.push_back(length->arguments[0]);
      key.isAnyPlace = true;
    }
    const auto isAllowed = [&](Flows::Use use) {
      if (!key.uses.contains(use.node)) return !key.isAnyPlace && isTestOfLabel(use);
      return labels_ == Labels::Values || use.position == 1;
    };
    return std::ranges::all_of(flows_.uses[id], isAllowed) && (key.isAnyPlace || addRolls(id, id, 0));
  }

  // Between the first use of a key and its last, the list must stay as it is arranged.
  bool pin(Id id, const Key& key) {
    const Id first = std::ranges::min(key.lists, {}, [&](Id list) { return flows_.origins[list].time; });
    const Node* around = flows_.loopOf(first);
    if (around != nullptr && !flows_.isInside(makerOf(id), *around)) return false;
    Ids between = key.lists;
    for (std::size_t next = 0; next < between.size(); ++next) {
      const Id list = between[next];
      if (list == first) continue;
      const bool keepsLabels = isChanged(list) && (labels_ == Labels::Values || makerOf(list).op == Op::Set);
      if (!keepsLabels && !flows_.isMerge(list)) return false;
      for (const Id earlier : earlierOf(list)) {
        if (!contains(between, earlier)) between.push_back(earlier);
      }
    }
    std::erase(between, first);
    pinned_.insert(between.begin(), between.end());
    firstUses_[id] = first;
    return true;
  }

  // Whether a use of the list could tell one copy of a value from several.
  bool countsCopies(const Node& node) {
    const auto isSearch = [&](Flows::Use use) {
      const std::optional<ItemWalk> walk = use.position == 1 ? walkOf(flows_, use.node) : std::nullopt;
      const Blind* blind = walk && !walk->usesCounter ? blindOf(*walk->loop) : nullptr;
      return blind != nullptr && blind->additions.empty() && !effects_.inside(function_, *walk->loop).random;
    };
    const auto asksIfAny = [&](Flows::Use use) {
      const Op op = use.node->op;
      return isComparison(op) && constantOf(function_, Flows::otherOf(use)) == 0;
    };
    const auto onlyServes = [&](const auto& test) {
      const Id number = node.results[0];
      return !held_.contains(number) && flows_.targets[number].empty() &&
             std::ranges::all_of(flows_.uses[number], test);
    };
    switch (node.op) {
      case Op::Length: return !onlyServes(isSearch);
      case Op::PoolCount: return !onlyServes(asksIfAny);
      case Op::PoolAdd: return constantOf(function_, node.arguments[1]) <= 0;
      case Op::Groups: return !flows_.isUnused(node.regions[0].parameters[1]);
      case Op::Append: return false;
      default: return !walkReading(flows_, node);
    }
  }

  std::set<Id> findFree() {
    std::set<Id> free;
    for (const Id id : members_) {
      if ((isChanged(id) || flows_.isMerge(id)) && !pinned_.contains(id)) free.insert(id);
    }
    for (std::unordered_set<Id> seen; !fixed_.empty();) {
      const Id id = fixed_.back();
      fixed_.pop_back();
      if (!seen.insert(id).second) continue;
      free.erase(id);
      std::ranges::copy(earlierOf(id), std::back_inserter(fixed_));
      for (auto [copy, end] = copies_.equal_range(id); copy != end; ++copy) fixed_.push_back(copy->second);
    }
    return free;
  }

  // Nothing if no two labels are alike.
  std::optional<std::vector<std::vector<Slot>>> findClasses() {
    const Kind kind = kind_.value_or(Kind::Int);
    if (labels_ == Labels::Places ? isPool_ : !kind_ || (isPool_ && isWalked_)) return std::nullopt;
    if (labels_ == Labels::Places && rolls_.empty() && singled_.empty())
      return std::vector<std::vector<Slot>>{};
    if (shifts_ || kind == Kind::Real) return std::nullopt;
    std::map<Slot, std::vector<Slot>, LabelOrder> signatures(LabelOrder{kind});
    for (std::size_t roll = 0; roll < rolls_.size(); ++roll) {
      for (const auto& [label, weight] : rolls_[roll])
        signatures[label].insert(signatures[label].end(), {static_cast<Slot>(roll), weight});
      if (signatures.size() * (rolls_.size() + tests_.size()) > mostLabelTries) return std::nullopt;
    }
    for (const Id id : singled_) signatures.erase(function_.values[id].constant);
    Heap heap;
    std::map<std::vector<Slot>, std::vector<Slot>> classes;
    for (auto& [label, signature] : signatures) {
      for (const Flows::Use test : tests_) {
        std::array<Slot, 2> given{label, label};
        given[1 - test.position] = function_.values[Flows::otherOf(test)].constant;
        signature.push_back(evaluate(*test.node, kind, given.data(), heap));
      }
      classes[signature].push_back(label);
    }
    std::vector<std::vector<Slot>> found;
    for (auto& [signature, members] : classes) {
      if (members.size() > 1) found.push_back(std::move(members));
    }
    return found.empty() ? std::nullopt : std::optional(found);
  }

  const Flows& flows_;
  const Function& function_;
  const EffectTable& effects_;
  const Labels labels_;
  const std::set<Id>& held_;
  Ids members_;
  std::unordered_set<Id> joined_;
  Ids fixed_;  // Their arrangement matters, and so does that of all that they came from.
  std::set<Id> pinned_;
  std::multimap<Id, Id> copies_;
  std::map<Id, Key> keys_;
  std::map<Id, Id> firstUses_;  // Of the fair keys.
  std::map<const Node*, std::optional<Blind>> blinds_;
  std::vector<std::vector<std::pair<Slot, Slot>>> rolls_;
  std::vector<Flows::Use> tests_;
  Ids singled_;  // Constants that are used as keys.
  Ids picks_;    // Those that the walk in hand leads to.
  std::unordered_set<const Node*> inPlace_;
  std::vector<const Node*> sorts_;
  std::set<std::size_t> widths_;
  std::optional<Kind> kind_;  // Of the values.
  bool isPool_ = false;
  bool shifts_ = false;  // An item may move to another place, and so to another class.
  bool isWalked_ = false;
};

}  // namespace

bool changesFirst(const Node& node) {
  return isOneOf(node.op, {Op::Set, Op::Append, Op::RemoveAt, Op::Reverse, Op::PoolAdd});
}

SymmetryFound searchSymmetry(const Flows& flows, const EffectTable& effects, Labels labels,
                             const std::set<Id>& held, Id seed) {
  SymmetrySearch search(flows, effects, labels, held);
  std::optional<Arrangement> arrangement = search.run(seed);
  return {std::move(arrangement), search.members()};
}

}  // namespace oddsworth::plan

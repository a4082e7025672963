// A bisimulation, found by following a constant deck forwards. All that is worked out from one card alone is
// evaluated for every card. A card's signature is those of the results that any other code uses, and cards
// with one signature may merge. Code that depends on the order of a pool allows only neighbours to merge, and
// code that depends on its groups allows none.

#include "engines/plan/card_tracing.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>

#include "ir/core/evaluate.hpp"
#include "support/base/disjoint_sets.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::plan {
namespace {

// Each operation on a card is tried with every card.
constexpr std::size_t mostCardTries = 2'000'000;

using Slots = std::vector<Slot>;

class CardTracer {
 public:
  CardTracer(const Flows& flows, const EffectTable& effects, const Rules& rules, const Decks& decks)
      : flows_(flows), function_(flows.function), effects_(effects), rules_(rules), decks_(decks) {}

  TracedCards run(const StandIns* standIns) {
    if (!collectCards()) return {};
    for (const auto& [id, holds] : decks_.starts) hold(id, holds);
    // A use is judged once all the cards are known, as only then is it plain which are whole.
    while (!waiting_.empty() && !isLost_) {
      const Id id = waiting_.back();
      waiting_.pop_back();
      holders_.contains(id) ? followHolder(id) : followSlot(id);
    }
    if (isLost_) return {};
    signatures_.resize(cards().length);
    judge(function_.body, nullptr);
    for (const Id id : standIns != nullptr ? standIns->held : std::set<Id>{}) {
      if (known_.contains(id)) tell(id, false);
    }
    const bool isOpen = (isOrdered_ || standIns != nullptr) && !isClosed();
    if (isLost_ || isOpen || !findLeaders()) return {};
    TracedCards traced{merging_};
    return standIns == nullptr || findHeld(*standIns, traced.held) ? traced : TracedCards{};
  }

 private:
  // What a value is for each card that one place in the code may hold.
  struct Known {
    std::size_t card = 0;  // The number of that place.
    std::optional<std::size_t> slot;
    Slots values;
  };

  const List& cards() const { return *merging_->cards; }
  std::size_t width() const { return cards().stride - 1; }

  bool collectCards() {
    std::vector<const List*> pools;
    for (const auto& [id, holds] : decks_.starts) {
      const List& start = *constantList(function_, id);
      if (holds == Holds::Pool) pools.push_back(&start);
      for (std::size_t i = 0; holds == Holds::Layers && i < start.length; ++i)
        pools.push_back(toList(*start.item(i)));
    }
    List* all = heap_.make(pools[0]->layout, 0);
    for (const List* pool : pools) {
      if (pool->layout != all->layout || pool->length * all->length > mostCardTries) return false;
      for (std::size_t i = 0; i < pool->length; ++i) all = poolAdd(heap_, all, pool->item(i), 1);
    }
    merging_->cards = merging_->interner.intern(all);
    return all->length > 1;
  }

  void hold(Id id, Holds holds) {
    const auto [entry, isNew] = holders_.try_emplace(id, holds);
    isLost_ |= entry->second != holds || known_.contains(id);
    if (isNew) waiting_.push_back(id);
  }

  void name(Id id, std::size_t slot, std::pair<Id, Id> place) {
    const std::size_t card = places_.try_emplace(place, places_.size()).first->second;
    const auto [entry, isNew] = known_.try_emplace(id, Known{card, slot, {}});
    isLost_ |= entry->second.card != card || entry->second.slot != slot || holders_.contains(id) ||
               slot >= width() || known_.size() * cards().length > mostCardTries;
    if (!isNew || isLost_) return;
    for (std::size_t i = 0; i < cards().length; ++i) entry->second.values.push_back(cards().item(i)[slot]);
    waiting_.push_back(id);
  }

  void nameCard(const Ids& ids, std::size_t first) {
    for (std::size_t slot = 0; slot < width(); ++slot)
      name(ids[first + slot], slot, {ids[first], ids[first]});
  }

  bool isCard(const Ids& ids, std::size_t first) const {
    for (std::size_t slot = 0; slot < width(); ++slot) {
      const auto found = first + slot < ids.size() ? known_.find(ids[first + slot]) : known_.end();
      if (found == known_.end() || found->second.slot != slot ||
          found->second.card != known_.at(ids[first]).card)
        return false;
    }
    return true;
  }

  // Where the items start among the arguments of a node that puts them into its result, and their width.
  static std::optional<std::pair<std::size_t, std::size_t>> itemsOf(const Node& node) {
    if (node.op == Op::MakeList) return std::pair<std::size_t, std::size_t>{0, node.layout->stride};
    if (!isOneOf(node.op, {Op::Append, Op::PoolAdd, Op::Set})) return std::nullopt;
    const std::size_t first = node.op == Op::Append ? 1 : 2;
    return std::pair{first, node.arguments.size() - first};
  }

  bool putsCard(const Node& node, std::size_t position) const {
    const auto items = node.op == Op::Set ? std::nullopt : itemsOf(node);
    return items && position >= items->first && items->second == width() &&
           isCard(node.arguments, position - (position - items->first) % width());
  }

  // Whether a face is only ever added, since taking one away would compare it with the others.
  bool isNotNegative(Id id) const {
    const Origins::Origin& origin = flows_.origins[id];
    if (function_.isConstant(id)) return constantOf(function_, id) >= 0;
    if (flows_.origins.madeBy(id, Op::Select) != nullptr)
      return isNotNegative(flows_.sources[id][0]) && isNotNegative(flows_.sources[id][1]);
    return origin.isParameter && origin.node->op == Op::Groups &&
           origin.position + 1 == firstCarriedParameter(*origin.node);
  }

  // A card that is passed on whole is a new place. `judge` checks each jump to it.
  void followSlot(Id id) {
    for (const auto [node, position] : flows_.uses[id]) {
      if (putsCard(*node, position))
        hold(node->results[0], node->op == Op::PoolAdd ? Holds::Pool : Holds::List);
    }
    for (const Id target : flows_.targets[id]) {
      const Origins::Origin& origin = flows_.origins[target];
      const Ids& merged = origin.isParameter ? origin.node->regions[0].parameters : origin.node->results;
      const std::size_t slot = *known_.at(id).slot;
      if (origin.position < slot || origin.position - slot + width() > merged.size()) continue;
      const Ids card = part(merged, origin.position - slot, width());
      if (!std::ranges::all_of(card, [&](Id each) { return flows_.isMerge(each); })) continue;
      const std::size_t ways = flows_.sources[target].size();
      std::size_t whole = 0;
      for (std::size_t way = 0; way < ways; ++way) whole += isCard(arriving(card, way), 0) ? 1 : 0;
      // A number that is sometimes a card, as in `if card > 10 { 10 } else { card }`, is better worked out.
      if (origin.node->op != Op::Select && whole >= (width() == 1 && !isLoop(*origin.node) ? ways : 1))
        nameCard(card, 0);
    }
  }

  // The values of one node list their sources in one order.
  Ids arriving(const Ids& merged, std::size_t way) const {
    Ids given;
    for (const Id id : merged) given.push_back(flows_.sources[id][way]);
    return given;
  }

  void followLayers(const Node& node, std::size_t position) {
    using enum Op;
    if (isOneOf(node.op, {Get, Item}) && node.slot() == 0) {
      hold(node.results[0], Holds::Pool);
    } else if (node.op == Concat || (position == 0 && isOneOf(node.op, {Set, Append, RemoveAt, Reverse}))) {
      hold(node.results[0], Holds::Layers);
    } else {
      isLost_ |= node.op != Length;
    }
  }

  void followList(const Node& node, std::size_t position) {
    using enum Op;
    if (isOneOf(node.op, {Get, Item})) {
      name(node.results[0], node.slot(), {node.arguments[0], node.arguments[1]});
    } else if (node.op == Concat || (position == 0 && isOneOf(node.op, {Append, RemoveAt, Reverse})) ||
               (node.op == Sort && node.has(KeySlots(width())))) {
      isOrdered_ |= node.op == Sort;
      hold(node.results[0], Holds::List);
    } else {
      isLost_ |= node.op != Length;
    }
  }

  // It goes through the cards one by one, or keeps the first or last that passes a test.
  bool goesInOrder(const Node& groups) const {
    const Ids& parameters = groups.regions[0].parameters;
    const Nodes& body = groups.regions[0].nodes;
    const Id count = parameters[width()];
    const Ids carried = part(parameters, width() + 1);
    if (flows_.isUnused(count)) {
      const Effects effects = effects_.inside(function_, groups);
      for (std::size_t i = 0; i < carried.size(); ++i) {
        const auto isItself = [&](Id id) { return id == carried[i] || id == groups.results[i]; };
        if (!flows_.uses[carried[i]].empty() || !std::ranges::all_of(flows_.targets[carried[i]], isItself))
          return false;
      }
      return !effects.random && !effects.records && !effects.chooses;
    }
    const Node& each = body[0];
    const auto isAgain = [](const Node* jump) { return jump->op == Op::Again; };
    return body.size() == 2 && each.op == Op::For && constantOf(function_, each.arguments[0]) == 1 &&
           part(each.arguments, 1) == joined({count}, carried) && flows_.uses[count].size() == 1 &&
           flows_.targets[count].empty() && flows_.isUnused(each.regions[0].parameters[0]) &&
           std::ranges::all_of(flows_.origins.jumpsTo(each.label), isAgain) &&
           std::ranges::count_if(flows_.origins.jumpsTo(groups.label), isAgain) == 1 &&
           body[1].op == Op::Again && body[1].label == groups.label && body[1].arguments == each.results &&
           std::ranges::none_of(freeValues(function_, each.regions[0]),
                                [&](Id id) { return contains(carried, id); });
  }

  void followPool(const Node& node, std::size_t position) {
    using enum Op;
    if (const auto items = itemsOf(node); items && position >= items->first) {
      isLost_ |= node.op == PoolAdd || items->second != 1 || (node.op == Set && node.slot() != 0);
      return hold(node.results[0], Holds::Layers);
    }
    switch (node.op) {
      case PoolSize: return;
      // The library marks the one count of groups that only decides how a deck is stored.
      case Length: isLost_ |= !node.has(PoolsRead(1)); return;
      case PoolAdd: isLost_ |= !isNotNegative(node.arguments[1]); [[fallthrough]];
      case PoolPlus: return hold(node.results[0], Holds::Pool);
      case Draw: hold(node.results[1], Holds::Pool); return hold(node.results[0], Holds::Pool);
      case DrawOne: hold(node.results[0], Holds::Pool); return nameCard(node.results, 1);
      case Pick: return nameCard(node.results, 0);
      case Ranked: isOrdered_ = true; return hold(node.results[0], Holds::List);
      case PoolCount:
        isLost_ |= position != 0 || !areConstant(function_, part(node.arguments, 1));
        return sought_.push_back(&node);
      case SumBy:
      case Map: return nameCard(node.regions[0].parameters, 0);
      case Groups: {
        isLost_ |= node.pools() != 1;
        if (isLost_) return;
        const std::optional<Blind> blind = orderBlind(flows_, effects_, node);
        if (!blind || blind->appends() || !countsAdd(flows_, node, *blind)) {
          isOrdered_ = true;
          isLost_ |= !goesInOrder(node);
        }
        return nameCard(node.regions[0].parameters, 0);
      }
      default: isLost_ = true;
    }
  }

  void followHolder(Id id) {
    const Holds holds = holders_.at(id);
    for (const Id target : flows_.targets[id]) hold(target, holds);
    for (const auto [node, position] : flows_.uses[id]) {
      if (isLost_) return;
      holds == Holds::Pool   ? followPool(*node, position)
      : holds == Holds::List ? followList(*node, position)
                             : followLayers(*node, position);
    }
  }

  // Some code depends on this value. Inside a test of the same card, that is only so for the cards that pass.
  void tell(Id id, bool isGuarded = true) {
    const Known& known = known_.at(id);
    for (std::size_t i = 0; i < cards().length; ++i) {
      const auto shutsOut = [&](const std::pair<Id, bool>& guard) {
        const Known& test = known_.at(guard.first);
        return test.card == known.card && (test.values[i] != 0) != guard.second;
      };
      signatures_[i].push_back(isGuarded && std::ranges::any_of(guards_, shutsOut) ? 0 : known.values[i]);
    }
    isLost_ |= signatures_[0].size() * cards().length > mostCardTries;
  }

  bool evaluateForAll(const Node& node) {
    if (!isPrimitive(node.op) || function_.kind(node.results[0]) == Kind::List ||
        known_.contains(node.results[0]))
      return false;
    std::optional<std::size_t> card;
    for (const Id id : node.arguments) {
      if (function_.isConstant(id) && !holders_.contains(id)) continue;
      if (!known_.contains(id) || card.value_or(known_[id].card) != known_[id].card) return false;
      card = known_[id].card;
    }
    Known made{*card, std::nullopt, {}};
    try {
      for (std::size_t i = 0; i < cards().length; ++i) {
        Slots given;
        for (const Id id : node.arguments)
          given.push_back(function_.isConstant(id) ? function_.values[id].constant : known_[id].values[i]);
        made.values.push_back(evaluate(node, function_.kind(node.arguments.back()), given.data(), heap_));
      }
    } catch (const Fault&) {
      return false;  // Some card would fail here, so the play must still see which card it has.
    }
    known_[node.results[0]] = std::move(made);
    isLost_ |= known_.size() * cards().length > mostCardTries;
    return true;
  }

  // The values that the arguments from `first` on become, if the node only passes them on.
  std::pair<Ids, std::size_t> receiversOf(const Node& node) const {
    const Node* target = isLoop(node)                                    ? &node
                         : isJump(node) && targets_.contains(node.label) ? targets_.at(node.label)
                                                                         : nullptr;
    if (target == nullptr) return {{}, node.arguments.size()};
    if (node.op == Op::Exit) return {target->results, 0};
    return {part(target->regions[0].parameters, firstCarriedParameter(*target)),
            target == &node ? firstCarriedArgument(node) : 0};
  }

  bool passesCard(const Node& node, std::size_t position) const {
    const auto [receivers, first] = receiversOf(node);
    const std::optional<std::size_t> slot = known_.at(node.arguments[position]).slot;
    return slot && position >= first + *slot && isCard(node.arguments, position - *slot) &&
           isCard(receivers, position - *slot - first);
  }

  void judge(const Region& region, const Node* owner) {
    for (const Node& node : region.nodes) {
      if (isLost_) return;
      if (isLoop(node) || isBranching(node)) targets_[node.label] = &node;
      const auto isKnown = [&](Id id) { return known_.contains(id); };
      if (std::ranges::any_of(node.arguments, isKnown) && !evaluateForAll(node)) {
        for (std::size_t i = 0; i < node.arguments.size(); ++i) {
          if (isKnown(node.arguments[i]) && !putsCard(node, i) && !passesCard(node, i))
            tell(node.arguments[i]);
        }
      }
      isLost_ |= node.op == Op::PoolAdd && putsCard(node, 2) && !isNotNegative(node.arguments[1]);
      const bool isGuard = node.op == Op::If && isKnown(node.arguments[0]);
      for (const Region& inner : node.regions) {
        if (isGuard) guards_.emplace_back(node.arguments[0], &inner == node.regions.data());
        judge(inner, &node);
        if (isGuard) guards_.pop_back();
      }
    }
    // A counted loop gives what it carries without any jump.
    if (owner == nullptr || !isCounted(*owner)) return;
    const Ids carried = part(region.parameters, firstCarriedParameter(*owner));
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (known_.contains(carried[i]) && !isCard(owner->results, i - *known_[carried[i]].slot))
        tell(carried[i], false);
    }
  }

  // Whether no pool or list of these cards can hold anything else.
  bool isClosed() const {
    const auto isOurs = [&](Id id) { return holders_.contains(id) || isEmptyList(function_, id); };
    const std::function<bool(Id, int)> isDealt = [&](Id id, int depth) {
      return known_.contains(id) && depth < 8 &&
             std::ranges::all_of(flows_.sources[id], [&](Id source) { return isDealt(source, depth + 1); });
    };
    return std::ranges::all_of(holders_, [&](const auto& holder) {
      const Id id = holder.first;
      if (function_.isConstant(id) || flows_.isMerge(id))
        return std::ranges::all_of(flows_.sources[id], isOurs);
      const Node& maker = *flows_.origins[id].node;
      const auto items = itemsOf(maker);
      for (std::size_t i = 0; i < maker.arguments.size(); ++i) {
        const Id given = maker.arguments[i];
        const bool isItem = items && i >= items->first && holder.second != Holds::Layers;
        if (isItem ? !putsCard(maker, i) || !isDealt(given, 0)
                   : function_.kind(given) == Kind::List && !isOurs(given))
          return false;
      }
      return true;
    });
  }

  bool findLeaders() {
    for (const Node* count : sought_) {
      Slots face;
      for (const Id id : part(count->arguments, 1)) face.push_back(function_.values[id].constant);
      for (std::size_t i = 0; i < cards().length; ++i)
        signatures_[i].push_back(compareFaces(*cards().layout, cards().item(i), face.data()) == 0 ? 1 : 0);
    }
    std::map<Slots, std::size_t> kinds;
    std::vector<std::size_t>& leaders = merging_->leaders;
    for (std::size_t i = 0; i < cards().length; ++i) {
      if (isOrdered_ && i > 0 && signatures_[i] != signatures_[i - 1]) kinds.clear();
      leaders.push_back(kinds.try_emplace(signatures_[i], i).first->second);
    }
    return std::set(leaders.begin(), leaders.end()).size() < leaders.size();
  }

  // Merged cards may lie in fewer layers, so what is read of a stacked deck before a choice could differ.
  bool holdsPartOfAStack(const std::set<Id>& held) const {
    bool isStacked = false;
    bool isHeld = false;
    for (const auto& [id, holds] : holders_) {
      if (holds != Holds::Layers) continue;
      for (const Flows::Use use : flows_.uses[id]) {
        isStacked |= use.node->op == Op::Concat;
        isHeld |=
            isOneOf(use.node->op, {Op::Length, Op::Get, Op::Item}) && held.contains(use.node->results[0]);
      }
    }
    return isStacked && isHeld;
  }

  bool findHeld(const StandIns& standIns, std::map<Id, Holds>& held) const {
    if (holdsPartOfAStack(standIns.held)) return false;
    for (auto [id, holds] : holders_) {
      if (holds == Holds::Layers) {
        // Only its name shows that it is a deck, whose layers must be joined as the library would have.
        const std::string& name = rules_.names[function_.values[id].name];
        if (function_.isConstant(id) ? constantList(function_, id)->length > 1
                                     : name.empty() && standIns.held.contains(id))
          return false;
        if (name.ends_with("from the top")) holds = Holds::Deck;
      }
      if (standIns.oracles.contains(id)) return false;
      if (standIns.held.contains(id)) held[id] = holds;
    }
    return !held.empty();
  }

  const Flows& flows_;
  const Function& function_;
  const EffectTable& effects_;
  const Rules& rules_;
  const Decks& decks_;
  Heap heap_;
  std::shared_ptr<Merging> merging_ = std::make_shared<Merging>();
  std::unordered_map<Id, Holds> holders_;
  std::unordered_map<Id, Known> known_;
  std::map<std::pair<Id, Id>, std::size_t> places_;  // By list and index, or by the first slot.
  std::unordered_map<Label, const Node*> targets_;
  Ids waiting_;
  std::vector<const Node*> sought_;
  std::vector<std::pair<Id, bool>> guards_;
  std::vector<Slots> signatures_;
  bool isOrdered_ = false;
  bool isLost_ = false;  // Something is done with the cards that is not followed here.
};

}  // namespace

std::map<std::uint32_t, Decks> findDecks(const Flows& flows) {
  std::vector<Span> draws;
  std::map<Id, std::pair<std::uint32_t, Holds>> seen;  // With the first draw that it leads to.
  DisjointSets sorts(flows.function.values.size());
  visitNodes(flows.function.body, [&](const Node& draw) {
    if (draw.op != Op::Draw && draw.op != Op::DrawOne) return;
    const auto number = static_cast<std::uint32_t>(draws.size());
    draws.push_back(draw.span);
    for (std::vector waiting{std::pair{draw.arguments[0], Holds::Pool}}; !waiting.empty();) {
      const auto [id, holds] = waiting.back();
      waiting.pop_back();
      if (flows.function.kind(id) != Kind::List || isEmptyList(flows.function, id)) continue;
      if (const auto [entry, isNew] = seen.try_emplace(id, number, holds); !isNew) {
        sorts.unite(entry->second.first, number);
        continue;
      }
      const Node* maker = flows.origins[id].node;
      if (flows.isMerge(id)) {
        for (const Id source : flows.sources[id]) waiting.emplace_back(source, holds);
      } else if (maker == nullptr || flows.origins[id].isParameter) {
        continue;
      } else if (isOneOf(maker->op, {Op::Get, Op::Item}) && maker->slot() == 0 && holds == Holds::Pool) {
        waiting.emplace_back(maker->arguments[0], Holds::Layers);
      } else if (isOneOf(maker->op, {Op::Draw, Op::PoolAdd, Op::Reverse}) ||
                 (maker->op == Op::DrawOne && id == maker->results[0])) {
        waiting.emplace_back(maker->arguments[0], holds);
      } else if (isOneOf(maker->op, {Op::PoolPlus, Op::Concat})) {
        for (const Id half : maker->arguments) waiting.emplace_back(half, holds);
      } else if (holds == Holds::Layers &&
                 (maker->op == Op::Set ? maker->slot() == 0
                                       : maker->op == Op::Append && maker->arguments.size() == 2)) {
        waiting.insert(waiting.end(), {{maker->arguments[0], holds}, {maker->arguments.back(), Holds::Pool}});
      }
    }
  });
  std::map<std::uint32_t, Decks> found;
  for (const auto& [id, way] : seen) {
    const List* start = constantList(flows.function, id);
    if (start == nullptr || (way.second == Holds::Layers && start->stride != 1)) continue;
    Decks& decks = found[sorts.find(way.first)];
    if (decks.starts.empty()) decks.span = draws[way.first];
    decks.starts[id] = way.second;
  }
  return found;
}

TracedCards traceCards(const Flows& flows, const EffectTable& effects, const Rules& rules, const Decks& decks,
                       const StandIns* standIns) {
  return CardTracer(flows, effects, rules, decks).run(standIns);
}

}  // namespace oddsworth::plan

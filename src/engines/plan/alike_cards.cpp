// Merges cards that the rules cannot tell apart. They become copies of one in the decks that a play starts
// with, and in the lists that a strategy is asked about.

#include <fmt/core.h>

#include <memory>
#include <set>
#include <utility>

#include "engines/plan/card_tracing.hpp"
#include "engines/plan/collections.hpp"
#include "engines/plan/telling_apart.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::plan {
namespace {

const Slot* leaderOf(const Merging& merging, const Slot* card) {
  const List* cards = merging.cards;
  const auto isAbove = [&](std::size_t i) { return compareFaces(*cards->layout, cards->item(i), card) > 0; };
  std::size_t low = 0;
  for (std::size_t high = cards->length; low < high;) {
    const std::size_t middle = (low + high) / 2;
    isAbove(middle) ? low = middle + 1 : high = middle;
  }
  return low < cards->length && compareFaces(*cards->layout, cards->item(low), card) == 0
             ? cards->item(merging.leaders[low])
             : card;
}

List* withLeaders(const Merging& merging, Heap& heap, const List& list, Holds holds) {
  List* made = heap.make(list.layout, list.length);
  for (std::size_t i = 0; i < list.length; ++i) {
    if (holds == Holds::Pool) {
      made = poolAdd(heap, made, leaderOf(merging, list.item(i)), groupCount(list, i));
    } else if (holds == Holds::List) {
      made = append(heap, made, leaderOf(merging, list.item(i)));
    } else {
      List* layer = withLeaders(merging, heap, *toList(*list.item(i)), Holds::Pool);
      // As in the library, a run of equal cards is one layer of a deck.
      const List* above = i > 0 ? toList(*made->item(made->length - 1)) : nullptr;
      if (holds == Holds::Deck && above != nullptr && above->length == 1 && layer->length == 1 &&
          compareFaces(*layer->layout, above->item(0), layer->item(0)) == 0) {
        layer = poolPlus(heap, layer, *above);
        made = eraseItem(heap, made, made->length - 1);
      }
      const Slot item = fromList(layer);
      made = append(heap, made, &item);
      heap.release(layer);
    }
  }
  return made;
}

class MergedCards final : public Oracle {
 public:
  MergedCards(std::shared_ptr<const Merging> merging, Holds holds)
      : merging_(std::move(merging)), holds_(holds) {}
  Slot answer(const Slot* arguments, Heap& heap) const override {
    return fromList(withLeaders(*merging_, heap, *toList(arguments[0]), holds_));
  }

 private:
  std::shared_ptr<const Merging> merging_;
  Holds holds_;
};

}  // namespace

void mergeAlikeCards(Program& program, Techniques& techniques, StandIns* standIns) {
  if (!holdsAny(program, {Op::Draw, Op::DrawOne})) return;
  const EffectTable effects(program);
  Heap heap;
  for (Function& function : program.functions) {
    tidyWalks(program, function, effects);
    const Flows flows(function);
    for (const auto& [sort, decks] : findDecks(flows)) {
      const auto [merging, held] = traceCards(flows, effects, *program.rules, decks, standIns);
      if (!merging) continue;
      for (const auto& [id, holds] : held)
        standIns->oracles[id] = std::make_shared<MergedCards>(merging, holds);
      Interner& interner = addInterner(program);
      for (const auto& [id, holds] : decks.starts) {
        Slot& start = function.values[id].constant;
        start = fromList(interner.intern(withLeaders(*merging, heap, *toList(start), holds)));
      }
      const std::size_t kinds = std::set(merging->leaders.begin(), merging->leaders.end()).size();
      techniques.push_back(
          {decks.span, fmt::format("tells only {} {} of card apart", kinds, kinds == 1 ? "kind" : "kinds")});
    }
    if (standIns != nullptr) break;
  }
}

}  // namespace oddsworth::plan

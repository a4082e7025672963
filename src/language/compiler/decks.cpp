// Shuffling, and decks with a top and a bottom. library/prelude/decks.odds does the work, on a deck's layers.
// What is left for here is to check types, and to make one event of each draw, however it came about.

#include <fmt/core.h>

#include "language/compiler/compiler.hpp"

namespace oddsworth::compiler {

Operand Compiler::shuffled(Call& call, const Bound& bound) {
  const Operand items = evaluate(*bound[0]);
  if (!hasItems(items.type)) return abandon(call, "a list or a pool", *bound[0]);
  const Type item = itemOf(items.type);
  if (item == types_.unknown) return frame_->blank(types_.listOf(item));
  // A pool would add up the items that are pools themselves, so there it is the positions that are drawn.
  const Operand result =
      callAs(types_.summed(item) != item ? "_shuffled_by_position" : "_shuffled", call.name, {ready(items)});
  if (!isUnknown(result)) showRoll(result);
  return result;
}

Operand Compiler::makeDeck(Call& call, const Bound& bound) {
  const Type expected = call.expected != nullptr && isDeck(call.expected) ? cardOf(call.expected) : nullptr;
  Operand cards =
      bound[0] != nullptr ? asPool(*bound[0], expected) : frame_->blank(types_.poolOf(types_.unknown));
  if (isUnknown(cards)) return unknown();
  if (expected != nullptr) cards = fit(cards, types_.poolOf(expected), call.span, "the cards of this deck");
  if (types_.isUnsettled(cards.type)) {
    // A later reading may have found what an empty list holds, and only the last one's errors count.
    return refuse(call.span, "nothing says what this deck will hold",
                  "give it a type, as in `var discards: Deck[Int] = deck()`");
  }
  return {types_.deckOf(itemOf(cards.type)), library("_one_layer", {ready(cards)}).ids};
}

Operand Compiler::layersOf(const Operand& deck) { return deck.part(0); }

// A card, a list in order, a pool in no order, or another deck as it lies.
Operand Compiler::asLayers(Argument& argument, Type card, std::string_view function) {
  const Type list = types_.listOf(card);
  const bool isWrittenAsList = argument.isPending() && argument.node->is(Form::List) && !isList(card);
  const Operand given = evaluate(argument, isWrittenAsList ? list : card);
  if (isUnknown(given)) return given;
  if (given.type == types_.deckOf(card)) return layersOf(given);
  if (isPool(given.type) && types_.converts(given.type, types_.poolOf(card)))
    return library("_one_layer", {ready(convert(given, types_.poolOf(card)))});
  if (types_.converts(given.type, list)) return library("_in_order", {ready(convert(given, list))});
  if (types_.converts(given.type, card)) {
    const Operand one{list, {frame_->listOp(Op::MakeList, convert(given, card).ids, layoutOf(list))}};
    return library("_in_order", {ready(one)});
  }
  return refuse(argument.span,
                fmt::format("`{}` needs {} for this deck, or a list or a pool of them, but this is {}",
                            function, phrase(card), phrase(given.type)),
                conversionHint(given.type, card, argument.span));
}

const Place* Compiler::takeDeck(Argument& argument, std::string_view function) {
  if (!takePlace(argument, function)) return nullptr;
  if (isDeck(argument.place->type)) return &*argument.place;
  wrongSort(function, "a deck", argument);
  return nullptr;
}

// `draw`, `draw_bottom` and `peek`. A look changes the deck too, since it settles which cards are on top.
Operand Compiler::turnCards(Call& call, const Bound& bound) {
  const Place* deck = takeDeck(*bound[0], call.name);
  if (deck == nullptr) return abandon(call);
  const bool several = bound[1] != nullptr;
  std::vector<Argument> given;
  if (several) given.push_back(ready(evaluateAs(*bound[1], types_.integer, "the number of cards")));
  given.insert(given.begin(), ready(layersOf(load(*deck))));
  const Operand done =
      callAs(fmt::format("_{}{}", call.name, several ? "" : "_one"), call.name, std::move(given));
  if (isUnknown(done)) return unknown();
  store(*deck, done.part(0).ids);
  deck->root->unreadChange = {};
  const Operand cards = done.part(1);
  showRoll(cards);
  return cards;
}

// `put_on_top`, `put_on_bottom` and `shuffle`. None of them rolls, so there is nothing for anyone to see.
Operand Compiler::restack(Call& call, const Bound& bound) {
  const Place* deck = takeDeck(*bound[0], call.name);
  if (deck == nullptr) return abandon(call);
  std::vector<Argument> piles;
  if (bound.size() == 2) piles.push_back(ready(asLayers(*bound[1], cardOf(deck->type), call.name)));
  piles.insert(call.name == "put_on_top" ? piles.end() : piles.begin(), ready(layersOf(load(*deck))));
  const Operand layers = callAs(bound.size() == 2 ? "_stacked" : "_mixed", call.name, std::move(piles));
  if (!isUnknown(layers)) store(*deck, layers.ids);
  return nothing();
}

}  // namespace oddsworth::compiler

#pragma once

// The cards of one struct that the rules write out or load, so that a trace can call a card by its name.
//
// A field is left out only if it has the one value that the catalogue knows for that name. So the words can
// always be turned back into the card, and no two cards read alike.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/core/type.hpp"

namespace oddsworth::ir {

class Catalogue {
 public:
  /// The slots of a card, with nothing for those that only a play can tell. Its lists must outlive this.
  using Card = std::vector<std::optional<Slot>>;

  /// `nameField` is a Text among the struct's fields, and starts at `nameSlot`.
  Catalogue(std::size_t nameField, std::size_t nameSlot) : nameField_(nameField), nameSlot_(nameSlot) {}

  void clear() { usual_.clear(); }
  void add(const Type& type, const Card& card);
  /// The names that both catalogues have will say which struct they belong to.
  void tellApartFrom(const Catalogue& other);

  /// `Copper`, or `Goblin(hp: 3)`. `whole` is the value that the slots hold.
  std::string wordsFor(const Type& type, const Slot* slots, const Value& whole) const;
  /// What all the cards of each name agree on, in order of name.
  std::vector<std::pair<std::string, Card>> cards() const;

 private:
  struct Usual {
    Card card;  ///< What all the cards of this name agree on.
    bool isInAnotherStruct = false;
  };

  std::size_t nameField_;
  std::size_t nameSlot_;
  /// By name. Under no name are the cards whose names are worked out during a play.
  std::map<std::optional<std::string>, Usual> usual_;
};

}  // namespace oddsworth::ir

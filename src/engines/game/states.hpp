#pragma once

// Gives each state of a game its node. Where the states at a stop fill much of a box of small numbers, the
// box is an array and a state's numbers are its address. Elsewhere they are hashed. Either way, nodes are
// numbered in the order they are met, so nothing else depends on which it is.

#include <deque>

#include "engines/exact/key_table.hpp"
#include "engines/exact/range_machine.hpp"

namespace oddsworth::game {

using exact::Spelling;
using math::Vector;

/// One column of a box.
struct Axis {
  Slot low = 0;
  std::uint32_t extent = 0;
  std::uint32_t stride = 0;
  std::uint64_t reciprocal = 0;  ///< 2^32 over the stride.

  /// It is below `extent` if the value is inside.
  std::uint64_t placeOf(Slot value) const {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(low);
  }
};

/// The states at one stop whose keys are spelled alike. Such a key is called flat.
struct Form {
  /// A variable, and how many columns before this one are of the same, as a list's items are.
  using Name = std::pair<std::uint32_t, std::size_t>;

  std::uint32_t stop = 0;
  std::vector<Spelling> spellings;  ///< One for each list in the stop's key.
  std::vector<Kind> kinds;
  std::vector<Name> names;
  std::uint32_t size = 0;

  std::vector<Axis> axes{};
  Vector<std::uint32_t> cells{};  ///< Each a node, or 0. Empty while the states are hashed.
  std::uint32_t layouts = 0;      ///< Goes up whenever the axes change.

  exact::KeyTable keys{kinds};
  Vector<std::uint32_t> nodes{};  ///< By key.
  bool isBox = false;
};

class States {
 public:
  static constexpr std::uint32_t noForm = UINT32_MAX;
  static constexpr std::size_t mostSpread = 16;

  /// Boxes and spreading are only worth their setting up for the `isWholePlay`.
  States(exact::Stepper& stepper, bool isWholePlay);

  /// Forgets every state. The first nodes are `reserved` for the caller, and have no form.
  void clear(std::uint32_t reserved);
  /// After this, states can only be read.
  void close();

  std::uint32_t size() const { return static_cast<std::uint32_t>(places_.size()); }
  std::size_t formCount() const { return forms_.size(); }
  const Form& form(std::uint32_t number) const { return forms_[number]; }
  std::uint32_t formOf(std::uint32_t node) const { return places_[node].form; }
  /// The most columns in any flat key.
  std::size_t widest() const { return flat_.size(); }

  Spelling spellingOf(const Layout* layout, std::size_t length) const;
  std::uint32_t formFor(std::uint32_t stop, const std::vector<Spelling>& spellings);

  /// Each of these returns the state's node, which is the old `size()` if it is new.
  std::uint32_t add(std::uint32_t stop, const Slot* key);
  std::uint32_t addFlat(std::uint32_t number, const Slot* flat);
  std::uint32_t addCell(std::uint32_t number, Form& form, std::uint32_t cell) {
    std::uint32_t& node = form.cells[cell];
    if (node == 0) node = newNode(number, form, cell);
    return node;
  }
  Form& form(std::uint32_t number) { return forms_[number]; }

  void readFlat(std::uint32_t node, Slot* flat) const;
  /// These give the stop's own key, with its lists interned.
  void read(std::uint32_t node, Slot* key);
  void gather(std::uint32_t number, const Slot* flat, Slot* key);

 private:
  struct Place {
    std::uint32_t form = noForm;
    std::uint32_t index = 0;  // A cell, or a key's number.
  };

  std::uint32_t newNode(std::uint32_t number, Form& form, std::uint32_t index) {
    ++form.size;
    places_.push_back({number, index});
    return size() - 1;
  }
  void tryBox(Form& form);
  void growBox(Form& form, const Slot* flat);
  void layOut(Form& form, std::vector<Axis> axes, bool isBox);

  exact::Stepper& stepper_;
  bool isWholePlay_;
  bool spreads_;
  std::deque<Form> forms_;
  std::vector<std::vector<std::uint32_t>> byStop_;
  Vector<Place> places_;
  std::vector<Spelling> spellings_;
  std::vector<Slot> flat_;
};

}  // namespace oddsworth::game

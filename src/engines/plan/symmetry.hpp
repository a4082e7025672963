#pragma once

// Which places or values of a list are interchangeable, and the oracles that use this during a play.

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ir/core/program.hpp"
#include "support/values/interner.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::plan {

enum class Labels : bool { Places, Values };

struct LabelOrder {
  Kind kind = Kind::Int;
  bool operator()(Slot a, Slot b) const { return compareSlots(kind, a, b, Reals::Strict) < 0; }
};

/// Which labels of one list are interchangeable.
struct Symmetry {
  Labels labels = Labels::Places;
  Kind kind = Kind::Int;
  bool isPool = false;
  bool countsCopies = true;                       ///< False if it is only asked which values it has.
  std::vector<std::vector<Slot>> classes;         ///< Each is ascending. With none, all the places are alike.
  std::unordered_map<Slot, std::size_t> numbers;  ///< Of the classes, by their labels.
  Interner interner;

  /// One past the last, for a label that is like no other.
  std::size_t classOf(Slot label) const;
  /// Each value, with its number of copies.
  std::vector<std::pair<Slot, Slot>> groupsOf(Heap& heap, List& given) const;
};

/// It is given a list, and answers with its standard form.
std::shared_ptr<const Oracle> makeArranger(std::shared_ptr<const Symmetry> symmetry);

/// It is given an arranged list and a die's sides, and answers with a die that has one face for each run of
/// labels that would lead to the same odds.
std::shared_ptr<const Oracle> makeFewerFaces(std::shared_ptr<const Symmetry> symmetry);

}  // namespace oddsworth::plan

#pragma once

// Finds the pools and lists that are rolled, and the loops over them. The exact engine's planner can do
// without such a list, but only while the code that makes and reads it is still in loops.

#include <unordered_set>

#include "ir/analysis/effects.hpp"

namespace oddsworth::ir {

struct RolledLists {
  RolledLists(const Function& function, const EffectTable& effects);

  /// Those that are rolled, and those that are built from them without changing any list in place.
  std::unordered_set<Id> values;
  /// Each `For` that is better not unrolled yet.
  std::unordered_set<const Node*> loops;
};

/// Whether a counted loop's result is a list or pool that it builds from nothing.
inline bool isBuiltBy(const Function& function, const Node& loop, std::size_t result) {
  return isCounted(loop) && isEmptyList(function, loop.arguments[firstCarriedArgument(loop) + result]);
}

/// A list that is spelled out counts as rolled once it is sorted, if it has so many items.
constexpr std::size_t fewestSortedAsPool = 4;

}  // namespace oddsworth::ir

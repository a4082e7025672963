#pragma once

// Finds whether the places or the values of a list are interchangeable, for like_items.cpp.

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "engines/plan/collections.hpp"
#include "engines/plan/plan.hpp"
#include "engines/plan/symmetry.hpp"
#include "ir/analysis/effects.hpp"

namespace oddsworth::plan {

struct Arrangement {
  std::shared_ptr<const Symmetry> symmetry;
  std::set<Id> free;  ///< The versions that may be arranged.
  Technique technique;
  std::map<Id, Id> dice;  ///< Each large die that is a key, with the free version that it is first used on.
};

struct SymmetryFound {
  std::optional<Arrangement> arrangement;
  Ids members;  ///< All the versions of the list, even if there is no arrangement.
};

/// Whether its result is its first argument, changed.
bool changesFirst(const Node& node);

/// `seed` is any version of the list, and `held` the values that are in some position.
SymmetryFound searchSymmetry(const Flows& flows, const EffectTable& effects, Labels labels,
                             const std::set<Id>& held, Id seed);

}  // namespace oddsworth::plan

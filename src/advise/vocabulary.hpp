#pragma once

// What a rule may test, and what it may say to do.

#include <functional>

#include "advise/fitting.hpp"
#include "advise/positions.hpp"

namespace oddsworth::advise {

/// A position that some play met.
struct Sighting {
  const Choice* choice = nullptr;
  const Slot* inputs = nullptr;
  std::size_t byDefault = 0;       ///< The option that the rules' own tactic took.
  const List* readings = nullptr;  ///< From `Afterwards::readAll`.
};

struct Feature {
  std::string text;
  std::string denial;  ///< Only for one that is true or false.
  std::function<double(const Sighting&)> of;
  bool isWhole = true;
  bool isCompound = false;

  /// In the rules' language.
  std::string describe(const Clause::Test& test) const;
};

struct Action {
  static constexpr std::size_t notOffered = SIZE_MAX;

  Value pick;
  bool isOption = true;
  std::function<std::size_t(const Sighting&)> of;
};

/// Simplest first. They suit these sightings, which are of one choice by name, and are safe on any other.
std::vector<Feature> featuresOf(const std::vector<Sighting>& sightings);

/// `picks` are the best options in the sightings. The last action is the default.
std::vector<Action> actionsOf(const std::vector<Sighting>& sightings, const std::vector<std::size_t>& picks);

}  // namespace oddsworth::advise

#pragma once

// The outcomes of a roll that is told the number along which a row lies, such as a blow that gives the hit
// points that are left. Each value is worked out once, and neighbours are joined into a stretch where they
// have the same chances, and each result stays the same or keeps step with the number.

#include <map>

#include "engines/exact/engine.hpp"
#include "engines/exact/row_stepper.hpp"

namespace oddsworth::exact {

class RowRolls {
 public:
  struct Stretch {
    Slot count = 1;
    Outcomes<double> first;
    Vector<Slot> slopes{};  ///< For each of its slots, once there are two states.
  };
  /// By the place in the row at which each starts.
  using Stretches = std::map<Slot, Stretch>;

  /// Stretches that cover the places from `low` to `high`. The arguments are those at place 0, and the
  /// number goes up by `step` from place to place.
  const Stretches& over(Engine<double>& engine, std::uint32_t stop, const std::vector<Line>& arguments,
                        Slot step, Slot low, Slot high);

 private:
  std::map<std::vector<Slot>, Stretches> known_;  // By stop and arguments.
};

}  // namespace oddsworth::exact

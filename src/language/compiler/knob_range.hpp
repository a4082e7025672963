#pragma once

#include <optional>
#include <vector>

#include "ir/core/type.hpp"

namespace oddsworth::compiler {

constexpr std::size_t mostKnobValues = 100'000;

/// The values from `low` to `high`, which are slots of this kind. The step is 1 for Ints, and a tenth of
/// the way for Reals, unless it is given. Throws `Fault`.
std::vector<std::vector<Slot>> knobRange(Kind kind, Slot low, Slot high, std::optional<Slot> step);

/// Of a Bool or an enum. Nothing for any other type.
std::vector<std::vector<Slot>> everyValueOf(const ir::Type& type);

/// An Int, Real, Bool, Text, Dice or enum, or a list of one of those.
bool mayBeAKnob(const ir::Type& type);

}  // namespace oddsworth::compiler

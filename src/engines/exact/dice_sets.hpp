#pragma once

#include "engines/exact/outcomes.hpp"
#include "support/values/interner.hpp"

namespace oddsworth::exact {

/// Each pattern that fair dice can fall in, as a pool of the sizes of their sets.
template <class W>
Outcomes<W> setsOfDice(Slot dice, Slot sides, Interner& interner, math::Meter& meter);

}  // namespace oddsworth::exact

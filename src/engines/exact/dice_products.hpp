#pragma once

#include "engines/exact/outcomes.hpp"

namespace oddsworth::exact {

/// The product of two rolls that each give one Int, in rising order. Throws an `Obstacle` if one would
/// overflow.
template <class W>
Outcomes<W> productOfRolls(const Outcomes<W>& a, const Outcomes<W>& b, math::Meter& meter);

}  // namespace oddsworth::exact

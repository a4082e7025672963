#pragma once

// Plays a plan on sums of products (products.hpp) in place of single states, so that independent parts stay
// apart. It walks the IR a node at a time. Arithmetic works on a whole column, a roll adds a factor, and a
// branch splits a product in two by conditioning only the factor that it asks about. Nothing is proved
// beforehand, so it does not matter how the rules are spelt: parts that do meet just make the sum longer. It
// gives up once that costs more than it saves. It also leaves every error, and any endless loop, to the usual
// engine.

#include "engines/exact/engine.hpp"

namespace oddsworth::exact {

/// What one play records. Throws `WrongPlan`.
Outcomes<double> playApart(Engine<double>& engine);

}  // namespace oddsworth::exact

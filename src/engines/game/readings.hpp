#pragma once

// A subgame that hands back a whole pool has a leaf for every way that the dice can fall. If the code after
// it only reads numbers from the pool, such as its sum, the subgame can hand back those.

#include "engines/game/choices.hpp"
#include "engines/game/position_values.hpp"

namespace oddsworth::game {

/// `results` are those of a subgame that ends before `nodes[from]`. Finds the nodes from there up to `limit`
/// that it may take over, and gives it their results in place of the lists that they read.
std::vector<const Node*> takeReadings(const Function& function, const EffectTable& effects,
                                      const Liveness& liveness, const Nodes& nodes, std::size_t from,
                                      std::size_t limit, Ids& results);

}  // namespace oddsworth::game

#pragma once

// Finds the decks of a function, and which of their cards the rules cannot tell apart, for alike_cards.cpp.

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "engines/plan/collections.hpp"
#include "engines/plan/telling_apart.hpp"
#include "ir/analysis/effects.hpp"
#include "support/values/interner.hpp"

namespace oddsworth::plan {

/// `Layers` is a list of pools: a deck with a top and a bottom, or everyone's hands.
enum class Holds : std::uint8_t { Pool, List, Layers, Deck };

/// Every card that the decks start with, as a pool, and for each the place of the one that stands for it.
struct Merging {
  Interner interner;
  const List* cards = nullptr;
  std::vector<std::size_t> leaders;
};

/// The constants of one sort of card that something is drawn from.
struct Decks {
  std::map<Id, Holds> starts;
  Span span;
};

struct TracedCards {
  std::shared_ptr<const Merging> merging;  ///< Null if no cards can be merged.
  std::map<Id, Holds> held{};              ///< For the solver, the lists of these cards that need a stand-in.
};

std::map<std::uint32_t, Decks> findDecks(const Flows& flows);

TracedCards traceCards(const Flows& flows, const EffectTable& effects, const Rules& rules, const Decks& decks,
                       const StandIns* standIns);

}  // namespace oddsworth::plan

#pragma once

// A Markov chain whose states lie in rows, and whose moves take a whole stretch of a row at once: one shifted
// multiply-add, with no edge for each state. Rows are swept in the order of their strongly connected
// components. Where rows lead back to each other but weight only goes one way along them, they are solved
// exactly, a column at a time. Otherwise the weight is moved round until too little is left to matter.

#include "math/probability/spread.hpp"

namespace oddsworth::math {

struct RowChain {
  /// The first rows of every chain, of one state each.
  enum Sink : std::uint32_t { Unresolved, Endless, Sinks };

  struct Move {
    std::uint32_t target = 0;
    bool gathers = false;  ///< All of the stretch goes to the state at `to`, and not to as many from there.
    bool copies = false;   ///< It only counts visits, and takes no weight away.
    Slot from = 0;
    Slot count = 0;
    Slot to = 0;
    double chance = 0;
  };

  struct Row {
    Slot low = 0;
    Slot high = -1;
    Vector<Move> moves{};
    Spread<double> weights{};
    std::uint64_t visited = 0;  ///< The most of its states that have had weight in one sweep.

    std::size_t size() const { return static_cast<std::size_t>(high - low + 1); }
    /// Makes room for the whole row.
    double* at(Slot place) { return weights.cover(low, size()) + (place - low); }
  };

  Vector<Row> rows;
};

/// Moves all the weight on to the rows that have no moves. Returns false, or throws an `Obstacle`, if that is
/// better done state by state: the rows are mostly gaps, or some cycle is left seldom or never.
bool sweepRows(RowChain& chain, double tolerance, Meter& meter);

}  // namespace oddsworth::math

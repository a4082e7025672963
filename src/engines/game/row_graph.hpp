#pragma once

// A whole play whose states lie in rows: up to 64 that differ only in one number, such as hit points. Each
// has a lane, and a row's lanes are neighbouring nodes. Neighbours mostly have the same moves, each to the
// lane that lies so far along another row, so only rows are linked and no state has edges of its own.

#include <bit>
#include <span>

#include "engines/game/game.hpp"

namespace oddsworth::game {

/// A bit for each lane of a row.
using LaneSet = std::uint64_t;
constexpr unsigned lanesInARow = 64;

/// `count` is at least 1.
inline LaneSet lanesFrom(unsigned first, unsigned count) {
  return ~LaneSet{0} >> (lanesInARow - count) << first;
}
inline unsigned countOf(LaneSet lanes) { return static_cast<unsigned>(std::popcount(lanes)); }
inline unsigned lowestOf(LaneSet lanes) { return static_cast<unsigned>(std::countr_zero(lanes)); }
/// One more than the highest.
inline unsigned endOf(LaneSet lanes) { return lanesInARow - static_cast<unsigned>(std::countl_zero(lanes)); }

/// The bits of a set, from the lowest, for a `for` loop.
struct Each {
  LaneSet lanes = 0;

  Each begin() const { return *this; }
  static Each end() { return {}; }
  unsigned operator*() const { return lowestOf(lanes); }
  void operator++() { lanes &= lanes - 1; }
  bool operator==(const Each&) const = default;
};

/// Its first three rows have one lane each, and are the start, `Subgame::ended` and `Subgame::stuck`.
struct RowGraph {
  /// One move of `count` neighbouring lanes. Its first and last lanes are reached, and so are their targets.
  struct Link {
    std::uint32_t target = 0;  ///< A row.
    std::uint32_t reward = 0;  ///< In `rewards`.
    std::uint16_t edge = 0;    ///< Which of a state's moves it is.
    std::uint8_t from = 0;
    std::uint8_t count : 7 = 0;
    bool gathers : 1 = false;  ///< All go to the lane `to`, and not to as many from there.
    std::uint8_t to = 0;

    LaneSet lanes() const { return lanesFrom(from, count); }
    bool holds(unsigned lane) const { return lane - from < count; }
    unsigned laneAfter(unsigned lane) const { return gathers ? to : to + lane - from; }
  };

  /// Lanes of a row whose states have the same moves. Its links are in order of `edge`.
  struct Stretch {
    LaneSet lanes = 0;  ///< Those that are reached.
    std::uint32_t firstLink = 0;
    std::uint32_t endLink = 0;
    std::uint32_t detail = 0;  ///< As in `Subgame::details`.
    std::uint16_t edges = 0;   ///< Of each state.
    Turn turn = Turn::Leaf;
  };

  struct Row {
    LaneSet reached = 0;
    std::uint32_t origin = 0;  ///< The node that lane 0 would have. Only those between reached lanes exist.
    std::uint32_t firstStretch = 0;
    std::uint32_t endStretch = 0;
  };

  std::uint32_t nodes = 0;
  Vector<Row> rows;
  Vector<Stretch> stretches;  ///< Those of each row are together, from the lowest lanes.
  Vector<Link> links;
  Vector<double> rewards{0};

  std::span<const Stretch> stretchesOf(std::uint32_t row) const {
    return {stretches.data() + rows[row].firstStretch, stretches.data() + rows[row].endStretch};
  }
  std::span<const Link> linksOf(const Stretch& stretch) const {
    return {links.data() + stretch.firstLink, links.data() + stretch.endLink};
  }
  std::uint32_t nodeAt(std::uint32_t row, unsigned lane) const { return rows[row].origin + lane; }
  std::uint32_t targetOf(const Link& link, unsigned lane) const {
    return nodeAt(link.target, link.laneAfter(lane));
  }
  double rewardOf(const Link& link) const { return rewards[link.reward]; }
  /// Gives the link of each edge of one state, in order.
  void visitEdges(const Stretch& stretch, unsigned lane, auto visit) const {
    for (const Link& link : linksOf(stretch)) {
      if (link.holds(lane)) visit(link);
    }
  }
};

}  // namespace oddsworth::game

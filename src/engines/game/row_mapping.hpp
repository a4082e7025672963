#pragma once

// Explores a whole play a row at a time. Which lanes are reached is a word of bits, so a move of a whole
// stretch is one shift. Only states that a play can reach are expanded, just as they are one by one. It gives
// up where stretches are too short to pay, or a state's moves cannot be shared.

#include "engines/game/growth_watch.hpp"
#include "engines/game/row_graph.hpp"

namespace oddsworth::game {

/// The number along which rows lie.
struct RowAxis {
  Form::Name name;
  Slot step = 1;  ///< From lane to lane.
};

/// A bit for each column of a flat key that goes up from lane to lane: the axis, and any copies of it.
using Along = std::uint64_t;

/// Gives each row its number. A row's key is the flat key of its state in lane 0.
class RowKeys {
 public:
  RowKeys(Mover& mover, RowAxis axis) : mover_(mover), axis_(axis), places_(Subgame::stuck + 1) {}

  Slot step() const { return axis_.step; }
  /// How the rows of a form lie, for states that come with these `copies` of the axis. A position must be in
  /// only one row, so its form keeps the first that come, or failing that the column with the axis's name. A
  /// roll takes them as they come, though it may then be worked out twice.
  Along alongIn(std::uint32_t form, Along copies);
  /// Returns the row, which is the next in number if it is new.
  std::uint32_t add(std::uint32_t form, Along along, const Slot* key);

  std::uint32_t formOf(std::uint32_t row) const { return places_[row].first; }
  Along read(std::uint32_t row, unsigned lane, Slot* flat);

 private:
  struct Table {
    Along usual;
    bool isRoll;
    exact::KeyTable keys;       // Each ends with its `Along`.
    std::vector<Slot> lastKey;  // The outcomes of a roll along the axis all lead to one row.
    std::uint32_t lastRow = 0;
    Vector<std::uint32_t> rows{};
  };

  Mover& mover_;
  RowAxis axis_;
  std::vector<std::optional<Table>> tables_;                // By form.
  Vector<std::pair<std::uint32_t, std::uint32_t>> places_;  // By row: its form, and its number there.
  std::vector<Slot> key_;
};

/// The axes that look worth trying, best first, to judge by the part of the play that has been explored.
std::vector<RowAxis> findRowAxes(const Subgame& play, Mover& mover, RowUse use);

/// Starts from the first edge of `play`. Nothing if rows do not pay.
std::optional<RowGraph> mapRows(const Subgame& play, RowKeys& keys, Mover& mover, GrowthWatch& watch,
                                double sign, const Budget& budget, math::Meter& meter);

}  // namespace oddsworth::game

#pragma once

// A sweep as one table, before it is written in any format: a row for each setting.

#include <optional>
#include <string>
#include <vector>

#include "render/view/look.hpp"

namespace oddsworth::view {

struct Cell {
  std::string text;                ///< For people; empty when there is no such figure.
  std::optional<Reading> reading;  ///< For spreadsheets and charts.
  bool isChance = false;
};

struct Column {
  std::string group;  ///< The output's label, shared with its other columns. Not yet printable, like `name`.
  std::string name;   ///< Empty when the label says it all.
  std::vector<Cell> cells;
  std::string label{};                 ///< Of the output that it is read from, if any.
  std::vector<std::string> methods{};  ///< Of its cells.
  std::string caveat{};                ///< What its figures are of, unless that is every play.

  std::string title() const { return name.empty() ? group : group + ": " + name; }
};

struct KnobColumn {
  std::string name;
  std::vector<Value> values;
};

struct Grid {
  std::size_t rows = 0;
  std::vector<KnobColumn> knobs;
  std::vector<Column> columns;
  std::vector<std::string> remarks;  ///< About what was left out.
  bool hasMoreOutcomes = false;      ///< Than `Look::mostOutcomes`.
  bool isShortlist = false;          ///< Its rows were sorted or picked, so they make no curve and no map.
};

/// The different values of some knobs in the order met, and which of them each row of a grid has.
struct Levels {
  std::string title;
  std::vector<std::string> names{};
  std::vector<std::size_t> ofRow{};
  const KnobColumn* numbers = nullptr;  ///< If it is one knob, and a number.

  /// With settings missing, the order met need not be the knob's own.
  void sortNumbers();
};

/// Of the knobs from `first` up to `end`.
Levels levelsOf(const Grid& grid, std::size_t first, std::size_t end);

/// The cells of a column that hold its least and greatest figures.
struct Extent {
  const Cell* least = nullptr;
  const Cell* greatest = nullptr;

  explicit Extent(const Column& column);
  /// Stretching rounding or luck to the full height would draw a shape that is not there.
  bool isFlat() const;
  /// From 0 to 1.
  double placeOf(const Cell& cell) const;
};

/// "±0.3 in 100", or nothing, for a map that has no room for an interval in each cell.
std::string widestInterval(const Column& column);

/// Which settings are listed, and in what order.
std::string remarkOnShortlist(const Report& report);

/// A sweep is shown as a table, and so are measures, which make one row for a run.
bool isTable(const Report& report, const Style& style);
Grid gridOf(const Report& report, const Look& look);

}  // namespace oddsworth::view

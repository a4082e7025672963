// The charts of a sweep: curves or bars over one knob, and heat maps over more.

#include <fmt/core.h>

#include "questions/wording/figures.hpp"
#include "render/view/charts.hpp"
#include "render/view/plain_pages.hpp"
#include "render/view/remarks.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::view {
namespace {

using Columns = std::vector<const Column*>;

constexpr std::size_t mostBarsInARow = 4;
constexpr std::size_t mostCurvesOfAKnob = 4;

bool holdsChances(const Column& column) { return std::ranges::any_of(column.cells, &Cell::isChance); }

/// A column of its own, rather than one outcome among those of an output.
bool standsAlone(const Column& column) { return column.name.empty() || column.name == "of plays"; }

/// Decimals even where the table has a fraction, which would not fit.
std::string shortText(const Cell& cell) {
  if (!cell.reading || cell.reading->fraction.empty()) return cell.text.empty() ? "-" : cell.text;
  return cell.isChance ? percentage(cell.reading->value) : figure(cell.reading->value);
}

/// Narrow cells have room only for whole points, and none has room for "1 in 8 million".
std::string tileText(const Cell& cell, std::size_t columns) {
  constexpr std::size_t mostWithDecimals = 12;
  std::string text = wording::withoutInterval(shortText(cell));
  if (!cell.isChance || text.size() <= (columns > mostWithDecimals ? 4U : 6U)) return text;
  const double points = 100 * cell.reading->value;
  return points < 1 ? "<1%" : points > 99 ? ">99%" : fmt::format("{:.0f}%", points);
}

/// Figures against two sets of levels, which is what every chart here shows.
struct Field {
  std::string title;
  Levels along;
  Levels series;
  Column column;  ///< A cell for each of the levels' rows.
};

class SweepCharter {
 public:
  SweepCharter(Document& document, const Report& report, const Look& look)
      : document_(document), report_(report), look_(look), grid_(gridOf(report, look)) {}

  void add() {
    if (grid_.rows == 0) return;
    const Page table = pageOf(Grid{grid_.rows, grid_.knobs, grid_.columns});
    if (!grid_.isShortlist) addSkipped();
    const std::vector<Columns> groups = look_.prefersTables ? std::vector<Columns>{} : grouped();
    const std::size_t shown = std::min(groups.size(), look_.mostCharts());
    for (std::size_t i = 0; i < shown; ++i) addChart(groups[i]);
    if (shown < groups.size()) {
      grid_.remarks.push_back(fmt::format(
          "Not drawn: {}; pick some with {}, or ask for {}.", counted(groups.size() - shown, "more column"),
          optionName("measure", look_.naming), optionName("all_rows", look_.naming)));
    }
    for (Page::Block block : table.blocks) {
      block.text = "The figures";
      block.method = methodAmong(document_.methods);
      document_.parts.push_back({std::move(block), shown > 0});
    }
    for (const Column& column : grid_.columns) {
      if (shown == 0 && !column.caveat.empty()) addOnce(grid_.remarks, column.caveat);
      if (shown > 0 && Extent(column).least == nullptr)
        grid_.remarks.push_back(fmt::format("No setting gives `{}` a figure to draw.", column.title()));
    }
    if (!grid_.remarks.empty()) document_.say(separated(grid_.remarks, " "), Tone::Faint);
    document_.hasMoreOutcomes = grid_.hasMoreOutcomes;
  }

 private:
  /// A setting that an `assert` ruled out leaves a gap, so that no curve is drawn across it.
  void addSkipped() {
    for (const Skipped& skipped : report_.skipped) {
      for (KnobColumn& knob : grid_.knobs)
        knob.values.push_back(std::ranges::find(skipped.knobs, knob.name, &Setting::knob)->value);
      for (Column& column : grid_.columns) column.cells.push_back({"ruled out"});
      ++grid_.rows;
    }
  }

  Levels levelsOf(std::size_t first, std::size_t end) const {
    Levels levels = view::levelsOf(grid_, first, end);
    if (grid_.isShortlist) levels.numbers = nullptr;
    if (!report_.skipped.empty()) levels.sortNumbers();
    return levels;
  }

  /// The columns that share each chart.
  std::vector<Columns> grouped() const {
    std::vector<Columns> groups;
    for (const Column& column : grid_.columns) {
      if (Extent(column).least == nullptr) continue;
      const Column* last = groups.empty() ? nullptr : groups.back().back();
      bool joins = last != nullptr && grid_.knobs.size() < 2 && holdsChances(*last) == holdsChances(column);
      if (joins && holdsChances(column)) {
        joins = standsAlone(*last) == standsAlone(column) &&
                (standsAlone(column) ? groups.back().size() < mostSeries - 2 : last->group == column.group);
      } else if (joins) {
        joins = groups.back().size() < mostSeries && areAlike(*last, column);
      }
      if (!joins) groups.emplace_back();
      groups.back().push_back(&column);
    }
    return groups;
  }

  /// Figures of one output, or the same figure of outputs whose labels start or end with the same word.
  static bool areAlike(const Column& a, const Column& b) {
    if (a.name == "per play" || b.name == "per play") return false;
    if (a.label == b.label) return !a.label.empty() && !a.name.empty();
    const auto first = [](const std::string& label) { return label.substr(0, label.find(' ')); };
    const auto last = [](const std::string& label) { return label.substr(label.rfind(' ') + 1); };
    return a.name == "mean" && b.name == "mean" &&
           (first(a.label) == first(b.label) || last(a.label) == last(b.label));
  }

  Field fieldOf(const Columns& columns) const {
    const std::size_t knobs = grid_.knobs.size();
    if (knobs >= 2 && !grid_.isShortlist) {
      Field field{columns[0]->title(), levelsOf(knobs - 1, knobs), levelsOf(0, knobs - 1), *columns[0]};
      const bool suitsCurves = field.along.names.size() <= mostCurvesOfAKnob &&
                               field.series.names.size() > field.along.names.size();
      if (field.series.numbers != nullptr && !look_.prefersMaps.value_or(!suitsCurves))
        std::swap(field.along, field.series);
      return field;
    }
    const bool isOneGroup = columns[0]->group == columns.back()->group;
    const Levels settings = levelsOf(0, knobs);
    Field field{columns.size() == 1         ? columns[0]->title()
                : isOneGroup                ? columns[0]->group
                : holdsChances(*columns[0]) ? "Chances"
                                            : "Means",
                {settings.title, settings.names, {}, settings.numbers}};
    for (const Column* column : columns) {
      field.series.ofRow.insert(field.series.ofRow.end(), grid_.rows, field.series.names.size());
      field.series.names.push_back(isOneGroup               ? column->name
                                   : column->name == "mean" ? column->group
                                                            : column->title());
      append(field.along.ofRow, settings.ofRow);
      append(field.column.cells, column->cells);
    }
    // Measures of a single run are rows of their own.
    if (knobs == 0) std::swap(field.along, field.series);
    if (knobs == 0 && columns.size() == 1) field.along.names = {field.title};
    return field;
  }

  void addChart(const Columns& columns) {
    const Field field = fieldOf(columns);
    Chart chart{field.title + (grid_.knobs.empty() ? "" : ", by " + separated(report_.swept, " and "))};
    std::vector<std::string> methods;
    for (const Column* column : columns) {
      append(methods, column->methods);
      if (!column->caveat.empty()) addOnce(chart.captions, column->caveat);
    }
    chart.method = methodAmong(methods);
    if (std::ranges::count(field.column.cells, "unsettled", &Cell::text) > 0)
      chart.captions.emplace_back("Not drawn where it is unsettled: ever rarer results keep moving it.");
    const std::size_t series = field.series.names.size();
    const std::size_t along = field.along.names.size();
    const bool isOneKnob = grid_.knobs.size() < 2 || grid_.isShortlist;
    const Extent extent(field.column);
    const std::string range =
        fmt::format("from {} to {}", shortText(*extent.least), shortText(*extent.greatest));
    const bool hasFewSeries = isOneKnob || look_.prefersMaps == false
                                  ? series <= mostSeries
                                  : !look_.prefersMaps && series <= mostCurvesOfAKnob && series < along;
    if (field.along.numbers != nullptr && along > 1 && hasFewSeries) {
      chart.marks = curvesOf(field);
      chart.description = fmt::format("Line chart over {}. The figures run {}.", field.along.title, range);
    } else if (series == 1 || ((isOneKnob || look_.prefersMaps == false) && series <= mostBarsInARow)) {
      chart.marks = barsOf(field);
      chart.description = describe(std::get<Bars>(chart.marks));
    } else {
      chart.marks = tilesOf(field);
      chart.description = fmt::format("Heat map. The figures run {}; darker is more.", range);
      if (const std::string widest = widestInterval(field.column); !widest.empty())
        chart.captions.push_back(fmt::format("The widest 95% interval is {}.", widest));
    }
    document_.add(std::move(chart));
  }

  static std::vector<std::string> keyOf(const Levels& series) {
    std::vector<std::string> names;
    for (const std::string& name : series.names)
      names.push_back(series.title.empty() ? name : series.title + " = " + name);
    return names;
  }

  static std::string tipOf(const Field& field, std::size_t row) {
    std::vector<std::string> parts;
    for (const Levels* levels : {&field.along, &field.series}) {
      const std::string& name = levels->names[levels->ofRow[row]];
      if (!name.empty()) parts.push_back(levels->title.empty() ? name : levels->title + " = " + name);
    }
    return separated(parts, ", ") + ": " + shortText(field.column.cells[row]);
  }

  static Unit unitOf(const Field& field) { return holdsChances(field.column) ? Unit::Chance : Unit::Number; }

  Plot curvesOf(const Field& field) const {
    const std::vector<Value>& values = field.along.numbers->values;
    Plot plot{{field.along.title, values[0].kind() == Value::Kind::Int ? Unit::Whole : Unit::Number},
              {holdsChances(field.column) ? "chance" : "", unitOf(field)}};
    for (const std::string& name : keyOf(field.series))
      plot.series.push_back({field.series.names.size() > 1 ? name : ""});
    for (std::size_t row = 0; row < field.column.cells.size(); ++row) {
      const Reading reading = field.column.cells[row].reading.value_or(Reading{NAN});
      plot.series[field.series.ofRow[row]].points.push_back({values[row % grid_.rows].number(), reading.value,
                                                             intervalErrors * reading.error,
                                                             tipOf(field, row)});
    }
    for (Plot::Series& each : plot.series) std::ranges::stable_sort(each.points, {}, &Plot::Point::x);
    const Extent extent(field.column);
    const double least = extent.least->reading->value;
    const double greatest = extent.greatest->reading->value;
    plot.isFromZero = extent.isFlat() || greatest - least > 0.3 * std::max(greatest, -least);
    return plot;
  }

  static Bars barsOf(const Field& field) {
    Bars bars{unitOf(field)};
    if (field.series.names.size() > 1) bars.series = keyOf(field.series);
    for (const std::string& name : field.along.names) bars.rows.push_back({name});
    for (std::size_t row = 0; row < field.column.cells.size(); ++row) {
      const Cell& cell = field.column.cells[row];
      const Reading reading = cell.reading.value_or(Reading{NAN});
      bars.rows[field.along.ofRow[row]].bars.push_back(
          {reading.value, intervalErrors * reading.error, shortText(cell), field.series.ofRow[row]});
    }
    for (Bars::Row& row : bars.rows) std::ranges::sort(row.bars, {}, &Bars::Bar::series);
    return bars;
  }

  static Tiles tilesOf(const Field& field) {
    const Extent extent(field.column);
    Tiles tiles{{field.along.title, field.along.names}, {field.series.title, field.series.names}};
    if (!extent.isFlat())
      tiles.ends = {wording::withoutInterval(shortText(*extent.least)),
                    wording::withoutInterval(shortText(*extent.greatest))};
    for (std::size_t row = 0; row < field.column.cells.size(); ++row) {
      const Cell& cell = field.column.cells[row];
      if (!cell.reading) continue;
      tiles.tiles.push_back({.across = field.along.ofRow[row],
                             .down = field.series.ofRow[row],
                             .shade = extent.placeOf(cell),
                             .text = tileText(cell, field.along.names.size()),
                             .tip = tipOf(field, row)});
    }
    return tiles;
  }

  Document& document_;
  const Report& report_;
  const Look& look_;
  Grid grid_;
};

}  // namespace

void addSweep(Document& document, const Report& report, const Look& look) {
  SweepCharter(document, report, look).add();
}

}  // namespace oddsworth::view

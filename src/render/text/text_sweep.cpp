// The charts and heat maps of a sweep, in letters.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "questions/wording/figures.hpp"
#include "render/text/letters.hpp"
#include "render/text/text_grid.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::text {
namespace {

using view::Cell, view::Column, view::Extent, view::Grid, view::Levels;

constexpr std::size_t mostCharts = 8;
constexpr int chartHeight = 6;
constexpr int heightAmongMany = 2;
constexpr std::size_t widestBar = 4;
constexpr std::size_t mostMaps = 3;
constexpr std::size_t mostAcross = 60;

std::string nameOf(const Value& value, int width) { return clipped(printable(value.toString()), width); }

std::string plotOf(const Column& column, const view::KnobColumn& knob, int height, int margin,
                   const Style& style) {
  constexpr std::array blocks{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const Pen pen{style.colour};
  const Extent extent(column);
  const std::size_t count = column.cells.size();
  const auto room = static_cast<std::size_t>(std::max(8, style.width - margin - 2));
  const std::size_t length = count > room ? room : count * std::min(widestBar, room / count);
  std::string out = "\n" + pen(Ink::Bold, clipped(printable(column.title()), style.width)) + "\n";
  for (int level = height - 1; level >= 0; --level) {
    std::string bars;
    for (std::size_t at = 0; at < length; ++at) {
      const Cell& cell = column.cells[count > room ? at * (count - 1) / (length - 1) : at * count / length];
      const double eighths =
          cell.reading ? 1 + std::round(extent.placeOf(cell) * (8 * height - 1) + 1e-6) : 0;
      bars += blocks[static_cast<std::size_t>(std::clamp(eighths - 8 * level, 0.0, 8.0))];
    }
    bars.erase(bars.find_last_not_of(' ') + 1);
    const Cell* mark = level == 0 ? extent.least : level == height - 1 ? extent.greatest : nullptr;
    appendLine(out, paddedLeft(mark != nullptr ? wording::withoutInterval(mark->text) : "", margin) +
                        pen(Ink::Faint, mark != nullptr ? " ┤" : " │") + pen(Ink::Bar, bars));
  }
  const int widestName = static_cast<int>(room) / 3;
  const std::string first = nameOf(knob.values.front(), widestName);
  const std::string last = nameOf(knob.values.back(), widestName);
  const int between = std::max(1, static_cast<int>(length) - widthOf(first) - widthOf(last));
  appendLine(out, spaces(margin + 2) + pen(Ink::Faint, first + spaces(between) + last + "  " +
                                                           clipped(printable(knob.name), widestName)));
  return out;
}

std::string chartsOf(const Grid& grid, const Style& style) {
  std::vector<const Column*> moving;
  int margin = 0;
  for (const Column& column : grid.columns) {
    const Extent extent(column);
    if (extent.isFlat()) continue;
    moving.push_back(&column);
    margin = std::max(margin, widestOf({wording::withoutInterval(extent.least->text),
                                        wording::withoutInterval(extent.greatest->text)}));
  }
  // Long fractions leave no room for a chart.
  if (moving.size() > mostCharts || grid.rows < 3 || margin > style.width / 3) return "";
  std::string out;
  for (const Column* column : moving) {
    out += plotOf(*column, grid.knobs[0], moving.size() == 1 ? chartHeight : heightAmongMany, margin, style);
  }
  return out;
}

/// A cell for every pair of levels, which is empty where a setting is missing.
Column filledIn(const Column& column, const Levels& down, const Levels& across) {
  Column whole{column.group, column.name, std::vector<Cell>(down.names.size() * across.names.size())};
  for (std::size_t row = 0; row < column.cells.size(); ++row)
    whole.cells[down.ofRow[row] * across.names.size() + across.ofRow[row]] = column.cells[row];
  return whole;
}

class HeatMap {
 public:
  HeatMap(const Grid& grid, const Column& column, const Levels& down, const Levels& across,
          const Style& style)
      : grid_(grid),
        column_(filledIn(column, down, across)),
        extent_(column_),
        style_(style),
        pen_{style.colour} {
    for (const Cell& cell : column_.cells)
      figures_.push_back(cell.text.empty() ? "-" : wording::withoutInterval(cell.text));
    for (const std::string& name : down.names) down_.push_back(clipped(printable(name), style.width / 4));
    for (const std::string& name : across.names) across_.push_back(clipped(printable(name), style.width / 4));
    measure();
    if (side_ + static_cast<int>(across_.size()) * (cell_ + 1) > style.width &&
        widestOf(across_) > widestOf(figures_) + 1) {
      numberTheColumns();
    }
  }

  std::string write() const {
    std::string out = pen_(Ink::Bold, clipped(printable(column_.title()), style_.width)) + "\n";
    const auto most = static_cast<std::size_t>(std::max(1, (style_.width - side_) / (cell_ + 1)));
    const std::size_t parts = (across_.size() + most - 1) / most;
    const std::size_t each = (across_.size() + parts - 1) / parts;
    for (std::size_t first = 0; first < across_.size(); first += each) {
      writePart(out, first, std::min(across_.size(), first + each));
    }
    out += pen_.paragraph(key_, style_.width, Ink::Faint);
    if (extent_.isFlat()) return out;
    std::string scale;
    for (const double place : {0.0, 0.3, 0.5, 0.7, 1.0}) scale += shaded("", place, style_.colour ? 2 : 1);
    appendLine(out, fmt::format("\n{} {} {}", wording::withoutInterval(extent_.least->text), scale,
                                wording::withoutInterval(extent_.greatest->text)));
    return out;
  }

 private:
  void measure() {
    side_ = std::max(widestOf(down_), widthOf(printable(grid_.knobs[0].name))) + 1;
    cell_ = std::max(widestOf(figures_) + 1, widestOf(across_));
  }

  // In a table of matchups, the rows are their own key.
  void numberTheColumns() {
    const bool isSquare = down_ == across_;
    const int digits = widthOf(std::to_string(across_.size()));
    for (std::size_t i = 0; i < across_.size(); ++i) {
      const std::string number = std::to_string(i + 1);
      if (isSquare) down_[i] = paddedLeft(number, digits) + " " + down_[i];
      if (!isSquare) key_ += fmt::format("{}{}: {}", i == 0 ? "" : ", ", number, across_[i]);
      across_[i] = number;
    }
    measure();
  }

  /// One hue from dark to light, which reads the same to every kind of eye; or else a shade after the figure.
  std::string shaded(const std::string& figure, double place, int width) const {
    constexpr std::array shades{"·", "░", "▒", "▓", "█"};
    constexpr std::array blues{17, 25, 32, 74, 153};
    const auto level = static_cast<std::size_t>(std::min(4.0, 5 * place + 1e-6));
    if (!style_.colour) return paddedLeft(figure, width - 1) + shades[level];
    return fmt::format("\x1b[48;5;{};38;5;{}m{} \x1b[0m", blues[level], level < 3 ? 231 : 16,
                       paddedLeft(figure, width - 1));
  }

  void writePart(std::string& out, std::size_t first, std::size_t end) const {
    appendLine(out, "\n" + spaces(side_ + 1) + pen_(Ink::Bold, printable(grid_.knobs[1].name)));
    std::string line = pen_(Ink::Bold, paddedRight(printable(grid_.knobs[0].name), side_));
    for (std::size_t x = first; x < end; ++x) line += paddedLeft(across_[x], cell_) + " ";
    appendLine(out, line);
    const bool isNumber = grid_.knobs[0].values[0].isNumber();
    for (std::size_t y = 0; y < down_.size(); ++y) {
      line = isNumber ? paddedLeft(down_[y], side_ - 1) + " " : paddedRight(down_[y], side_);
      for (std::size_t at = y * across_.size() + first; at < y * across_.size() + end; ++at) {
        const Cell& cell = column_.cells[at];
        line += cell.reading && !extent_.isFlat() ? shaded(figures_[at], extent_.placeOf(cell), cell_ + 1)
                                                  : paddedLeft(figures_[at], cell_) + " ";
      }
      appendLine(out, line);
    }
  }

  const Grid& grid_;
  Column column_;
  Extent extent_;
  const Style& style_;
  Pen pen_;
  std::vector<std::string> figures_;
  std::vector<std::string> down_;
  std::vector<std::string> across_;
  std::string key_;
  int side_ = 0;
  int cell_ = 0;
};

}  // namespace

std::string pictured(Grid& grid, const Style& style) {
  if (grid.isShortlist) return tableOf(grid, style);
  if (grid.knobs.size() == 1) return tableOf(grid, style) + chartsOf(grid, style);
  if (grid.knobs.size() != 2 || style.allRows || grid.columns.empty()) return tableOf(grid, style);
  const Levels down = view::levelsOf(grid, 0, 1);
  Levels across = view::levelsOf(grid, 1, 2);
  const std::size_t width = across.names.size();
  if (width < 2 || width > mostAcross || down.names.size() < 2) return tableOf(grid, style);
  if (grid.columns.size() > mostMaps) {
    grid.remarks.emplace_back("For a heat map, pick one column with " + optionName("measure", style.naming) +
                              ".");
    return tableOf(grid, style);
  }
  if (grid.rows < width * down.names.size()) across.sortNumbers();
  std::string out;
  for (const Column& column : grid.columns) {
    out.append(out.empty() ? "" : "\n").append(HeatMap(grid, column, down, across, style).write());
    if (const std::string widest = view::widestInterval(column); !widest.empty()) {
      grid.remarks.push_back(fmt::format("The widest interval of `{}` is {}; {} shows each.", column.title(),
                                         widest, optionName("all_rows", style.naming)));
    }
  }
  return out;
}

}  // namespace oddsworth::text

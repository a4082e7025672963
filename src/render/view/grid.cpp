#include "render/view/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "questions/measures/goal_measures.hpp"
#include "questions/wording/figures.hpp"
#include "render/view/goal_section.hpp"
#include "render/view/outcomes.hpp"
#include "render/view/remarks.hpp"
#include "support/base/collections.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::view {
namespace {

using Kind = Measure::Kind;
using Test = Measure::Test;

// When not every outcome can have a column, a handful says as much as a screenful.
constexpr std::size_t fewerWhenCrowded = 5;

Cell chanceCell(const odds::Chance& chance) {
  return {chance.fraction.empty() ? percentage(chance) : chance.fraction,
          Reading{chance.p, chance.error, chance.fraction}, true};
}

Cell shareCell(double p) { return {percentage(p), Reading{p}, true}; }

/// `output` is the one that the measure reads, if the result has it.
Cell measureCell(const Measure& measure, const Output* output, const Result& result) {
  std::optional<Reading> reading;
  if (measure.kind == Kind::PerPlay) {
    reading = output != nullptr ? Reading{output->perPlay, output->perPlayError} : Reading{};
  } else if (output != nullptr) {
    reading = odds::readOutput(measure, *output, result);
  }
  if (!reading) return {};
  if (measure.kind == Kind::Chance) {
    return chanceCell(odds::chanceOf(*output, result, measure.test, measure.value));
  }
  if (measure.kind == Kind::Mean && odds::isBool(*output)) return chanceCell(chanceOfTrue(*output, result));
  if (!reading->bounded) return {"unsettled"};
  if (!reading->fraction.empty()) return {reading->fraction, reading};
  return {figure(measure.kind == Kind::Mean ? wording::meanOf(*output) : reading->value, reading->error),
          reading};
}

class GridMaker {
 public:
  GridMaker(const Report& report, const Look& look) : report_(report), look_(look) {}

  Grid make() {
    grid_.rows = report_.results.size();
    for (const std::string& knob : report_.swept) addKnob(knob);
    const std::vector<std::string> labels = indexOutputs();
    for (const Measure& measure : look_.measures) {
      measure.kind == Kind::Goal ? addGoal(measure) : addMeasure(look_.titleOf(measure), "", measure);
      // Elsewhere a measure is asked for so as to get its column alone.
      if (look_.isLive && measure.kind != Kind::PerPlay) addFrequency(measure.label);
    }
    if (look_.measures.empty()) {
      for (const Measure& goal : odds::goalsAmong(addressesOf(report_.results))) addGoal(goal);
      for (const std::string& label : labels) {
        addFigures(label);
        addFrequency(label);
      }
    }
    addUnfinished();
    grid_.isShortlist = report_.shortlist.has_value();
    if (const std::string remark = report_.shortlist ? remarkOnShortlist(report_) : ""; !remark.empty())
      grid_.remarks.insert(grid_.remarks.begin(), remark);
    return std::move(grid_);
  }

 private:
  /// Returns their labels, in the order of the rules.
  std::vector<std::string> indexOutputs() {
    std::vector<std::vector<std::string>> lists(grid_.rows);
    for (std::size_t row = 0; row < grid_.rows; ++row) {
      for (const Output& output : report_.results[row].outputs) {
        outputsOf(output.label)[row] = &output;
        lists[row].push_back(output.label);
      }
    }
    return mergedInOrder(lists);
  }

  /// One for each setting, which is null if the setting has no such output.
  std::vector<const Output*>& outputsOf(const std::string& label) {
    return outputs_.try_emplace(label, grid_.rows).first->second;
  }

  void addKnob(const std::string& knob) {
    KnobColumn& column = grid_.knobs.emplace_back(KnobColumn{knob});
    for (const Result& result : report_.results) {
      for (const Setting& setting : result.knobs) {
        if (setting.knob == knob) column.values.push_back(setting.value);
      }
    }
  }

  /// A column about the plays as a whole.
  void add(std::string title, const std::function<Cell(const Result&)>& cellOf) {
    Column& column = grid_.columns.emplace_back(Column{std::move(title)});
    for (const Result& result : report_.results) {
      column.cells.push_back(cellOf(result));
      column.methods.push_back(methodOf(result.goal ? result.goal->total.method : result.method));
    }
  }

  void addGoal(const Measure& measure) {
    add(measure.text, [&](const Result& result) { return goalCell(measure.player, result); });
  }

  /// A column that is read off the output with that label.
  void add(std::string group, std::string name, const std::string& label,
           const std::function<Cell(const Output*, const Result&)>& cellOf) {
    Column& column = grid_.columns.emplace_back(Column{std::move(group), std::move(name), {}, label});
    for (const Output* output : outputsOf(label)) {
      column.cells.push_back(cellOf(output, report_.results[column.cells.size()]));
      if (output == nullptr) continue;
      column.methods.push_back(methodOf(*output));
      if (!odds::isOnceAPlay(*output))
        column.caveat = fmt::format("The figures of `{}` are for the times that it is recorded.", label);
    }
  }

  void addMeasure(std::string group, std::string name, const Measure& measure) {
    add(std::move(group), std::move(name), measure.label,
        [&](const Output* output, const Result& result) { return measureCell(measure, output, result); });
    if (measure.kind == Kind::PerPlay) grid_.columns.back().caveat.clear();
  }

  std::vector<const Output*> recordedUnder(const std::string& label) {
    std::vector<const Output*> recorded = outputsOf(label);
    std::erase_if(recorded, [](const Output* output) { return output == nullptr || !wasRecorded(*output); });
    return recorded;
  }

  /// How often it is recorded, unless that is once in every play.
  void addFrequency(const std::string& label) {
    const auto isOnce = [](const Output* output) { return output == nullptr || odds::isOnceAPlay(*output); };
    if (std::ranges::all_of(outputsOf(label), isOnce)) return;
    const std::vector<const Output*> recorded = recordedUnder(label);
    const auto isAtMostOnce = [&](const Output* output) { return output->conditional || isOnce(output); };
    if (recorded.empty() || !std::ranges::all_of(recorded, isAtMostOnce))
      return addMeasure(label, "per play", {.label = label, .kind = Kind::PerPlay});
    add(label, "of plays", label, [](const Output* output, const Result& result) {
      return output != nullptr ? chanceCell(chanceOfRecord(*output, result)) : shareCell(0);
    });
    grid_.columns.back().caveat.clear();
  }

  void addFigures(const std::string& label) {
    const std::vector<const Output*> recorded = recordedUnder(label);
    if (recorded.empty()) return;
    if (odds::isBool(*recorded[0])) return addMeasure(label, "", {.label = label});
    if (!odds::isNumeric(*recorded[0])) return addOutcomes(label, recorded, outcomesOf(recorded));
    if (look_.view && look_.view != View::Summary) {
      const bool mayFit = std::ranges::all_of(recorded, [&](const Output* output) {
        return output->bins.empty() && output->rows.size() <= look_.mostOutcomes;
      });
      const std::vector<Value> outcomes = mayFit ? outcomesOf(recorded) : std::vector<Value>{};
      if (mayFit && outcomes.size() <= look_.mostOutcomes) return addOutcomes(label, recorded, outcomes);
      grid_.remarks.push_back(fmt::format("`{}` has too many outcomes for a column each; pick some with {}.",
                                          label, optionName("measure", look_.naming)));
    }
    addMeasure(label, "mean", {.label = label});
    if (look_.view != View::Summary) return;
    addMeasure(label, "sd", {.label = label, .kind = Kind::Sd});
    addMeasure(label, "median", {.label = label, .kind = Kind::Percentile});
  }

  void addOutcomes(const std::string& label, const std::vector<const Output*>& recorded,
                   std::vector<Value> outcomes) {
    const View view = look_.view.value_or(View::Exactly);
    const Test test = testOf(view);
    // "At least" follows the order of the columns, which for Text is not the alphabet's.
    std::map<std::string, Value> places;
    for (const Value& outcome : outcomes)
      places.emplace(outcome.toString(), Value::ofInt(std::ssize(places)));
    std::map<const Output*, Output> ranked;
    for (const Output* output : recorded) {
      for (Row& row : (ranked[output] = *output).rows) row.value = places.at(row.value.toString());
    }
    if (outcomes.size() > look_.mostOutcomes) {
      outcomes = likeliestAmong(outcomes, recorded, look_.mostOutcomes / fewerWhenCrowded);
      grid_.hasMoreOutcomes = true;
      grid_.remarks.push_back(
          fmt::format("Only the {} likeliest of the {} of `{}` are shown{}.", outcomes.size(),
                      counted(places.size(), "outcome"), label,
                      look_.isLive ? "" : "; pick others with " + optionName("measure", look_.naming)));
    }
    for (const Value& outcome : outcomes) {
      add(test == Test::Equal ? label : label + ", " + chanceHeading(view), outcome.toString(), label,
          [&](const Output* output, const Result& result) {
            if (!ranked.contains(output)) return Cell{};
            return chanceCell(odds::chanceOf(ranked[output], result, test, places.at(outcome.toString())));
          });
    }
  }

  void addUnfinished() {
    const auto unresolvedOf = [](const Result& result) {
      double most = 0;
      for (const Output& output : result.outputs) most = std::max(most, output.unresolved);
      return most > wording::negligible ? most : 0;
    };
    const auto& results = report_.results;
    if (std::any_of(results.begin(), results.end(),
                    [&](const Result& each) { return unresolvedOf(each) > 0; })) {
      add("not followed", [&](const Result& result) { return shareCell(unresolvedOf(result)); });
    }
    if (std::any_of(results.begin(), results.end(), [](const Result& each) { return each.endless > 0.0; })) {
      add("never ends",
          [](const Result& result) { return result.endless ? shareCell(*result.endless) : Cell{}; });
    }
  }

  const Report& report_;
  const Look& look_;
  std::map<std::string, std::vector<const Output*>> outputs_;
  Grid grid_;
};

}  // namespace

Levels levelsOf(const Grid& grid, std::size_t first, std::size_t end) {
  Levels levels;
  for (std::size_t k = first; k < end; ++k) levels.title += (k > first ? ", " : "") + grid.knobs[k].name;
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < grid.rows; ++row) {
    std::string name;
    for (std::size_t k = first; k < end; ++k)
      name += (k > first ? ", " : "") + grid.knobs[k].values[row].toString();
    const auto [entry, isNew] = places.try_emplace(name, places.size());
    if (isNew) levels.names.push_back(name);
    levels.ofRow.push_back(entry->second);
  }
  const Value::Kind kind = end == first + 1 ? grid.knobs[first].values[0].kind() : Value::Kind::Text;
  if (kind == Value::Kind::Int || kind == Value::Kind::Real) levels.numbers = &grid.knobs[first];
  return levels;
}

void Levels::sortNumbers() {
  if (numbers == nullptr) return;
  std::map<double, std::size_t> places;
  for (const Value& value : numbers->values) places[value.number()];
  std::size_t count = 0;
  for (auto& [number, place] : places) place = count++;
  names.resize(count);
  for (std::size_t row = 0; row < ofRow.size(); ++row) {
    ofRow[row] = places[numbers->values[row].number()];
    names[ofRow[row]] = numbers->values[row].toString();
  }
}

Extent::Extent(const Column& column) {
  for (const Cell& cell : column.cells) {
    if (!cell.reading || !std::isfinite(cell.reading->value)) continue;
    if (least == nullptr || cell.reading->value < least->reading->value) least = &cell;
    if (greatest == nullptr || cell.reading->value > greatest->reading->value) greatest = &cell;
  }
}

bool Extent::isFlat() const {
  if (least == nullptr || least->text == greatest->text) return true;
  return greatest->reading->value - least->reading->value <=
         3 * (greatest->reading->error + least->reading->error);
}

double Extent::placeOf(const Cell& cell) const {
  if (isFlat() || !std::isfinite(cell.reading->value)) return 0;
  return (cell.reading->value / 2 - least->reading->value / 2) /
         (greatest->reading->value / 2 - least->reading->value / 2);
}

std::string widestInterval(const Column& column) {
  const Cell* widest = nullptr;
  for (const Cell& cell : column.cells) {
    if (cell.text.find(" ±") == std::string::npos || !cell.reading) continue;
    if (widest == nullptr || cell.reading->error > widest->reading->error) widest = &cell;
  }
  if (widest == nullptr) return "";
  return widest->text.substr(widest->text.find("±")) +
         (widest->text.find('%') != std::string::npos ? " in 100" : "");
}

std::string remarkOnShortlist(const Report& report) {
  const Shortlist& list = *report.shortlist;
  const std::size_t shown = report.results.size();
  const bool isCut = shown < list.fitting;
  std::vector<std::string> sentences;
  if (!list.where.empty()) {
    sentences.push_back(fmt::format("{} at {} of {}.", separated(list.where, " and "),
                                    list.fitting == 0 ? "none" : withCommas(list.fitting),
                                    counted(list.settings, "setting")));
  }
  const std::string order =
      fmt::format("by `{}`, {} first.", list.sortedBy, list.lowestFirst ? "lowest" : "highest");
  if (isCut)
    sentences.push_back(
        fmt::format("The first {} of {} are shown, {}", withCommas(shown), withCommas(list.fitting), order));
  if (!isCut && !list.sortedBy.empty() && shown > 1) sentences.push_back("Sorted " + order);
  std::string remark = separated(sentences, " ");
  if (list.doubtful > 0)
    remark += fmt::format(" With more plays, {} more might belong here.", withCommas(list.doubtful));
  if (isCut && shown > 0 && report.results[0].plays)
    remark += " Luck helped to pick these, so it flatters them a little.";
  return remark;
}

bool isTable(const Report& report, const Style& style) {
  return !report.swept.empty() || !style.measures.empty();
}

Grid gridOf(const Report& report, const Look& look) { return GridMaker(report, look).make(); }

}  // namespace oddsworth::view

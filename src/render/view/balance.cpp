// The documents of `tune`, `weights`, `compare` and `check`: a page of sentences and a table, and the charts
// that go with it.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "questions/measures/labels.hpp"
#include "render/view/answers.hpp"
#include "render/view/best_setting.hpp"
#include "render/view/charts.hpp"
#include "render/view/findings.hpp"
#include "render/view/goal_section.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::view {
namespace {

using Block = Page::Block;

constexpr std::string_view intervals = "± gives a 95% interval.";

std::string cellOf(const std::optional<Estimate>& estimate) { return estimate ? wordsFor(*estimate) : "-"; }

std::uint64_t playsOf(const Result& result) {
  return std::max(result.plays.value_or(0), result.goal ? result.goal->plays : 0);
}

std::string sentenceOf(const Verdict& verdict, const Tuning& tuning, const Look& look) {
  const std::string target = wordsFor(verdict.target);
  const std::string found = fmt::format("`{}` {}", look.titleOf(verdict.target.measure),
                                        verdict.found ? "is " + wordsFor(*verdict.found) : "has no value");
  switch (verdict.kind) {
    case Verdict::Kind::Met:
      return fmt::format("{}, which meets the target of {}{}.", found, target,
                         verdict.found->isSampled ? ", as far as the plays can tell" : "");
    case Verdict::Kind::Close:
      return fmt::format("{}, which is too near the end of the target ({}) to be sure of.", found, target);
    case Verdict::Kind::Nearest:
      // Among several targets, another setting may be nearer to this one and farther from the rest.
      if (tuning.verdicts.size() > 1)
        return fmt::format("{}, within a step of the target of {}.", found, target);
      return fmt::format("{}, as near to {} as any setting{}.", found, target,
                         verdict.found->isSampled ? " tried, as far as the plays can tell" : " tried");
    case Verdict::Kind::Unsettled:
      return fmt::format("{}, so it cannot be judged against {}.", found, target);
    case Verdict::Kind::Best:
    case Verdict::Kind::BestFound: return claimOf(verdict, tuning, look);
    case Verdict::Kind::Missed: break;
  }
  return fmt::format("{}, which misses the target of {}.", found, target);
}

std::string headingOf(const Tuning& tuning) {
  const std::string best = wordsFor(tuning.best);
  if (tuning.reached && tuning.report.interrupted) return "Best so far: " + best;
  const Verdict* aim = aimOf(tuning);
  if (tuning.reached)
    return (aim != nullptr && aim->kind != Verdict::Kind::Best ? "Best found: " : "Best: ") + best;
  if (tuning.outOfReach) return "Out of reach. The nearest is " + best;
  return fmt::format("Not found in {}. The nearest of those is {}",
                     tuning.exhaustive ? counted(tuning.settingsTried, "setting") : triedIn(tuning), best);
}

std::string verdictOf(const Comparison::Difference& difference) {
  for (const std::optional<Estimate>& side : difference.sides) {
    if (side && !side->bounded) return "unsettled";
  }
  if (!difference.change) return "on one side only";
  if (difference.isReal) return "real";
  if (!difference.change->isSampled) return "the same";
  return difference.change->value == 0 ? "none seen" : "could be luck";
}

/// Ctrl-C may come when some settings have had more plays than others.
std::string_view upTo(const Report& report) { return report.interrupted ? "up to " : ""; }

std::string changeOf(const Estimate& change) {
  return wording::wordsForChange(change) + (change.isChance ? " points" : "");
}

/// Its label, or the title of the measure that was asked about.
std::string titleOf(const Comparison::Difference& difference, const Look& look) {
  const auto asked = std::ranges::find(look.measures, difference.label, &Measure::text);
  return asked != look.measures.end() ? look.titleOf(*asked) : difference.label;
}

std::string standingOf(const Verdict& verdict) {
  if (verdict.kind == Verdict::Kind::Met) return "holds";
  if (verdict.kind == Verdict::Kind::Unsettled) return "CANNOT BE JUDGED";
  return verdict.kind == Verdict::Kind::Missed ? "FAILS" : "too close to call";
}

/// "+1 ac" or "armor = Plate".
std::string stepOf(const Weights::Weight& weight) {
  if (!weight.from.isNumber() || weight.from.kind() == Value::Kind::Bool) {
    return fmt::format("{} = {}", weight.knob, weight.to.toString());
  }
  return fmt::format("+{:.10g} {}", weight.to.number() - weight.from.number(), weight.knob);
}

Page pageOf(const Tuning& tuning, const Look& look) {
  Page page;
  const Result& result = tuning.report.results[0];
  std::vector<Page::Column> columns;
  for (const Setting& setting : tuning.best) {
    const Value::Kind kind = setting.value.kind();
    columns.push_back({setting.knob, kind == Value::Kind::Int || kind == Value::Kind::Real});
  }
  std::vector<std::string> sentences;
  for (const Verdict& verdict : tuning.verdicts) {
    sentences.push_back(sentenceOf(verdict, tuning, look));
    columns.push_back({look.titleOf(verdict.target.measure), true});
  }
  page.item(headingOf(tuning), tuning.reached ? Tone::Bold : Tone::Alarm, separated(sentences, " ")).at =
      tuning.best;

  columns.emplace_back();
  bool isSampled = false;
  for (const Tuning::Neighbour& neighbour : tuning.neighbours) {
    auto column = columns.begin();
    for (const Setting& setting : neighbour.knobs) (column++)->cells.push_back(setting.value.toString());
    for (const std::optional<Estimate>& found : neighbour.found) {
      (column++)->cells.push_back(cellOf(found));
      isSampled = isSampled || (found && found->isSampled);
    }
    column->cells.emplace_back(neighbour.isBest   ? (tuning.reached ? "◄ best" : "◄ nearest")
                               : neighbour.isTied ? (isSampled || tuning.playsSpent > 0 ? "≈" : "=")
                                                  : "");
  }
  page.table(std::move(columns));
  if (const Verdict* aim = aimOf(tuning)) addCurves(page, *aim, tuning);

  page.paragraph(playRemark(tuning.report), Tone::Faint);
  std::string how = shortCutsOf(tuning) + "Tried " + triedIn(tuning);
  if (playsOf(result) > 0 && tuning.report.interrupted) {
    how += fmt::format(". The figures are from the plays that picked this setting, which flatter it; {}",
                       intervals);
  } else if (playsOf(result) > 0) {
    how += fmt::format("{}. The figures are from fresh plays, {} of them at the best setting; {}",
                       tuning.playsSpent > 0 ? " in " + counted(tuning.playsSpent, "play") : "",
                       withCommas(playsOf(result)), intervals);
  } else if (isSampled || tuning.playsSpent > 0) {
    how += fmt::format(", some by simulation. The best was worked out exactly; {}", intervals);
  } else {
    how += ", each worked out exactly.";
  }
  page.paragraph(how, Tone::Faint);
  return page;
}

Page pageOf(const Weights& weights, const Look& look) {
  Page page;
  page.paragraph(
      fmt::format("`{}` is {} as the knobs are set.", look.titleOf(weights.measure), wordsFor(weights.start)),
      Tone::Bold);
  std::vector<Page::Column> columns{{"knob"},
                                    {"step"},
                                    {weights.start.isChance ? "change, in points" : "change", true},
                                    {"worth in " + weights.unit, true}};
  const Weights::Weight* dearest = nullptr;
  bool isSampled = weights.start.isSampled;
  for (const Weights::Weight& weight : weights.weights) {
    columns[0].cells.push_back(weight.knob);
    columns[1].cells.push_back(weight.from.toString() + " → " + weight.to.toString());
    columns[2].cells.push_back(wording::wordsForChange(weight.perStep));
    columns[3].cells.push_back(weight.rate ? figure(weight.rate->value, weight.rate->error)
                               : weight.knob == weights.unit && look.hasCharts()
                                   ? figure(weight.to.number() - weight.from.number())
                                   : "");
    if (weight.rate && (dearest == nullptr || std::abs(weight.rate->value) > std::abs(dearest->rate->value)))
      dearest = &weight;
    isSampled = isSampled || weight.perStep.isSampled;
  }
  page.table(std::move(columns));
  if (dearest != nullptr) {
    page.paragraph(fmt::format("So {} is worth {} {}.", stepOf(*dearest),
                               figure(dearest->rate->value, dearest->rate->error), weights.unit));
  }
  page.paragraph(playRemark(weights.report), Tone::Faint);
  const std::uint64_t plays = playsOf(weights.report.results[0]);
  page.paragraph(!isSampled   ? "Worked out exactly."
                 : plays == 0 ? fmt::format("Some steps were simulated; {}", intervals)
                              : fmt::format("Simulated {}{} a setting; {}", upTo(weights.report),
                                            counted(plays, "play"), intervals),
                 Tone::Faint);
  return page;
}

Page pageOf(const Comparison& comparison, const Look& look) {
  Page page;
  std::vector<Page::Column> columns{
      {"measure"}, {comparison.names[0], true}, {comparison.names[1], true}, {"change", true}, {"verdict"}};
  bool anyExact = false;
  for (const Comparison::Difference& difference : comparison.differences) {
    columns[0].cells.push_back(titleOf(difference, look));
    columns[1].cells.push_back(cellOf(difference.sides[0]));
    columns[2].cells.push_back(cellOf(difference.sides[1]));
    columns[3].cells.push_back(difference.change ? changeOf(*difference.change) : "-");
    columns[4].cells.push_back(verdictOf(difference));
    for (const std::optional<Estimate>& side : difference.sides)
      anyExact = anyExact || (side && !side->isSampled);
  }
  page.table(std::move(columns));
  page.paragraph(playRemark(comparison.report), Tone::Faint);
  const std::vector<Result>& sides = comparison.report.results;
  const std::uint64_t plays = std::max(playsOf(sides[0]), playsOf(sides[1]));
  page.paragraph(
      plays == 0 ? "Worked out exactly."
                 : fmt::format("Simulated {}{} a side; {}{}", upTo(comparison.report), counted(plays, "play"),
                               intervals, anyExact ? " The other figures are exact." : ""),
      Tone::Faint);
  return page;
}

Page pageOf(const Review& review, const Look& look) {
  Page page;
  const Result& result = review.report.results[0];
  std::vector<Page::Column> columns{{"expect"}, {"should be"}, {"is", true}, {"verdict"}};
  bool isSampled = playsOf(result) > 0;
  for (const Verdict& verdict : review.expectations) {
    columns[0].cells.push_back(look.titleOf(verdict.target.measure));
    columns[1].cells.push_back(wordsFor(verdict.target));
    columns[2].cells.push_back(cellOf(verdict.found));
    columns[3].cells.push_back(standingOf(verdict));
  }
  page.table(std::move(columns));
  for (const Finding& finding : review.findings) {
    addFinding(page, finding, look);
    isSampled = isSampled || finding.isSampled;
  }
  page.paragraph(playRemark(review.report), Tone::Faint);
  std::string summary = review.findings.empty() ? "No findings" : counted(review.findings.size(), "finding");
  if (review.report.interrupted) summary += " so far";
  if (!review.varied.empty()) {
    summary +=
        fmt::format(" in {} of {}{}", counted(review.settingsTried, "setting"), odds::listed(review.varied),
                    review.varied.size() == 1 || review.report.interrupted ? ""
                    : review.variedJointly                                 ? ", in every combination"
                                                                           : ", one knob at a time");
  }
  page.paragraph(summary + (isSampled ? fmt::format(". Some figures are simulated; {}", intervals) : "."),
                 Tone::Faint);
  return page;
}

/// Gathers bars of estimates, and how they were found.
class EstimateBars {
 public:
  Bars bars;

  void add(const std::optional<Estimate>& estimate, std::size_t series = 0) {
    Bars::Bar& bar =
        bars.rows.back().bars.emplace_back(Bars::Bar{.text = cellOf(estimate), .series = series});
    if (!estimate || !estimate->bounded) return;
    bar.value = estimate->value;
    bar.reach = intervalErrors * estimate->error;
    if (estimate->isChance) bars.unit = Unit::Chance;
    methods_.emplace_back(estimate->isSampled ? "simulated" : "exact");
  }

  Chart chart(std::string title) const {
    return {std::move(title), methodAmong(methods_), bars, describe(bars)};
  }

 private:
  std::vector<std::string> methods_;
};

Span spanOf(const Target& target) { return {target.low.value_or(-HUGE_VAL), target.high.value_or(HUGE_VAL)}; }

/// The charts stand before the table, which is then a detail unless it `saysMore`.
void addPage(Document& document, const Page& page, const std::string& tableTitle, std::vector<Chart> charts,
             bool saysMore = false) {
  for (Block block : page.blocks) {
    const bool isTable = block.kind == Block::Kind::Table;
    const bool isDetail = isTable && !charts.empty() && !saysMore;
    if (isTable) {
      for (Chart& chart : std::exchange(charts, {})) document.add(std::move(chart));
      block.text = tableTitle;
      block.method = methodAmong(document.methods);
    }
    document.parts.push_back({std::move(block), isDetail});
  }
}

/// A terminal's answer, which has no charts.
Document inWords(const Page& page, std::vector<std::string> settings = {}) {
  Document document{.settings = std::move(settings)};
  document.add(page);
  return document;
}

void addOverlays(Document& document, const Comparison& comparison, const Look& look) {
  const std::vector<Result>& sides = comparison.report.results;
  std::map<std::string, const Output*> theirs;
  for (const Output& output : sides[1].outputs) theirs[output.label] = &output;
  // Outputs are matched by label, unless each side has just one.
  const bool areLone = sides[0].outputs.size() == 1 && sides[1].outputs.size() == 1;
  std::size_t count = 0;
  for (const Output& first : sides[0].outputs) {
    const Output* second = areLone ? sides[1].outputs.data() : theirs[first.label];
    if (second == nullptr || !wasRecorded(first) || !wasRecorded(*second) || odds::isBool(first) ||
        odds::isBool(*second) || odds::isNumeric(first) != odds::isNumeric(*second)) {
      continue;
    }
    if (++count > look.mostCharts())
      return document.say(optionName("all_rows", look.naming) + " draws the other outputs.", Tone::Faint);
    const std::vector<Shown> shown{{comparison.names[0], &first, sides.data()},
                                   {comparison.names[1], second, &sides[1]}};
    const std::string title =
        first.label == second->label ? first.label : first.label + " against " + second->label;
    document.add(look.view == View::Summary && odds::isNumeric(first) ? spreadOf(title, shown)
                                                                      : distributionOf(title, shown, look));
  }
}

}  // namespace

Document documentOf(const Tuning& tuning, const Look& look) {
  const Result& best = tuning.report.results[0];
  std::vector<std::string> varied;
  for (const Setting& setting : tuning.best) varied.push_back(setting.knob);
  if (!look.hasCharts()) return inWords(pageOf(tuning, look), settingsOf(best, varied));
  Document document = begun("Tuning", tuning.report, look);
  std::vector<Chart> charts;
  for (std::size_t i = 0; i < tuning.verdicts.size(); ++i) {
    const Target& target = tuning.verdicts[i].target;
    const bool isRange = target.aim == Target::Aim::Range;
    EstimateBars made;
    for (const Tuning::Neighbour& neighbour : tuning.neighbours) {
      made.bars.rows.push_back({wordsFor(neighbour.knobs), {}, {}, neighbour.isBest});
      if (isRange) made.bars.rows.back().target = spanOf(target);
      made.add(neighbour.found[i], neighbour.isBest ? 1 : 0);
    }
    charts.push_back(made.chart(look.titleOf(target.measure)));
    charts.back().captions = {fmt::format("{}The {} setting is in bold.",
                                          isRange ? "Dashes mark the target, " + wordsFor(target) + ". " : "",
                                          tuning.reached ? "best" : "nearest")};
  }
  addPage(document, pageOf(tuning, look), "Settings near it", std::move(charts));
  if (best.outputs.empty()) return document;
  document.isAddingDetail = true;
  document.add(Block{Block::Kind::Heading, "At " + wordsFor(tuning.best)});
  addOutputs(document, best, look);
  return document;
}

Document documentOf(const Weights& weights, const Look& look) {
  if (!look.hasCharts()) return inWords(pageOf(weights, look));
  Document document = begun("Stat weights", weights.report, look);
  std::vector<Weights::Weight> sorted = weights.weights;
  std::stable_sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) {
    return std::abs(a.perStep.value) > std::abs(b.perStep.value);
  });
  const double scale = weights.start.isChance ? 100 : 1;
  EstimateBars made;
  for (const Weights::Weight& weight : sorted) {
    const Estimate& step = weight.perStep;
    made.bars.rows.push_back({stepOf(weight)});
    made.add(Estimate{scale * step.value, scale * step.error, false, step.isSampled}, step.value < 0 ? 1 : 0);
    made.bars.rows.back().bars[0].text = wording::wordsForChange(step);
  }
  addPage(document, pageOf(weights, look), "What one step does",
          {made.chart(fmt::format("Change in {}{}", look.titleOf(weights.measure),
                                  weights.start.isChance ? ", in points" : ""))},
          look.isLive);
  return document;
}

Document documentOf(const Comparison& comparison, const Look& look) {
  if (!look.hasCharts()) return inWords(pageOf(comparison, look));
  Document document = begun("Comparison", comparison.report, look);
  // Only the settings that the sides share are true of the whole page.
  const std::vector<Result>& sides = comparison.report.results;
  const std::array settings{settingsOf(sides[0]), settingsOf(sides[1])};
  document.settings.clear();
  for (std::size_t side = 0; side < 2; ++side) {
    for (const std::string& setting : settings[side]) {
      const bool isShared = std::count(settings[1 - side].begin(), settings[1 - side].end(), setting) > 0;
      if (isShared) addOnce(document.settings, setting);
      if (!isShared && comparison.names[side].find(setting) == std::string::npos)
        document.settings.push_back(setting + " in " + comparison.names[side]);
    }
  }
  EstimateBars made;
  made.bars.series = {comparison.names[0], comparison.names[1]};
  made.bars.isGauge = true;
  for (const Comparison::Difference& difference : comparison.differences) {
    const auto isChance = [](const std::optional<Estimate>& side) { return side && side->isChance; };
    if (!isChance(difference.sides[0]) || !isChance(difference.sides[1])) continue;
    // An outcome of an output has its bars in that output's chart.
    if (difference.label.find(" == ") != std::string::npos &&
        odds::findOutput(sides[0], difference.label) == nullptr &&
        std::ranges::count(look.measures, difference.label, &Measure::text) == 0) {
      continue;
    }
    made.bars.rows.push_back({titleOf(difference, look)});
    for (std::size_t side = 0; side < 2; ++side) made.add(difference.sides[side], side);
  }
  addPage(document, pageOf(comparison, look), "What changes", {});
  if (!made.bars.rows.empty()) document.add(made.chart("Chances"));
  addOverlays(document, comparison, look);
  return document;
}

Document documentOf(const Review& review, const Look& look) {
  if (!look.hasCharts()) return inWords(pageOf(review, look), settingsOf(review.report.results[0]));
  Document document = begun("Design check", review.report, look);
  std::vector<Chart> charts;
  for (const Verdict& verdict : review.expectations) {
    const bool fails = verdict.kind == Verdict::Kind::Missed;
    EstimateBars made;
    made.bars.rows.push_back({"", {}, spanOf(verdict.target), fails});
    made.add(verdict.found, fails ? 1 : 0);
    charts.push_back(made.chart(look.titleOf(verdict.target.measure)));
    charts.back().figures = {"should be " + wordsFor(verdict.target), standingOf(verdict)};
  }
  for (const Finding& finding : review.findings) {
    if (finding.isSampled) addOnce(document.methods, "simulated");
  }
  // The studio has the table alone, as a card for each line would push the findings out of sight.
  addPage(document, pageOf(review, look), "Your targets",
          look.isLive ? std::vector<Chart>{} : std::move(charts));
  return document;
}

}  // namespace oddsworth::view

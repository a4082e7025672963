#include "render/view/best_setting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "questions/measures/labels.hpp"
#include "questions/measures/statistics.hpp"
#include "questions/wording/estimates.hpp"
#include "questions/wording/figures.hpp"
#include "support/base/wording.hpp"

namespace oddsworth::view {
namespace {

constexpr std::size_t mostOutcomesBeside = 40;

std::string figureOfAim(const Verdict& aim, const Look& look) {
  const Measure& measure = aim.target.measure;
  const std::string found = wording::wordsFor(*aim.found);
  if (measure.kind != Measure::Kind::Distance) return fmt::format("`{}` is {}", look.titleOf(measure), found);
  if (aim.found->value == 0 && !aim.found->isSampled)
    return fmt::format("`{}` has just that curve", measure.label);
  return fmt::format("{} of the results of `{}` would have to change to give that curve", found,
                     measure.label);
}

std::string tiesOf(const Tuning& tuning, bool isSampled) {
  if (tuning.ties == 0) return {};
  const auto shown =
      static_cast<std::uint64_t>(std::ranges::count(tuning.neighbours, true, &Tuning::Neighbour::isTied));
  if (!isSampled) return fmt::format(" It ties with {}.", counted(tuning.ties, "other setting"));
  if (shown == tuning.ties)
    return fmt::format(" The plays cannot tell it from the {} marked ≈.", counted(shown, "setting"));
  return fmt::format(" The plays cannot tell it from {}{} that had fewer plays.",
                     shown > 0 ? fmt::format("the {} marked ≈, nor from ", counted(shown, "setting")) : "",
                     counted(tuning.ties - shown, "other"));
}

}  // namespace

const Verdict* aimOf(const Tuning& tuning) {
  const auto found = std::ranges::find_if(
      tuning.verdicts, [](const Verdict& each) { return each.target.aim != Target::Aim::Range; });
  return found != tuning.verdicts.end() ? &*found : nullptr;
}

std::string claimOf(const Verdict& aim, const Tuning& tuning, const Look& look) {
  std::string claim = figureOfAim(aim, look);
  const bool isSampled = aim.found->isSampled || tuning.playsSpent > 0;
  if (!tuning.reached) return claim + ".";
  if (aim.target.measure.kind != Measure::Kind::Distance || aim.found->value > 0) {
    const bool hasLimits = tuning.verdicts.size() > 1;
    claim +=
        fmt::format(", the {} of {}{}{}", wording::wordsFor(aim.target),
                    aim.kind == Verdict::Kind::Best ? "any setting" : "any setting tried",
                    hasLimits ? " that meets the other targets" : "",
                    isSampled && aim.kind != Verdict::Kind::Best ? ", as far as the plays can tell" : "");
  }
  claim += "." + tiesOf(tuning, isSampled);
  if (aim.kind == Verdict::Kind::Best || tuning.exhaustive) return claim;
  return claim + (tuning.isLocalBest ? " No step of one knob, or trade between two, was seen to do better, "
                                       "but a setting further off might."
                                     : " One that was not tried might do better.");
}

std::string triedIn(const Tuning& tuning) {
  const auto words = [](double all) {
    return all < 1e15 ? withCommas(static_cast<std::uint64_t>(all)) : fmt::format("{:.2g}", all);
  };
  const std::string tried = counted(tuning.settingsTried, "setting");
  if (!tuning.settingsInAll) return tried;
  if (!tuning.exhaustive)
    return fmt::format("{} of {} settings", withCommas(tuning.settingsTried), words(*tuning.settingsInAll));
  if (!tuning.idle.empty() || !tuning.sorted.empty()) return tried + " (in effect, all that the rules allow)";
  const bool isAll = tuning.settingsAllowed.value_or(*tuning.settingsInAll) == *tuning.settingsInAll;
  return (tuning.settingsTried > 1 ? "all " : "") + tried + (isAll ? "" : " that the rules allow");
}

std::string shortCutsOf(const Tuning& tuning) {
  std::string said;
  if (!tuning.idle.empty()) {
    said += fmt::format("{} {} no say in the figures, whatever the other knobs are. ",
                        odds::listed(tuning.idle), tuning.idle.size() == 1 ? "has" : "have");
  }
  if (!tuning.sorted.empty()) {
    said += fmt::format(
        "The order of the items of {} made no difference where that was tested, so they were kept "
        "ascending. ",
        odds::listed(tuning.sorted));
  }
  return said;
}

void addCurves(Page& page, const Verdict& aim, const Tuning& tuning) {
  const Measure& measure = aim.target.measure;
  if (measure.kind != Measure::Kind::Distance || aim.found->value == 0) return;
  const Output& output = *odds::findOutput(tuning.report.results[0], measure.label);
  std::vector<odds::Beside> rows = odds::besideCurve(measure.curve, output);
  std::erase_if(rows, [](const odds::Beside& each) { return std::max(each.wanted, each.found) < 5e-5; });
  if (rows.size() > mostOutcomesBeside) return;
  const double records = odds::noChance(output, tuning.report.results[0]).records;
  std::vector<Page::Column> columns{{measure.label, true}, {"wanted", true}, {"found", true}};
  for (const odds::Beside& row : rows) {
    columns[0].cells.push_back(row.outcome.toString());
    columns[1].cells.push_back(wording::percentage(row.wanted));
    columns[2].cells.push_back(wording::percentage(
        odds::Chance{row.found, odds::errorOf(row.found, records), records, row.found > 0, row.found >= 1}));
  }
  page.table(std::move(columns));
}

}  // namespace oddsworth::view

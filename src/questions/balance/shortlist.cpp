// Sorts and filters the results of a sweep.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "questions/balance/targets.hpp"
#include "questions/measures/statistics.hpp"
#include "questions/wording/estimates.hpp"

namespace oddsworth {
namespace {

/// Nothing for a figure that is missing or unsettled, which is in no range and is sorted last.
std::optional<Reading> settledReading(const Measure& measure, const Result& result) {
  const std::optional<Reading> found = read(measure, result);
  return found && found->bounded ? found : std::nullopt;
}

/// Says how far off the settings are, when none of them fits.
void noteExtent(Report& sweep, const Target& target) {
  std::vector<Reading> all;
  for (const Result& result : sweep.results) {
    if (const std::optional<Reading> found = settledReading(target.measure, result)) all.push_back(*found);
  }
  if (all.empty()) return;
  const auto words = [&](const Reading& each) {
    return wording::wordsFor(Estimate{each.value, each.error, target.isChance, each.error > 0});
  };
  const auto [least, most] = std::ranges::minmax(all, {}, &Reading::value);
  sweep.notes.push_back(diagnose(Cause::LeftOut, fmt::format("`{}` runs from {} to {}", target.measure.text,
                                                             words(least), words(most))));
}

}  // namespace

Report chooseRows(Report sweep, const RowChoice& wanted) {
  if (!wanted.sortBy && (wanted.top || wanted.lowestFirst))
    refuse(Cause::BadOption, "there is no measure to sort the settings by");
  Shortlist made{.settings = sweep.results.size(),
                 .sortedBy = wanted.sortBy ? wanted.sortBy->text : "",
                 .lowestFirst = wanted.lowestFirst};
  for (const Target& target : wanted.where) {
    if (target.aim != Target::Aim::Range)
      refuse(Cause::BadMeasure, "settings are kept or left out by a range", "write one such as `40%..60%`");
    made.where.push_back(fmt::format("`{}` is {}", target.measure.text, wording::wordsFor(target)));
  }

  struct Kept {
    Result* result = nullptr;
    Reading key;  // Lower comes first.
  };
  std::vector<Kept> kept;
  for (Result& result : sweep.results) {
    bool fits = true;
    bool mayFit = true;
    for (const Target& target : wanted.where) {
      const std::optional<Reading> found = settledReading(target.measure, result);
      const double miss = found ? std::abs(balance::missOf(target, found->value)) : HUGE_VAL;
      fits = fits && miss == 0;
      mayFit = mayFit && found && miss <= intervalErrors * found->error;
    }
    made.doubtful += mayFit && !fits ? 1 : 0;
    if (!fits) continue;
    const std::optional<Reading> key = wanted.sortBy ? settledReading(*wanted.sortBy, result) : std::nullopt;
    const double sign = wanted.lowestFirst ? 1 : -1;
    kept.push_back(
        {&result, key ? Reading{balance::coarsened(sign * key->value), key->error} : Reading{HUGE_VAL}});
  }
  made.fitting = kept.size();
  std::ranges::stable_sort(kept, {}, [](const Kept& each) { return each.key.value; });
  const auto count =
      static_cast<std::size_t>(std::min<std::uint64_t>(kept.size(), wanted.top.value_or(kept.size())));
  for (std::size_t i = count; count > 0 && i < kept.size(); ++i) {
    const Reading& last = kept[count - 1].key;
    const Reading& next = kept[i].key;
    made.doubtful += next.value - last.value < intervalErrors * std::hypot(last.error, next.error) ? 1 : 0;
  }
  for (std::size_t i = 0; kept.empty() && i < wanted.where.size(); ++i) noteExtent(sweep, wanted.where[i]);

  std::vector<Result> results;
  for (std::size_t i = 0; i < count; ++i) results.push_back(std::move(*kept[i].result));
  sweep.results = std::move(results);
  sweep.shortlist = std::move(made);
  return sweep;
}

}  // namespace oddsworth

#include <fmt/core.h>

#include <cmath>

#include "render/view/overview.hpp"

namespace oddsworth::view {
namespace {

struct Ending {
  std::string words;
  double p = 0;
  Span range;
  bool isCertain = false;
};

// Wilson's interval, which stays honest for few plays and near 0% or 100%.
Span rangeOf(const odds::Chance& chance) {
  if (chance.records == 0) return {chance.p, chance.p + chance.unresolved};
  const double pull = intervalErrors * intervalErrors / chance.records;
  const double middle = (chance.p + pull / 2) / (1 + pull);
  const double reach = std::sqrt(pull * (chance.p * (1 - chance.p) + pull / 4)) / (1 + pull);
  return {middle - reach, middle + reach + chance.unresolved};
}

std::string_view howOften(const Ending& ending) {
  return ending.isCertain           ? "Every time"
         : ending.range.low >= 0.95 ? "Almost always"
         : ending.range.low >= 0.7  ? "Usually"
                                    : "More often than not";
}

}  // namespace

std::string verdictOf(const Overview& overview, const Result& result) {
  std::vector<Ending> endings;
  for (const std::string& label : overview.verdict) {
    const Output* output = odds::findOutput(result, label);
    // The odds of an output that only some plays record are not those of a play.
    if (output == nullptr || !odds::isBool(*output) || !odds::isOnceAPlay(*output)) continue;
    const odds::Chance chance = chanceOfTrue(*output, result);
    endings.push_back({fmt::format("{} ({})", label, percentage(chance)), chance.p, rangeOf(chance),
                       chance.always && chance.records == 0 && chance.unresolved == 0});
  }
  if (endings.empty()) return {};
  // Rounding must not decide the order of equal chances.
  std::ranges::stable_sort(endings, std::greater(),
                           [](const Ending& each) { return std::round(each.p * 1e9); });
  // Nothing can then be said of how the endings compare.
  if (endings.size() < overview.verdict.size()) endings.resize(1);
  const Ending& first = endings[0];
  const auto isNearHalf = [](const Ending& each) {
    return each.range.low >= 0.45 && each.range.high <= 0.55;
  };
  const auto isLikely = [](const Ending& each) { return each.range.low > 0.5 + 1e-9; };
  if (endings.size() > 1 && isNearHalf(first) && isNearHalf(endings[1]))
    return fmt::format("It is close: {}, and {}.", first.words, endings[1].words);
  if (isLikely(first)) {
    // Allies win together.
    std::erase_if(endings, [&, often = howOften(first)](const Ending& each) {
      return !isLikely(each) || howOften(each) != often;
    });
    return fmt::format("{}, {}.", howOften(endings[0]), separated(endings, " and ", &Ending::words));
  }
  double unnamed = 1;
  for (const Ending& each : endings) unnamed -= each.p;
  // The plays that end in none of the named ways may be the likeliest of all.
  if (endings.size() == 1 || unnamed > first.p - 1e-9) {
    return first.range.high < 0.5 ? fmt::format("Less often than not, {}.", first.words)
                                  : fmt::format("It could go either way whether {}.", first.words);
  }
  if (first.range.low > endings[1].range.high + 1e-9)
    return fmt::format("The likeliest end is that {}.", first.words);
  return fmt::format("{}: {}, and {}.",
                     first.range.half() < 1e-9 ? "No one end is likeliest" : "These plays show no favourite",
                     first.words, endings[1].words);
}

}  // namespace oddsworth::view

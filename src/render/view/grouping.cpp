// How a result's outputs are shown, and which of them share a chart. Labels that end alike, such as a
// battle's "… wins", "… survives" and "… HP left", are taken for one question about several subjects.

#include <fmt/core.h>

#include <map>
#include <utility>

#include "questions/wording/figures.hpp"
#include "render/view/charts.hpp"
#include "render/view/outcomes.hpp"
#include "render/view/remarks.hpp"
#include "support/base/diagnostic.hpp"

namespace oddsworth::view {
namespace {

// An output that is this many times narrower than the chart cannot be made out in it.
constexpr double mostUnlikeSpans = 8;
constexpr std::size_t mostBesideTheirSpread = 4;
constexpr std::size_t mostInATitle = 3;

/// The whole words that end both, with the space before them.
std::string sharedEnding(const std::string& a, const std::string& b) {
  const std::string common(std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first.base(), a.end());
  const std::size_t space = common.find(' ');
  return space == std::string::npos || common.size() == std::min(a.size(), b.size()) ? ""
                                                                                     : common.substr(space);
}

struct Family {
  std::string ending;  ///< Empty for outputs that are only neighbours.
  std::vector<Shown> members;
};

std::vector<Family> familiesOf(const std::vector<Shown>& shown) {
  std::vector<Family> families;
  for (std::size_t first = 0, end = 0; first < shown.size(); first = end) {
    std::string ending = shown[first].name;
    for (end = first + 1; end < shown.size(); ++end) {
      const std::string shared = sharedEnding(end == first + 1 ? ending : "." + ending, shown[end].name);
      if (shared.size() < 2) break;
      ending = shared;
    }
    // "3d6 + 1" and "2d8 + 1" are not about one thing.
    const bool isWords = ending.find_first_of("0123456789") == std::string::npos;
    if (end == first + 1 || !isWords) ending.clear();
    if (!ending.empty() || families.empty() || !families.back().ending.empty()) families.push_back({ending});
    for (std::size_t i = first; i < end; ++i) families.back().members.push_back(shown[i]);
  }
  return families;
}

/// Neighbours in as few runs as let each member be made out on its run's axis.
std::vector<Family> runsOnOneAxis(const std::vector<Shown>& shown) {
  std::vector<Family> runs;
  Span all;
  double narrowest = HUGE_VAL;
  for (const Shown& each : shown) {
    Span own;
    for (const double share : {0.005, 0.995}) own.add(odds::quantile(*each.output, share).value_or(NAN));
    const double half = own.half() + (each.output->bins.empty() ? 0.5 : 0);
    all.add(own.low);
    all.add(own.high);
    narrowest = std::min(narrowest, half);
    if (runs.empty() || !(all.half() <= mostUnlikeSpans * narrowest)) {
      runs.emplace_back();
      all = own;
      narrowest = half;
    }
    runs.back().members.push_back(each);
  }
  return runs;
}

/// Too many curves for one chart may be several sets, as "faces: …" and "percent: …" are.
std::vector<Family> splitAtFirstWords(const Family& crowd) {
  const auto firstWord = [](const Shown& each) { return each.name.substr(0, each.name.find(' ')); };
  std::vector<Family> sets;
  for (const Shown& each : crowd.members) {
    if (sets.empty() || firstWord(sets.back().members[0]) != firstWord(each)) sets.emplace_back();
    sets.back().members.push_back(each);
  }
  const auto isSet = [](const Family& set) { return set.members.size() > 1; };
  return crowd.members.size() > mostSeries && std::ranges::all_of(sets, isSet) ? sets : std::vector{crowd};
}

/// Whether over half of the outcomes of each are outcomes of the other.
bool haveLikeOutcomes(const Output& a, const Output& b) {
  const std::size_t shared = a.rows.size() + b.rows.size() - outcomesOf({&a, &b}).size();
  return 2 * shared > std::max(a.rows.size(), b.rows.size());
}

std::string titleOf(const Family& family) {
  if (!family.ending.empty()) return family.ending.substr(1);
  const std::vector<Shown>& all = family.members;
  return all.size() <= mostInATitle ? separated(all, " · ", &Shown::name)
                                    : fmt::format("{} and {} others", all[0].name, all.size() - 1);
}

Listing listingOf(const Output& output, const Result& result, const Look& look) {
  const View view = look.view.value_or(View::Exactly);
  Listing listing{output.label,
                  methodOf(output),
                  statisticsOf(output, result, view == View::Summary),
                  caveatsOf(output, result),
                  {},
                  view,
                  odds::isNumeric(output)};
  if (odds::isBool(output)) {
    listing.lines = {{"", chanceOfTrue(output, result)}};
  } else if (view != View::Summary) {
    listing.lines = linesOf(output, result, view, look.allRows);
  }
  return listing;
}

class OutputAdder {
 public:
  OutputAdder(Document& document, const Look& look) : document_(document), look_(look) {}

  void addBools(const std::vector<Shown>& shown) {
    if (!look_.hasCharts()) {
      Chances chances;
      for (const Shown& each : shown) chances.each.push_back(listingOf(*each.output, *each.result, look_));
      return document_.add(std::move(chances));
    }
    std::vector<Family> families = familiesOf(shown);
    if (families.size() == 1) families[0].ending.clear();
    for (std::size_t i = 0; i < families.size(); ++i) {
      // A lone chance, such as that of a draw, reads best beside the ones before it.
      const bool takesNext = i + 1 < families.size() && families[i + 1].members.size() == 1;
      if (takesNext) families[i].members.push_back(families[i + 1].members[0]);
      const std::string ending = families[i].ending;
      document_.add(gaugesOf(ending.empty() ? "Chances" : "Who" + ending, families[i].members));
      if (takesNext) ++i;
    }
  }

  void addNumbers(const std::vector<Shown>& shown) {
    if (!look_.hasCharts() || !look_.overlays) return addEach(shown);
    for (const Family& family : familiesOf(shown)) {
      if (!family.ending.empty() || family.members.size() > look_.mostCharts()) {
        addTogether(family);
        continue;
      }
      for (const Family& run : runsOnOneAxis(family.members)) {
        for (const Family& set : splitAtFirstWords(run)) addTogether(set);
      }
    }
  }

  void addOthers(const std::vector<Shown>& shown) {
    if (!look_.hasCharts() || !look_.overlays) return addEach(shown);
    for (auto first = shown.begin(), end = first; first != shown.end(); first = end) {
      const auto last = first + std::min<std::ptrdiff_t>(mostSeries, shown.end() - first);
      end = std::find_if_not(
          first + 1, last, [&](const Shown& each) { return haveLikeOutcomes(*first->output, *each.output); });
      const Family like{"", {first, end}};
      end == first + 1 ? addEach(like.members)
                       : document_.add(distributionOf(titleOf(like), like.members, look_));
    }
  }

 private:
  /// As curves over each other, or else as a box each. A page then has a chart of each as well.
  void addTogether(const Family& family) {
    const std::vector<Shown>& members = family.members;
    if (members.size() == 1) return addEach(members);
    const bool isSummary = look_.view == View::Summary;
    const bool isEachOnce =
        std::ranges::all_of(members, [](const Shown& each) { return odds::isOnceAPlay(*each.output); });
    const bool isOverlaid = !isSummary && isEachOnce && members.size() <= mostSeries;
    document_.add(isOverlaid ? distributionOf(titleOf(family), members, look_)
                             : spreadOf(titleOf(family), members));
    if (isSummary) return;
    if (members.size() > look_.mostCharts())
      return document_.say(
          fmt::format("{} draws each of these in full, and {} picks one.",
                      optionName("all_rows", look_.naming), optionName("only", look_.naming)),
          Tone::Faint);
    const bool wasDetail = document_.isAddingDetail;
    document_.isAddingDetail |= !look_.allRows && (isOverlaid || members.size() > mostBesideTheirSpread);
    addEach(members);
    document_.isAddingDetail = wasDetail;
  }

  void addEach(const std::vector<Shown>& shown) {
    for (const Shown& each : shown) {
      const Output& output = *each.output;
      const bool isNumber = odds::isNumeric(output);
      if (!look_.hasCharts() || !wasRecorded(output)) {
        document_.add(listingOf(output, *each.result, look_));
      } else if (isNumber && output.rows.size() == 1 && output.bins.empty() && methodOf(output) == "exact") {
        document_.add(Section{each.name,
                              {"when", "result", "how"},
                              {{"always", output.rows[0].value.toString(), "exact"}},
                              caveatsOf(output, *each.result),
                              "exact"});
      } else {
        document_.add(isNumber && look_.view == View::Summary ? spreadOf(each.name, {each})
                                                              : distributionOf(each.name, {each}, look_));
      }
    }
  }

  Document& document_;
  const Look& look_;
};

}  // namespace

void addOutputs(Document& document, const Result& result, const Look& look) {
  addOutputs(document, result, addressesOf(result.outputs), look);
  if (result.outputs.empty() && !result.goal) document.say("No play recorded any output.");
}

void addOutputs(Document& document, const Result& result, const std::vector<const Output*>& outputs,
                const Look& look) {
  enum class Sort { Bool, Number, Other };
  const auto sortOf = [](const Output& output) {
    return odds::isBool(output) ? Sort::Bool : odds::isNumeric(output) ? Sort::Number : Sort::Other;
  };
  OutputAdder adder(document, look);
  std::vector<Shown> run;
  const auto endRun = [&] {
    if (run.empty()) return;
    const Sort sort = sortOf(*run[0].output);
    sort == Sort::Bool     ? adder.addBools(run)
    : sort == Sort::Number ? adder.addNumbers(run)
                           : adder.addOthers(run);
    run.clear();
  };
  std::vector<Timeline> timelines = timelinesOf(result, look);
  std::map<const Output*, Timeline*> charted;
  for (Timeline& timeline : timelines) {
    for (const Output* output : timeline.outputs) charted[output] = &timeline;
  }
  for (const Output* each : outputs) {
    const Output& output = *each;
    const auto found = charted.find(&output);
    if (found != charted.end() || (!run.empty() && sortOf(*run[0].output) != sortOf(output))) endRun();
    if (found == charted.end()) {
      run.push_back({output.label, &output, &result});
    } else if (!std::exchange(found->second->outputs, {}).empty()) {
      addTimeline(document, std::move(found->second->chart), look);
    }
  }
  endRun();
}

}  // namespace oddsworth::view

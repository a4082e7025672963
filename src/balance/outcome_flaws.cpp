#include <fmt/core.h>

#include <algorithm>

#include "balance/survey.hpp"
#include "balance/targets.hpp"
#include "report/figures.hpp"
#include "study/statistics.hpp"

namespace oddsworth::balance {
namespace {

using Form = ir::Type::Form;
using Kind = Finding::Kind;

// An enum with more members than this is a catalogue, of which a play is expected to use few.
constexpr std::size_t mostMembers = 16;

bool isRecorded(const Output* output) {
  return output != nullptr && (!output->rows.empty() || !output->bins.empty());
}

/// A Text that is put together from a roll, such as "hit for 7", is no more an outcome to aim at than the 7
/// is.
bool isWrittenOut(const ir::Rules& rules, const Value& value) {
  return value.kind() == Value::Kind::Text &&
         std::find(rules.texts.begin(), rules.texts.end(), value.text()) != rules.texts.end();
}

/// The outcomes that the rules name: both Bools, an enum's members, and the Texts written in them that any
/// setting gives.
std::vector<Measure> namedOutcomes(const Survey& survey) {
  std::vector<Measure> outcomes;
  for (const Measure& measure : survey.measures) {
    if (measure.kind == Measure::Kind::Goal || !survey.isOpenToChance(measure)) continue;
    const ir::OutputSite& site = survey.rules.outputs[study::sitesGiving(survey.rules, measure.label)[0]];
    const ir::Type& type = *site.type;
    if (!survey.isNarrowed && !survey.rules.sources.isUsers(site.span)) continue;
    if (measure.kind == Measure::Kind::Mean && type.form == Form::Bool) {
      for (const bool truth : {true, false})
        outcomes.push_back(chanceOfOutcome(measure.label, Value::ofBool(truth)));
    } else if (measure.kind == Measure::Kind::Chance &&
               (survey.isNarrowed || isWrittenOut(survey.rules, measure.value))) {
      outcomes.push_back(measure);
    } else if (measure.kind == Measure::Kind::Chance && type.form == Form::Enum &&
               type.members.size() <= mostMembers &&
               (outcomes.empty() || outcomes.back().label != measure.label)) {
      for (std::size_t i = 0; i < type.members.size(); ++i) {
        outcomes.push_back(
            chanceOfOutcome(measure.label, Value::ofEnum(type.members[i], static_cast<Slot>(i))));
      }
    }
  }
  return outcomes;
}

std::string alsoAt(const Survey& survey, const Trials& places) {
  if (places.size() == 1) return "";
  if (places.size() == 2) return ", nor" + survey.placeOf(*places[1]);
  if (places.size() == 3) return ", nor" + survey.placeOf(*places[1]) + ", nor" + survey.placeOf(*places[2]);
  return fmt::format(", nor at {} more of the {} settings tried", places.size() - 1, survey.trials.size());
}

/// `seenAt` tells whether a trial shows the thing, or nothing if the question does not arise there.
template <class SeenAt>
void findImpossible(const Survey& survey, const std::string& label, const std::string& thing, SeenAt seenAt,
                    Findings& findings) {
  Trials ruledOut;
  std::size_t unseen = 0;
  std::uint64_t plays = 0;
  for (Trial* trial : survey.trials) {
    if (seenAt(*trial).value_or(true)) continue;
    const Output* output = study::findOutput(trial->result(), label);
    const bool isSampled = output != nullptr ? output->method != Method::Exact : trial->isSampled();
    // What lies in a tail that was cut is only very rare.
    if (!isSampled && output != nullptr && output->unresolved > 0) continue;
    if (!isSampled) ruledOut.push_back(trial);
    plays += trial->plays();
    ++unseen;
  }
  Finding finding{.kind = Kind::Impossible, .subject = label, .line = survey.lineOfLabel(label)};
  const std::string anywhere =
      survey.trials.size() > 1 ? fmt::format(", at any of the {} settings tried", survey.trials.size()) : "";
  if (ruledOut.size() == survey.trials.size()) {
    finding.message = fmt::format("{} can never happen{}.", thing, anywhere);
  } else if (!ruledOut.empty()) {
    const std::string place = survey.placeOf(*ruledOut[0]);
    finding.at = survey.settingsAt(*ruledOut[0]);
    finding.message = fmt::format("{} cannot happen{}{}.", thing,
                                  place.empty() ? " as the knobs are set" : place, alsoAt(survey, ruledOut));
  } else if (unseen == survey.trials.size()) {
    finding.message = fmt::format("{} never happened in {} plays{}, so it is impossible or very rare.", thing,
                                  report::withCommas(plays), anywhere);
    finding.isSampled = true;
  } else {
    return;
  }
  findings.push_back(std::move(finding));
}

void findEndless(const Survey& survey, Findings& findings) {
  for (const Trial* trial : survey.trials) {
    const Result& result = trial->result();
    double unfinished = 0;
    for (const Output& output : result.outputs) {
      if (output.method == Method::Simulate) unfinished = std::max(unfinished, output.unresolved);
    }
    const bool isProved = result.endless > 0.0;
    if (!isProved && (unfinished == 0 || result.endless)) continue;
    findings.push_back(
        {Kind::Endless, "play", survey.settingsAt(*trial),
         isProved
             ? fmt::format("A play may never end{}: the chance of that is {}.", survey.placeOf(*trial),
                           report::percentage(*result.endless))
             : fmt::format("A play may never end{}: {:.0f} of {} were still going when their steps ran out.",
                           survey.placeOf(*trial), unfinished * static_cast<double>(trial->plays()),
                           report::withCommas(trial->plays())),
         0, !isProved});
    return;
  }
}

}  // namespace

void findOutcomeFlaws(const Survey& survey, Findings& findings) {
  for (const Measure& outcome : namedOutcomes(survey)) {
    const auto seenAt = [&](const Trial& trial) -> std::optional<bool> {
      const Output* output = study::findOutput(trial.result(), outcome.label);
      if (!isRecorded(output)) return std::nullopt;
      return study::chanceOf(*output, trial.result(), outcome.test, outcome.value).found;
    };
    // A test that is certain at the far end of a knob's range is how difficulty is meant to work.
    if (outcome.value.kind() == Value::Kind::Bool && !survey.isNarrowed && seenAt(*survey.home) == true)
      continue;
    findImpossible(survey, outcome.label, "`" + outcome.text + "`", seenAt, findings);
  }
  std::vector<std::string> labels;
  for (const ir::OutputSite& site : survey.rules.outputs) {
    const std::string& label = site.pieces[0];
    if (survey.isNarrowed || !site.labelTypes.empty() || !survey.rules.sources.isUsers(site.span) ||
        std::count(labels.begin(), labels.end(), label) > 0) {
      continue;
    }
    labels.push_back(label);
    const auto records = [&](const Trial* trial) {
      return isRecorded(study::findOutput(trial->result(), label));
    };
    if (std::any_of(survey.trials.begin(), survey.trials.end(), records)) continue;
    findImpossible(
        survey, label, "The output `" + label + "`", [](const Trial&) { return std::optional(false); },
        findings);
  }
  findEndless(survey, findings);
}

}  // namespace oddsworth::balance

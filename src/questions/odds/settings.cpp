#include "questions/odds/settings.hpp"

#include <fmt/core.h>

#include "questions/odds/odds.hpp"
#include "questions/wording/estimates.hpp"
#include "support/base/commas.hpp"

namespace oddsworth::odds {
namespace {

std::vector<Axis> defaultAxes(const ir::Rules& rules, const Options& options) {
  std::vector<Axis> axes;
  const ir::KnobSite* ofAModule = nullptr;
  for (std::size_t knob = 0; knob < rules.knobs.size(); ++knob) {
    const ir::KnobSite& site = rules.knobs[knob];
    if (site.range.size() < 2 || isNamed(options.set, site.name)) continue;
    if (rules.sources.isUsers(site.span)) {
      axes.push_back({knob, site.range});
    } else if (ofAModule == nullptr) {
      ofAModule = &site;
    }
  }
  if (!axes.empty()) return axes;
  if (ofAModule != nullptr) {
    refuse(Cause::NothingToAsk, "none of your own knobs has a range to sweep",
           Hint(Remedy{"name a module's knob, as in {}", "vary", "", ofAModule->name})
               .then(", or ", "give a knob a range in the rules with `in`"));
  }
  refuse(Cause::NothingToAsk, "there is nothing to sweep",
         rules.knobs.empty()
             ? Hint("give the rules a knob with a range, such as `knob bonus = 2 in 0..5`")
             : Hint(Remedy{"say which values to try, as in {}", "vary", "...", rules.knobs[0].name})
                   .then(", or ", "give a knob a range in the rules with `in`"));
}

std::size_t countSettings(const ir::Rules& rules, const std::vector<Axis>& axes) {
  double count = 1;
  std::string factors;
  for (const Axis& axis : axes) {
    count *= static_cast<double>(axis.values.size());
    factors += fmt::format("{}{} of `{}`", factors.empty() ? "" : " times ", axis.values.size(),
                           rules.knobs[axis.knob].name);
  }
  if (count <= mostSettings) return static_cast<std::size_t>(count);
  throw Error(Error::Kind::Limit,
              diagnose(Cause::TooLarge,
                       fmt::format("this sweep has {:.15g} settings, and the most allowed is {}", count,
                                   withCommas(mostSettings)),
                       Hint("that is " + factors)
                           .then("\n", Remedy{"name fewer knobs with {}", "vary"})
                           .then(", or ", "use a larger `step`")));
}

}  // namespace

Grid::Grid(const ir::Program& program, const std::vector<KnobText>& vary, const Options& options)
    : program_(program) {
  onDeepStacks(1, [&] {
    base_ = setKnobs(program, options.set, interner_);
    axes_ =
        vary.empty() ? defaultAxes(*program.rules, options) : namedAxes(program, vary, options, interner_);
  });
  size_ = countSettings(*program.rules, axes_);
}

std::vector<std::string> Grid::swept() const {
  std::vector<std::string> names;
  for (const Axis& axis : axes_) names.push_back(program_.rules->knobs[axis.knob].name);
  return names;
}

ir::KnobValues Grid::at(std::size_t index) const {
  ir::KnobValues knobs = base_;
  for (auto axis = axes_.rbegin(); axis != axes_.rend(); ++axis) {
    knobs[axis->knob] = axis->values[index % axis->values.size()];
    index /= axis->values.size();
  }
  return knobs;
}

Answer Grid::answerAt(std::size_t index, const Sites& sites, const Options& options, const SharedCode& shared,
                      RemoteWorkers* helpers) const {
  shared.budget().check();
  const ir::KnobValues knobs = at(index);
  try {
    Answer found = answer(shared, knobs, sites, options, {helpers, index});
    if (found.interrupted) throw interruption();
    return found;
  } catch (const Error& error) {
    if (error.diagnostics()[0].cause != Cause::Assertion) throw;
    return {.ruledOut = error.diagnostics()[0]};
  }
}

std::vector<Setting> Grid::variedAt(std::size_t index) const {
  const std::vector<Setting> knobs = describeKnobs(*program_.rules, at(index));
  std::vector<Setting> varied;
  for (const Axis& axis : axes_) varied.push_back(knobs[axis.knob]);
  return varied;
}

Error Grid::metAt(std::size_t index, const Error& error) const {
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  diagnostics[0].related.push_back(
      diagnose(Cause::Status, "the sweep had reached " + wording::wordsFor(variedAt(index))));
  return {error.kind(), std::move(diagnostics)};
}

}  // namespace oddsworth::odds

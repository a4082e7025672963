#include "oddsworth/model.hpp"

#include "app/api/reading.hpp"
#include "language/syntax/characters.hpp"
#include "questions/balance/balance.hpp"
#include "questions/measures/labels.hpp"
#include "questions/measures/measure_parser.hpp"
#include "questions/odds/entries.hpp"
#include "questions/odds/odds.hpp"
#include "questions/playtest/playtest.hpp"
#include "questions/rating/rating.hpp"
#include "support/base/budget.hpp"
#include "support/base/collections.hpp"
#include "support/base/threads.hpp"

namespace oddsworth {

struct Model::Compiled : api::Compilation {
  using Compilation::Compilation;
  odds::Digest digest;
  Origin origin;
};

Model::Model(const Source& source, const FileReader& readFile, const Limits& limits) {
  const BudgetInForce budget(
      {.timeLimit = limits.timeLimit, .memoryLimit = limits.memoryLimit, .cancel = limits.cancel});
  odds::Digest digest;
  digest.add(std::to_string(static_cast<int>(source.dialect)));
  digest.add(source.text);
  Origin origin{{{source.name, syntax::decode(source.text)}}};
  const auto readAndDigest = [&](const std::string& from, const std::string& path) {
    std::optional<Source> found = readFile ? readFile(from, path) : std::nullopt;
    if (!found) return found;
    digest.add(found->text);
    if (path.ends_with(".odds")) {
      addOnce(origin.rules, {found->name, syntax::decode(found->text)});
    } else {
      addOnce(origin.data, found->name);
    }
    for (const Source& sheet : found->joined) {
      digest.add(sheet.text);
      addOnce(origin.data, sheet.name);
      for (const auto& [field, heading] : sheet.columns) digest.add(field + "=" + heading);
    }
    for (const auto& [field, heading] : found->columns) digest.add(field + "=" + heading);
    return found;
  };
  std::shared_ptr<Compiled> made;
  onDeepStacks(1, [&] { made = std::make_shared<Compiled>(source, readAndDigest); });
  made->digest = digest;
  made->origin = std::move(origin);
  compiled_ = std::move(made);
}

const api::Compilation& api::Inside::compilation(const Model& model) { return *model.compiled_; }
std::string api::Inside::digest(const Model& model) { return model.compiled_->digest.text(); }

Origin Model::origin() const { return compiled_->origin; }

std::string Model::dump(DumpStage stage, const Options& options) const {
  return odds::dump(*compiled_->pose(options).program, stage, options);
}

std::vector<Knob> Model::knobs() const { return api::knobsOf(compiled_->rules()); }

std::vector<std::string> Model::labels() const { return odds::knownLabels(compiled_->rules()); }

Report Model::run(const Options& options) const { return compiled_->run(options); }

Report Model::sweep(const std::vector<KnobText>& vary, const Options& options, const Journal& journal) const {
  const api::Posed posed = compiled_->pose(options, vary, api::Counts::Varied);
  return odds::sweep(*posed.program, posed.vary, posed.options, journal, compiled_->digest.text());
}

Tuning Model::tune(const std::vector<KnobText>& vary, const std::vector<Target>& targets,
                   const Options& options) const {
  const api::Posed posed = compiled_->pose(options, vary, api::Counts::Varied);
  return balance::tune(*posed.program, posed.vary, targets, posed.options);
}

Weights Model::weights(const std::optional<Measure>& measure, const WeightOptions& wanted,
                       const Options& options) const {
  std::vector<KnobText> named = wanted.steps;
  named.push_back({wanted.unit});
  return compiled_->ask(
      options, named, [&](const auto& program) { return balance::weigh(program, measure, wanted, options); });
}

Comparison Model::compare(const Model& second, const std::vector<KnobText>& against,
                          const std::vector<Measure>& measures, const Options& options) const {
  return second.compiled_->ask(options, against, [&](const auto& other) {
    if (second.compiled_ == compiled_) return balance::compare(other, other, against, measures, options);
    return balance::compare(*compiled_->pose(options).program, other, against, measures, options);
  });
}

Review Model::check(const std::vector<KnobText>& vary, const std::vector<Measure>& measures,
                    const Options& options) const {
  const api::Posed posed = compiled_->pose(options, vary, api::Counts::Varied);
  return balance::check(*posed.program, posed.vary, measures, posed.options);
}

Playtest Model::playtest(const std::vector<KnobText>& vary, const Options& options) const {
  return compiled_->ask(options, vary,
                        [&](const auto& program) { return playtest::test(program, vary, options); });
}

Ratings Model::rate(const RateOptions& wanted, const Options& options) const {
  return compiled_->ask(options, {},
                        [&](const auto& program) { return rating::rate(program, wanted, options); });
}

Target Model::target(const Measure& measure, std::string_view text) const {
  return balance::readTarget(compiled_->rules(), measure, text);
}

Report Model::solve(const StrategyOptions& wanted, const Options& options) const {
  return compiled_->ask(options, {},
                        [&](const auto& program) { return odds::solve(program, wanted, options); });
}

Report Model::trace(std::uint64_t play, const Options& options) const {
  return compiled_->ask(options, {},
                        [&](const auto& program) { return odds::trace(program, play, options); });
}

Report Model::trace(const Measure& where, const Options& options) const {
  return compiled_->ask(options, {},
                        [&](const auto& program) { return odds::trace(program, where, options); });
}

Measure Model::measure(std::string_view text) const { return odds::parseMeasure(compiled_->rules(), text); }

}  // namespace oddsworth

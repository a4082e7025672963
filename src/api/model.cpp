#include "oddsworth/model.hpp"

#include <algorithm>

#include "api/inside.hpp"
#include "balance/balance.hpp"
#include "base/bounds.hpp"
#include "base/budget.hpp"
#include "base/threads.hpp"
#include "oddsworth/oddsworth.hpp"
#include "report/letters.hpp"
#include "study/entries.hpp"
#include "study/labels.hpp"
#include "study/measure_parser.hpp"
#include "study/study.hpp"
#include "syntax/characters.hpp"

namespace oddsworth {
namespace {

/// The engines keep a budget of their own. This one is for the stages before them.
class Bounded {
 public:
  explicit Bounded(const Options& options) : budget_(options) {}

 private:
  Budget budget_;
  InForce inForce_{&budget_};
};

std::string printableLines(std::string_view text) {
  std::string shown;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    shown.append(report::printable(text.substr(0, end))) += '\n';
  return shown + report::printable(text);
}

template <class Item>
void addOnce(std::vector<Item>& items, Item item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(std::move(item));
}

}  // namespace

struct Model::Compiled : api::Compilation {
  using Compilation::Compilation;
  study::Digest digest;
  Origin origin;
  api::Bundle bundle;
};

Model::Model(const Source& source, const FileReader& readFile, const Options& limits) {
  const Bounded bounded(limits);
  study::Digest digest;
  digest.add(version());
  digest.add(std::to_string(static_cast<int>(source.dialect)));
  digest.add(source.text);
  api::Bundle bundle{source};
  Origin origin{{{source.name, syntax::decode(source.text)}}};
  const auto readAndDigest = [&](const std::string& from, const std::string& path) {
    std::optional<Source> found = readFile ? readFile(from, path) : std::nullopt;
    if (!found) return found;
    digest.add(found->text);
    bundle.files.push_back({from, path, *found});
    if (path.ends_with(".odds")) {
      addOnce(origin.rules, {found->name, syntax::decode(found->text)});
    } else {
      addOnce(origin.data, found->name);
    }
    return found;
  };
  std::shared_ptr<Compiled> made;
  onDeepStacks(1, [&] { made = std::make_shared<Compiled>(source, readAndDigest); });
  made->digest = digest;
  made->origin = std::move(origin);
  made->bundle = std::move(bundle);
  compiled_ = std::move(made);
}

const api::Compilation& api::Inside::compilation(const Model& model) { return *model.compiled_; }
const api::Bundle& api::Inside::bundle(const Model& model) { return model.compiled_->bundle; }
std::string api::Inside::digest(const Model& model) { return model.compiled_->digest.text(); }

const Origin& Model::origin() const { return compiled_->origin; }

std::vector<Knob> Model::knobs() const { return api::knobsOf(compiled_->rules()); }

std::vector<std::string> Model::labels() const { return study::knownLabels(compiled_->rules()); }

Report Model::run(const Options& options) const {
  const Bounded bounded(options);
  return compiled_->run(options);
}

Report Model::sweep(const std::vector<KnobText>& vary, const Options& options, const Journal& journal) const {
  const Bounded bounded(options);
  return study::sweep(compiled_->program(), vary, options, journal, compiled_->digest.text());
}

Tuning Model::tune(const std::vector<KnobText>& vary, const std::vector<Target>& targets,
                   const Options& options) const {
  const Bounded bounded(options);
  return balance::tune(compiled_->program(), vary, targets, options);
}

Weights Model::weights(const std::optional<Measure>& measure, const WeightOptions& wanted,
                       const Options& options) const {
  const Bounded bounded(options);
  return balance::weigh(compiled_->program(), measure, wanted, options);
}

Comparison Model::compare(const Model& second, const std::vector<KnobText>& against,
                          const std::vector<Measure>& measures, const Options& options) const {
  const Bounded bounded(options);
  return balance::compare(compiled_->program(), second.compiled_->program(), against, measures, options);
}

Review Model::check(const std::vector<KnobText>& vary, const std::vector<Measure>& measures,
                    const Options& options) const {
  const Bounded bounded(options);
  return balance::check(compiled_->program(), vary, measures, options);
}

Target Model::target(const Measure& measure, std::string_view text) const {
  return balance::readTarget(compiled_->rules(), measure, text);
}

Report Model::solve(const StrategyOptions& wanted, const Options& options) const {
  const Bounded bounded(options);
  StrategyOptions safe = wanted;
  if (wanted.writeTable)
    safe.writeTable = [&](std::string_view rows) { wanted.writeTable(printableLines(rows)); };
  return study::solve(compiled_->program(), safe, options);
}

Report Model::trace(std::uint64_t play, const Options& options) const {
  const Bounded bounded(options);
  return study::trace(compiled_->program(), play, options);
}

Report Model::trace(const Measure& where, const Options& options) const {
  const Bounded bounded(options);
  return study::trace(compiled_->program(), where, options);
}

Measure Model::measure(std::string_view text) const { return study::parseMeasure(compiled_->rules(), text); }

}  // namespace oddsworth

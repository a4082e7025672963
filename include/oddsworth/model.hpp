#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oddsworth/balance.hpp"
#include "oddsworth/journal.hpp"
#include "oddsworth/measure.hpp"
#include "oddsworth/options.hpp"
#include "oddsworth/playtest.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth {

/// `Auto` is our own language, or AnyDice when the name ends in `.anydice` or only that makes sense of the
/// text.
enum class Dialect { Auto, AnyDice, Roll20, Foundry, Avrae };

/// The text of some rules.
struct Source {
  std::string name;  ///< Shown in errors. For a file, its path.
  std::string text;  ///< The bytes as they were saved.
  Dialect dialect = Dialect::Auto;
  /// For a table: more sheets, each read by its own headings. A row replaces an earlier sheet's of its name.
  std::vector<Source> joined{};
  /// For a table: fields, each with the heading of the column that is to fill it.
  std::vector<std::pair<std::string, std::string>> columns{};
};

/// A dice roller's formulas as rules of our own. Throws `Error`.
std::string translate(const Source& source);

/// Finds the file that `use "path"` or `load` names in the source called `from`. Returns nothing if there is
/// none. A bundled module's table is asked for as `<spells.csv>`, and is kept if nothing is returned.
using FileReader = std::function<std::optional<Source>(const std::string& from, const std::string& path)>;

/// The `FileReader` for the disk, which looks beside `from`. Throws `Error` if the file cannot be read.
std::optional<Source> readBeside(const std::string& from, const std::string& path);

/// A setting that the rules leave open.
struct Knob {
  std::string name;
  Value value;                     ///< As the rules set it.
  std::vector<Value> range;        ///< The values that a sweep tries. May be empty.
  std::vector<Value> itemRange{};  ///< For a list: the values that `Model::tune` tries for each item.
};

/// What the rules become on their way to an answer: the compiler's intermediate form, the exact engine's
/// plan, and the simulator's bytecode.
enum class DumpStage { Ir, Plan, Bytecode };

/// These are in ratings.hpp.
struct RateOptions;
struct Ratings;

/// No part of the API.
namespace api {
struct Inside;
}

/// Rules that have been checked, ready for questions. Cheap to copy, and safe to share between threads.
/// Every method throws `Error` when it cannot answer.
class Model {
 public:
  /// Without a `readFile`, the rules cannot reach any file. The limits do not carry over to questions.
  explicit Model(const Source& source, const FileReader& readFile = {}, const Limits& limits = {});

  /// In the order declared, with those of the modules that the rules use.
  std::vector<Knob> knobs() const;

  /// The labels of the outputs, in order. One that only a play can finish has `{...}` for each such part.
  std::vector<std::string> labels() const;

  /// What are the odds?
  Report run(const Options& options = {}) const;

  /// How do the odds change with the knobs? Each `KnobText` lists values, as in `10..20` or `Mail,Plate`, or
  /// has no text for the knob's own range. With none, the designer's own knobs that have a range and are
  /// not set are varied. A range inside a Text, as in `party vs 1..20 goblins`, is varied too.
  Report sweep(const std::vector<KnobText>& vary, const Options& options = {},
               const Journal& journal = {}) const;

  /// Which setting meets the targets, or with none, the rules' `expect` lines? `vary` is as for `sweep`,
  /// except that a Real knob takes any value in its range unless it is given a `step` or a list.
  Tuning tune(const std::vector<KnobText>& vary, const std::vector<Target>& targets,
              const Options& options = {}) const;

  /// What does a step of each knob do to the measure? By default that is the first `expect` line's, or the
  /// goal, or the first output that is a number.
  Weights weights(const std::optional<Measure>& measure, const WeightOptions& wanted = {},
                  const Options& options = {}) const;

  /// How does `second`, which may be this model, differ once `against` has set its knobs?
  Comparison compare(const Model& second, const std::vector<KnobText>& against,
                     const std::vector<Measure>& measures = {}, const Options& options = {}) const;

  /// Do the `expect` lines hold, and is anything amiss in the measures, or by default in any output?
  Review check(const std::vector<KnobText>& vary = {}, const std::vector<Measure>& measures = {},
               const Options& options = {}) const;

  /// Is the game fair, does skill count, and which options matter, when bots play it? With `vary`, which is
  /// as for `sweep`, each setting is tested. Being cancelled or running out of time keeps what was found.
  Playtest playtest(const std::vector<KnobText>& vary = {}, const Options& options = {}) const;

  /// How strong is each row of a table, on one scale? Being cancelled or running out of time keeps what was
  /// found.
  Ratings rate(const RateOptions& wanted, const Options& options = {}) const;

  /// What is the best play, and what does the tactic as written lose? With `Method::Simulate`, or under
  /// `Method::Auto` for a game that is too large, it is only estimated by looking ahead.
  Report solve(const StrategyOptions& wanted = {}, const Options& options = {}) const;

  /// What does one play look like? Plays count from 1, and are those that a simulation would make.
  Report trace(std::uint64_t play, const Options& options = {}) const;

  /// The first play that records a value that fits `where`, which is a chance or a Bool output.
  Report trace(const Measure& where, const Options& options = {}) const;

  /// Reads a measure, such as `hero wins`, `"damage" >= 10` or `median("rounds")`.
  Measure measure(std::string_view text) const;

  /// Reads what a measure should be, such as `60%`, `55%..65%`, `..5`, `max` or `min`; or a curve for its
  /// output, such as `2d6` or `1: 25%, 2: 75%`.
  Target target(const Measure& measure, std::string_view text) const;

  /// The files that the rules were read from, for `Style::origin`.
  Origin origin() const;

  /// The rules at that stage, for people who work on the engines. The text may change in any release.
  std::string dump(DumpStage stage, const Options& options = {}) const;

 private:
  friend struct api::Inside;
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace oddsworth

#pragma once

// From text in any dialect to something that can answer questions.

#include <optional>

#include "app/api/posing.hpp"
#include "dialects/anydice/anydice.hpp"
#include "language/compiler/compile.hpp"
#include "oddsworth/model.hpp"
#include "support/base/remote_workers.hpp"

namespace oddsworth::api {

/// The one that was named, or that the file's name gives away.
Dialect dialectOf(const Source& source);
/// `readFile` must outlive it.
compiler::FileReader forCompiler(const FileReader& readFile);

/// Rules of our own, which a roller's formula becomes too, or else an AnyDice program.
class Compilation {
 public:
  /// Throws `Error`. Needs a deep stack.
  Compilation(const Source& source, const FileReader& readFile);

  /// Throws an `Error` for an AnyDice program, which has no plays and no knobs.
  const ir::Program& program() const;
  Posed pose(const Options& options, const std::vector<KnobText>& named = {},
             Counts counts = Counts::Literal) const {
    return poser_.pose(program(), named, options, counts);
  }
  /// What `question` makes of the program, for one that varies no count.
  template <class Question>
  auto ask(const Options& options, const std::vector<KnobText>& named, const Question& question) const {
    const Posed posed = pose(options, named);
    try {
      return question(*posed.program);
    } catch (const Error& error) {
      rethrowBlamingRanges(error, rules(), options);
    }
  }
  /// At least the labels.
  const ir::Rules& rules() const { return script_ ? script_->outline() : *program_.rules; }
  Report run(const Options& options, RemoteWorkers* workers = nullptr) const;
  bool isAnyDice() const { return script_.has_value(); }

 private:
  void recognise(const Source& source);

  ir::Program program_;
  Poser poser_;
  std::optional<anydice::Script> script_;
  bool recognised_ = false;
};

std::vector<Knob> knobsOf(const ir::Rules& rules);

/// What a cluster needs from a model, and the public API does not promise.
struct Inside {
  static const Compilation& compilation(const Model& model);
  /// A hash of the rules and their files, which names a sweep's journal.
  static std::string digest(const Model& model);
};

}  // namespace oddsworth::api

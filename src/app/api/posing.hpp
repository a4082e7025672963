#pragma once

// A question may name knobs that the rules do not declare: the cells of their tables, and the counts in a
// Text. The rules are then compiled again with those, so that nothing beneath this tells them from the
// others.

#include <memory>
#include <mutex>
#include <vector>

#include "ir/core/program.hpp"
#include "oddsworth/options.hpp"

namespace oddsworth::api {

/// Whether a range inside a Text is varied.
enum class Counts : bool { Literal, Varied };

/// A question, and rules that have every knob that it names.
struct Posed {
  std::shared_ptr<const ir::Program> program;
  std::vector<KnobText> vary;
  Options options;
};

/// Safe to share between threads.
class Poser {
 public:
  /// `program` is the same each time, and must outlive the answer. `named` are the knobs to vary, to step or
  /// to change for one side. Throws `Error`.
  Posed pose(const ir::Program& program, std::vector<KnobText> named, Options options, Counts counts) const;

 private:
  // A cluster's worker and a loop in Python ask the same again and again.
  mutable std::mutex mutex_;
  mutable std::string lastAdded_;
  mutable std::shared_ptr<const ir::Program> last_;
};

/// Throws the error, after one that says so if a range inside a Text is likely to have caused it.
[[noreturn]] void rethrowBlamingRanges(const Error& error, const ir::Rules& rules, const Options& options);

}  // namespace oddsworth::api

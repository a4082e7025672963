#pragma once

// The settings of a sweep, numbered so that the last knob changes fastest.

#include <string>
#include <vector>

#include "questions/odds/knob_values.hpp"
#include "questions/odds/question.hpp"

namespace oddsworth::odds {

class Grid {
 public:
  /// With nothing to vary, it varies each of the designer's own knobs that has a range. Throws `Error`.
  Grid(const ir::Program& program, const std::vector<KnobText>& vary, const Options& options);

  std::size_t size() const { return size_; }
  std::vector<std::string> swept() const;
  ir::KnobValues at(std::size_t index) const;
  /// The knobs that are swept, at that setting.
  std::vector<Setting> variedAt(std::size_t index) const;

  /// A setting that is interrupted has no answer. Needs a deep stack.
  Answer answerAt(std::size_t index, const Sites& sites, const Options& options, const SharedCode& shared,
                  RemoteWorkers* helpers) const;

  /// The error, with a note of the setting that brought it about.
  Error metAt(std::size_t index, const Error& error) const;

 private:
  const ir::Program& program_;
  Interner interner_;
  ir::KnobValues base_;
  std::vector<Axis> axes_;
  std::size_t size_ = 0;
};

}  // namespace oddsworth::odds

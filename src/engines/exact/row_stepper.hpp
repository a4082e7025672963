#pragma once

// The transition function for a stretch of states at once, in which one number goes up in even steps. The
// stretch is cut short wherever a test would change its answer, or a value would leave its line. What the
// `RangeMachine` gives up on is left to the `Stepper`, for the first state alone.

#include "engines/exact/range_machine.hpp"

namespace oddsworth::exact {

/// A value in each state of a stretch. Only an Int has a slope.
struct Line {
  static constexpr Slot largest = Term::largest;
  static constexpr Slot steepest = Term::steepest;

  Slot start = 0;
  Slot slope = 0;

  /// Nothing can overflow along a stretch of such a line.
  bool isModest() const {
    return start < largest && start > -largest && slope <= steepest && slope >= -steepest;
  }
};

class RowStepper final : RangeMachine {
 public:
  static constexpr Slot longest = Slot{1} << 16;

  RowStepper(Stepper& stepper, math::Meter& meter);

  /// As `Stepper::resume`, for at most `count` states. It gives `tooLarge` for a step that adds to a total
  /// too.
  std::uint32_t resume(std::uint32_t stop, const Line* key, const Line* results, Slot count);

  /// How many of the states went this way.
  Slot count() const { return range_[0].high + 1; }
  const Line* key() const { return key_.data(); }
  const std::vector<Stepper::Record>& records() const { return records_; }
  const Line* recorded(const Stepper::Record& record) const { return recorded_.data() + record.first; }

 private:
  Term termOf(Line line);
  Line lineOf(Kind kind, Term term);
  bool record(const vm::Instruction& instruction) override;
  std::uint32_t resumeAlone(std::uint32_t stop, const Line* key, const Line* results);

  math::Meter& meter_;
  std::vector<Line> key_;
  std::vector<Stepper::Record> records_;
  std::vector<Line> recorded_;
  std::vector<Slot> slots_;
};

}  // namespace oddsworth::exact

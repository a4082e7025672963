#pragma once

// The transition function for a stretch of states at once, in which one number goes up in even steps. It runs
// the plan's code on the first of them, as in concolic execution, keeping each value as a start and a slope.
// The stretch is cut short wherever a test would change its answer, or a value would leave its line. Code
// that makes lists, calls or fails is left to the `Stepper`, for the first state alone.

#include "engines/exact/stepper.hpp"
#include "support/values/heap.hpp"

namespace oddsworth::exact {

/// A value in each state of a stretch. Only an Int has a slope.
struct Line {
  static constexpr Slot largest = Slot{1} << 40;
  static constexpr Slot steepest = Slot{1} << 20;

  Slot start = 0;
  Slot slope = 0;

  /// Nothing can overflow along a stretch of such a line.
  bool isModest() const {
    return start < largest && start > -largest && slope <= steepest && slope >= -steepest;
  }
};

class RowStepper {
 public:
  static constexpr Slot longest = Slot{1} << 16;

  RowStepper(Stepper& stepper, std::uint32_t function, math::Meter& meter);

  /// As `Stepper::resume`, for at most `count` states. It gives `tooLarge` for a step that adds to a total
  /// too.
  std::uint32_t resume(std::uint32_t stop, const Line* key, const Line* results, Slot count);

  /// How many of the states went this way.
  Slot count() const { return further_ + 1; }
  const Line* key() const { return key_.data(); }
  const std::vector<Stepper::Record>& records() const { return records_; }
  const Line* recorded(const Stepper::Record& record) const { return recorded_.data() + record.first; }

 private:
  struct Value : Line {
    std::uint64_t step = 0;  // It is stale unless it was set in this one.
  };
  struct StopNode {
    const ir::Node* node = nullptr;
    ir::Ids columns;
  };

  std::optional<std::uint32_t> run(const ir::Node* node);
  const ir::Node* jump(const ir::Node& node);
  const ir::Node* startTurn(const ir::Node& loop);
  void pass(const ir::Ids& from, std::size_t first, const ir::Id* to);
  bool read(const ir::Ids& ids, std::vector<Line>& lines) const;
  bool evaluate(const ir::Node& node);
  std::optional<Line> alongLine(ir::Op op, Line a, Line b);
  bool isNegative(Line line);
  std::uint32_t resumeAlone(std::uint32_t stop, const Line* key, const Line* results);

  Stepper& stepper_;
  const ir::Function& function_;
  std::uint32_t firstStop_;
  math::Meter& meter_;
  Heap heap_;
  std::vector<StopNode> stops_;
  std::vector<const ir::Node*> owners_;  // By label.
  std::vector<Value> values_;
  std::vector<Value> passing_;
  std::uint64_t step_ = 0;
  Slot further_ = 0;  // How many states after the first are still going the same way.
  std::vector<Line> key_;
  std::vector<Stepper::Record> records_;
  std::vector<Line> recorded_;
  std::vector<Slot> slots_;
};

}  // namespace oddsworth::exact

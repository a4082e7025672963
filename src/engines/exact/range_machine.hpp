#pragma once

// Runs the code from one stop to the next for a whole range of states at once, by concolic execution. It
// follows one state, but holds each number as "so many times that column, plus so much". Each test on such a
// number narrows the range to the states that would go the same way, and any other use pins the column to its
// one value. It gives up on a fault, a call, and all work that makes a list; the `Stepper` does those.
// `RowStepper` uses it with one column, and the solver's `game::RangeStepper` with one for each variable.

#include <optional>

#include "engines/exact/stepper.hpp"

namespace oddsworth::exact {

/// The least and the most that a column may hold.
struct Bounds {
  Slot low = 0;
  Slot high = 0;
};

/// What a column holds, times a slope, plus an offset.
struct Term {
  static constexpr std::int32_t constant = -1;  ///< Just the offset.
  /// Columns and offsets stay within the first, and slopes within the second, so no sum of two can overflow.
  static constexpr Slot largest = Slot{1} << 40;
  static constexpr Slot steepest = Slot{1} << 20;

  std::int32_t column = constant;
  std::int32_t slope = 1;
  Slot offset = 0;

  static Term known(Slot value) { return {constant, 1, value}; }
  static bool isSmall(Slot value) { return value >= -largest && value <= largest; }
};

/// How a list is written. A short one of numbers, such as the players' scores, may be spread over a column
/// for each.
struct Spelling {
  const Layout* layout = nullptr;  ///< Null unless it is spread.
  std::uint32_t length = 0;

  std::size_t slots() const { return std::size_t{length} * layout->stride; }
  friend bool operator==(const Spelling&, const Spelling&) = default;
};

class RangeMachine : vm::Recorder {
 protected:
  /// A `Term` of this column is a list of terms. Its offset is its place in `lists_`.
  static constexpr std::int32_t listOfTerms = -2;
  struct TermList {
    Spelling spelling;
    std::size_t first = 0;  ///< In `items_`.
  };

  explicit RangeMachine(Stepper& stepper);

  /// Goes on from a stop, whose registers have been filled in, until it comes to a `Stop` or a `Return`,
  /// which it returns. Null if it gives up, or `instructionsLeft_` runs out.
  const vm::Instruction* run(const vm::Pause& from);
  /// Whether a list like this may have an item changed, and so become a list of terms.
  virtual bool spreads(Spelling /*list*/) const { return false; }
  /// Is given each `Output` and `Earn`. False gives up.
  virtual bool record(const vm::Instruction& instruction) = 0;

  Slot valueOf(Term term) const {
    return term.column < 0 ? term.offset : values_[term.column] * term.slope + term.offset;
  }
  bool isKnown(Term term) const {
    return term.column < 0 || (!keepsSlopes_ && range_[term.column].low == range_[term.column].high);
  }
  Slot pin(Term term) {
    if (term.column >= 0) range_[term.column] = {values_[term.column], values_[term.column]};
    return valueOf(term);
  }
  /// Its layout and length, even if it is not spread.
  Spelling spellingOf(Term list);
  TermList copyOf(Term list);
  /// Of an instruction whose operands are listed.
  Term argumentOf(const vm::Instruction& instruction, std::size_t index) const {
    return registers_[bytecode_.operands[instruction.c + index]];
  }

  Stepper& stepper_;
  const Slot* values_ = nullptr;  ///< Of the columns, in the state that is followed.
  std::vector<Bounds> range_;
  std::vector<Term> registers_;
  std::vector<TermList> lists_;
  std::vector<Term> items_;
  std::uint64_t instructionsLeft_ = 0;
  bool keepsSlopes_ = false;  ///< Even of a column that is pinned. There must then be no other column.

 private:
  Slot slopeOf(Term term) const { return isKnown(term) ? 0 : term.slope; }
  bool isLess(Term a, Term b);
  bool isEqual(Term a, Term b);
  std::optional<Term> plus(Term a, Term b, Slot sign);
  std::optional<Term> times(Term a, Term b);
  std::optional<Term> divided(Term a, Term b, bool wantsRest);
  std::optional<Term> itemOf(Term list, Term index, std::size_t slot);
  std::optional<Term> resultOf(const vm::Instruction* pc);
  std::optional<Term> byMachine(const vm::Instruction* pc);
  std::optional<bool> jumps(const vm::Instruction* pc);
  bool perform(const vm::Instruction* pc);

  const vm::Bytecode& bytecode_;
  const ir::Function* function_ = nullptr;
  vm::Machine machine_;  // Does the work on values that are pinned.
};

}  // namespace oddsworth::exact

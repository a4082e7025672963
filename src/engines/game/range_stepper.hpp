#pragma once

// Runs the code from one stop to the next for a whole range of states at once, by concolic execution. It
// follows one state, but holds each number as "that column, plus so much". Each test on such a number narrows
// the range to the states that would go the same way, and any other use pins the column to its one value. It
// gives up on a fault, and on all work with lists but reading and changing items; the machine does those.

#include <functional>
#include <optional>

#include "engines/game/states.hpp"

namespace oddsworth::game {

/// The least and the most that a column may hold.
struct Bounds {
  Slot low = 0;
  Slot high = 0;
};

/// What a column of a flat key holds, plus an offset.
struct Term {
  static constexpr std::int32_t constant = -1;  ///< Just the offset.

  std::int32_t column = constant;
  Slot offset = 0;
};

class RangeStepper final : vm::Recorder {
 public:
  /// Where a step leads.
  struct Arrival {
    std::uint32_t form = States::noForm;  ///< None if the play is over.
    std::vector<Term> terms;
    double earned = 0;
  };

  /// Is told of a roll on the way, and its arguments. If it gives results, the step goes on with those.
  using Roller = std::function<std::optional<const Slot*>(std::uint32_t stop, const Slot* arguments)>;

  RangeStepper(exact::Stepper& stepper, States& states, std::uint64_t maxSteps);

  /// Starts a range around this state, which must last until the next call.
  void begin(std::uint32_t form, const Slot* flat);
  /// Narrows the range to the states in which the stop has the same argument.
  void pinArgument(std::size_t argument);
  /// Narrows it to the states that go the same way after these results. False if it gives up.
  bool step(const Slot* results, const Roller& roller, Arrival& arrival);
  const std::vector<Bounds>& range() const { return range_; }

 private:
  // A `Term` of this column is a list of terms. Its offset is its place in `lists_`.
  static constexpr std::int32_t listOfTerms = -2;
  struct TermList {
    Spelling spelling;
    std::size_t first = 0;  // In `items_`.

    std::size_t slots() const { return std::size_t{spelling.length} * spelling.layout->stride; }
  };

  Slot valueOf(Term term) const { return term.column < 0 ? term.offset : flat_[term.column] + term.offset; }
  bool isKnown(Term term) const {
    return term.column < 0 || range_[term.column].low == range_[term.column].high;
  }
  Slot pin(Term term);
  bool isLess(Term a, Term b);
  bool isEqual(Term a, Term b);
  std::optional<Term> plus(Term a, Term b, Slot sign);
  Spelling spellingOf(Term list);
  std::optional<Term> itemOf(Term list, Term index, std::size_t slot);
  TermList copyOf(Term list);
  std::optional<Term> resultOf(const vm::Instruction* pc);
  std::optional<bool> jumps(const vm::Instruction* pc);
  bool perform(const vm::Instruction* pc, Arrival& arrival);
  bool goesThrough(std::uint32_t stop, const Roller& roller);
  void arrive(std::uint32_t stop, Arrival& arrival);

  exact::Stepper& stepper_;
  States& states_;
  const vm::Bytecode& bytecode_;
  vm::Machine machine_;  // Does the arithmetic on numbers that are pinned.
  std::uint64_t longestRun_;
  const exact::StopShape* shape_ = nullptr;
  const Slot* flat_ = nullptr;
  std::vector<Bounds> range_;
  std::vector<Term> key_;
  std::vector<Term> registers_;
  std::vector<TermList> lists_;
  std::vector<Term> items_;
  std::size_t listsInKey_ = 0;
  std::size_t itemsInKey_ = 0;
  std::vector<Spelling> spellings_;
  std::vector<Slot> arguments_;
};

}  // namespace oddsworth::game

#pragma once

// Where an exact calculation spent its effort, and how to tell a designer.

#include "engines/exact/key_table.hpp"
#include "engines/exact/stepper.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth::exact {

class Profile {
 public:
  /// Each variable's values are counted all along if `detailed`, and otherwise only on giving up.
  Profile(const Stepper& stepper, bool detailed);

  void count(std::uint32_t stop, std::uint64_t states, std::uint64_t steps) {
    stops_[stop].states += states;
    stops_[stop].steps += steps;
  }
  /// Counts the values of each variable among these states, if they are the most yet seen at the stop.
  void inspect(std::uint32_t stop, const KeyTable& states, bool givingUp);
  bool isDetailed() const { return detailed_; }
  /// Says that a loop was followed in rows along the variable with this name.
  void noteRows(Span loop, std::uint32_t name);
  /// Says that one roll by itself had too many outcomes.
  void blameRoll(std::uint32_t stop) { blamed_ = blamed_.value_or(stop); }

  /// Says that all of a loop's states were found, but iterating over them did not converge in time.
  void blameLoop(Span span) { slowLoop_ = span; }

  Explanation explanation() const;
  /// Why it was too big, in one line.
  Diagnostic fallbackReason(bool isMemory) const;

 private:
  struct AtStop {
    std::uint64_t states = 0;
    std::uint64_t steps = 0;
    std::uint64_t inspected = 0;
    std::vector<Cost::Variable> variables;
  };

  std::vector<std::uint32_t> dearestFirst() const;
  std::string adviceFor(std::uint32_t stop) const;

  const Stepper& stepper_;
  const ir::Rules& rules_;
  bool detailed_;
  std::vector<AtStop> stops_;
  std::optional<std::uint32_t> blamed_;
  std::optional<Span> slowLoop_;
  plan::Techniques inRows_;
};

}  // namespace oddsworth::exact

#pragma once

// What the rules say about their answer, beside their outputs. Each of these needs a deep stack.

#include "runtime/play/executable.hpp"

namespace oddsworth::odds {

/// The rules cut down to the events of one kind, with every knob open. Any thread may use it.
class EventFinder {
 public:
  /// The budget must outlive it.
  EventFinder(const ir::Program& program, Event::Kind kind, const Budget& budget);

  /// The texts of those events in the first plays at this setting, each once and in order.
  std::vector<std::string> at(const ir::KnobValues& knobs) const;

 private:
  Event::Kind kind_;
  std::vector<std::size_t> knobs_;
  std::optional<runtime::Executable> code_;
  bool rolls_ = false;
};

inline std::vector<std::string> eventsOf(const ir::Program& program, const ir::KnobValues& knobs,
                                         Event::Kind kind, const Budget& budget) {
  return EventFinder(program, kind, budget).at(knobs);
}

/// What they say through `note`, from the texts of those events.
std::vector<Diagnostic> notesFrom(std::vector<std::string> texts);

/// What they ask for through `verdict`, `headline` and `tabulate`, if anything.
std::optional<Overview> overviewOf(const ir::Program& program, const ir::KnobValues& knobs,
                                   const Budget& budget);

}  // namespace oddsworth::odds

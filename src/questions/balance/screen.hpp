#pragma once

// Rules out settings without getting the rules ready for each. The rules are cut down to those `assert` lines
// that depend on the knobs alone, such as a budget of points, and what is left is compiled once, with the
// knobs as its input. Any other `assert` is met by the trial itself.

#include <optional>

#include "questions/balance/domain.hpp"
#include "questions/balance/influence.hpp"
#include "runtime/play/play.hpp"

namespace oddsworth::balance {

class Screen {
 public:
  /// The domains and the budget must outlive it.
  Screen(const ir::Program& program, const std::vector<Domain>& domains, const ir::KnobValues& base,
         const std::vector<Measure>& measures, const Options& options, const Budget& budget);

  bool allows(const Point& point);
  /// Whether some setting was let through because the asserts failed in another way, or took too long.
  bool wasUnsure() const { return wasUnsure_; }
  /// What it has cost so far, in the units of `Work`.
  double work() const { return work_; }
  /// Knobs that have a say in nothing that is measured, and in no other `assert`.
  const Knobs& idle() const { return idle_; }

 private:
  const std::vector<Domain>& domains_;
  std::optional<runtime::Executable> asserts_;
  std::optional<runtime::Play> play_;
  std::vector<Slot> slots_;
  Knobs idle_;
  double work_ = 0;
  bool wasUnsure_ = false;
};

}  // namespace oddsworth::balance

#pragma once

// Interval analysis: the least and the most that each Int can be, narrowed at each place by the tests that
// were passed on the way there. A list's interval holds every Int inside it. It knows nothing of how two
// numbers are related, and a bound that keeps moving in a loop is given up.

#include <cmath>
#include <functional>

#include "engines/plan/steps.hpp"

namespace oddsworth::plan {

/// The ends are whole numbers that a double holds exactly, or infinite.
struct Interval {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  bool isEmpty() const { return low > high; }
  friend bool operator==(const Interval&, const Interval&) = default;
};

using IntervalOf = std::function<Interval(Id)>;

/// Calls `visit` for each node that may be reached, in program order, with what is known of the values there.
/// Returns false, having called nothing, if the function has numbers so large that they might overflow.
bool visitWithIntervals(const Function& function,
                        const std::function<void(const Node&, const IntervalOf&)>& visit);

}  // namespace oddsworth::plan

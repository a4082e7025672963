#pragma once

// Capture and recapture: Chao's lower bound on the number of species, from how many states were met on just
// one random play and how many on just two. It sees little of the rare states, so it errs far on the low
// side.

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>

#include "support/values/slot.hpp"

namespace oddsworth::exact {

class Census {
 public:
  /// What it costs to count one meeting.
  static constexpr std::uint64_t workInAMeeting = 12;

  void beginPlay() { ++plays_; }
  /// The play has come to a state after `step` others, and following all its moves would take this much work.
  void meet(std::uint32_t stop, std::span<const Slot> key, std::size_t step, double work);
  /// The work that all the states are very likely to need, at the least.
  double work() const;

 private:
  struct Met {
    std::uint32_t plays = 0;
    std::uint32_t lastPlay = 0;
    std::size_t step = 0;  // The latest at which a play came to it.
    double work = 0;
  };

  boost::unordered_flat_map<std::uint64_t, Met> met_;
  std::uint32_t plays_ = 0;
};

}  // namespace oddsworth::exact

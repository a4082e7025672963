#include "engines/exact/census.hpp"

#include <algorithm>
#include <utility>

#include "engines/exact/key_table.hpp"

namespace oddsworth::exact {

void Census::meet(std::uint32_t stop, std::span<const Slot> key, std::size_t step, double work) {
  std::uint64_t hash = mixHash(0, stop + Slot{1});
  for (const Slot slot : key) hash = mixHash(hash, slot);
  Met& entry = met_[hash];
  if (std::exchange(entry.lastPlay, plays_) != plays_) ++entry.plays;
  entry.step = std::max(entry.step, step);
  entry.work = work;
}

double Census::work() const {
  double most = 0;
  // All plays start alike, and their early meetings would hide how seldom they meet later. So the states from
  // several depths on are estimated by themselves.
  for (const std::size_t depth : {0, 3, 5, 6, 7, 8, 9, 12, 16, 24, 48, 96}) {
    // States count by their work. Plays that meet stay together for a while, so `twice` is noisy, and is
    // padded by two whole plays to keep the estimate low.
    double once = 0;
    double workOnce = 0;
    double twice = 0;
    for (const auto& [hash, entry] : met_) {
      if (entry.step < depth) continue;
      once += entry.plays == 1 ? 1 : 0;
      workOnce += entry.plays == 1 ? entry.work : 0;
      twice += entry.plays == 2 ? 1 : 0;
    }
    constexpr double fewestMeetings = 50;
    if (once == 0) continue;
    const double padding = std::clamp(2 * once / plays_, 4.0, fewestMeetings);
    most = std::max(most, workOnce * std::min(once / (4 * (twice + padding)),
                                              static_cast<double>(plays_) * plays_ / fewestMeetings));
  }
  return most;
}

}  // namespace oddsworth::exact

#pragma once

// Gives up early on rules that have far too many states, so that `auto` need not spend its whole budget
// before it simulates. Now and then it takes a `Census` of some plays, which are random but the same on every
// computer.

#include "math/probability/meter.hpp"

namespace oddsworth::exact {

template <class W>
class Engine;

template <class W>
class Foresight {
 public:
  Foresight(Engine<W>& engine, math::Meter& meter, bool looks)
      : engine_(engine), meter_(meter), nextLook_(looks ? meter.work() + firstLook : UINT64_MAX) {}

  /// Is called before a state at this stop is followed by itself. Throws an `Obstacle` if the meter is very
  /// likely to run out.
  void notice(std::uint32_t stop) {
    if (meter_.work() >= nextLook_) [[unlikely]] {
      look(stop);
    }
  }

 private:
  /// About a thirtieth of a second.
  static constexpr std::uint64_t firstLook = 1'000'000;

  void look(std::uint32_t stop);

  Engine<W>& engine_;
  math::Meter& meter_;
  std::uint64_t nextLook_;
  bool isLooking_ = false;
};

}  // namespace oddsworth::exact

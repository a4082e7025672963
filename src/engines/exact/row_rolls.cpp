#include "engines/exact/row_rolls.hpp"

#include <algorithm>
#include <bit>

namespace oddsworth::exact {
namespace {

bool isSameWeight(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
}

// Makes `left` cover `right` too, if it can.
bool joinStretches(RowRolls::Stretch& left, const RowRolls::Stretch& right, const vm::Pause& pause,
                   Slot step) {
  const Outcomes<double>& a = left.first;
  const Outcomes<double>& b = right.first;
  if (!std::ranges::equal(a.weights, b.weights, isSameWeight) || !isSameWeight(a.unresolved, b.unresolved) ||
      !isSameWeight(a.endless, b.endless) || !a.records.empty() || !b.records.empty()) {
    return false;
  }
  Vector<Slot> slopes;
  for (std::size_t i = 0; i < a.slots.size(); ++i) {
    const bool maySlope = pause.results[i % a.width].kind == Kind::Int && a.slots[i] < Line::largest;
    if (a.slots[i] != b.slots[i] && !(maySlope && a.slots[i] + left.count * step == b.slots[i])) return false;
    slopes.push_back(a.slots[i] == b.slots[i] ? 0 : step);
  }
  if ((left.count > 1 && left.slopes != slopes) || (right.count > 1 && right.slopes != slopes)) return false;
  left.count += right.count;
  left.slopes = std::move(slopes);
  return true;
}

}  // namespace

auto RowRolls::over(Engine<double>& engine, std::uint32_t stop, const std::vector<Line>& arguments, Slot step,
                    Slot low, Slot high) -> const Stretches& {
  std::vector<Slot> slots{stop};
  for (const Line& argument : arguments) slots.insert(slots.end(), {argument.start, argument.slope});
  Stretches& stretches = known_[slots];
  const auto joinNext = [&](Stretches::iterator left) {
    const auto right = std::next(left);
    if (right != stretches.end() && left->first + left->second.count == right->first &&
        joinStretches(left->second, right->second, *engine.stepper().shape(stop).pause, step)) {
      stretches.erase(right);
    }
  };
  for (Slot place = low; place <= high;) {
    auto found = stretches.upper_bound(place);
    if (found != stretches.begin() && (--found)->first + found->second.count > place) {
      place = found->first + found->second.count;
      continue;
    }
    for (std::size_t i = 0; i < arguments.size(); ++i)
      slots[i] = arguments[i].start + arguments[i].slope * place;
    found = stretches.emplace(place, Stretch{1, engine.outcomesAt(stop, slots.data())}).first;
    engine.meter().spend(8 + found->second.first.size() / 4);
    joinNext(found);
    if (found != stretches.begin()) joinNext(std::prev(found));
  }
  return stretches;
}

}  // namespace oddsworth::exact

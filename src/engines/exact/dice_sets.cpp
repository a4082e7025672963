// The patterns are the partitions of the dice. Each is made once, from its largest set down, as if the sets
// fell on the faces in that order. Its chance is then multiplied by the number of ways to give the sets their
// faces.

#include "engines/exact/dice_sets.hpp"

#include <map>

#include "math/probability/counts.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::exact {
namespace {

template <class W>
class Patterns {
 public:
  Patterns(Interner& interner, math::Meter& meter) : interner_(interner), meter_(meter) {}

  // Larger sets are tried first, so the budget runs out long before the stack could.
  void extend(Slot dice, Slot faces, Slot largest, const W& chance) {
    meter_.spend(2 + groups_.size() / 2);
    if (dice == 0) {
      const Slot pool = fromList(interner_.intern(layout_, groups_.data(), groups_.size() / 2));
      return made.add(&pool, chance);
    }
    const Vector<W>* chances = faces == 1 ? nullptr : &splitsOf(dice, faces);
    for (Slot size = std::min(dice, largest); size > (dice - 1) / faces; --size) {
      if (groups_.empty() || size != largest) groups_.insert(groups_.end(), {size, 0});
      const Slot alike = ++groups_.back();
      const W ways = math::ratio<W>(faces, alike);
      extend(dice - size, faces - 1, size,
             chance * (chances == nullptr ? ways : ways * (*chances)[static_cast<std::size_t>(size)]));
      if (--groups_.back() == 0) groups_.resize(groups_.size() - 2);
    }
  }

  Outcomes<W> made{{1}};

 private:
  const Vector<W>& splitsOf(Slot dice, Slot faces) {
    const auto [entry, isNew] = splits_.try_emplace({dice, faces});
    if (isNew) {
      meter_.spend(static_cast<std::uint64_t>(dice));
      const Vector<W> shares{math::ratio<W>(1, 1), math::ratio<W>(faces - 1, 1)};
      math::splitDice(dice, math::sharesOf(shares)[0], entry->second);
    }
    return entry->second;
  }

  Interner& interner_;
  math::Meter& meter_;
  const Layout* layout_ = Layout::of({Kind::Int, Kind::Int});
  std::vector<Slot> groups_;
  std::map<std::pair<Slot, Slot>, Vector<W>> splits_;
};

}  // namespace

template <class W>
Outcomes<W> setsOfDice(Slot dice, Slot sides, Interner& interner, math::Meter& meter) {
  checkDiceCount(dice);
  Patterns<W> patterns(interner, meter);
  patterns.extend(dice, sides, dice, math::certain<W>());
  return std::move(patterns.made);
}

template Outcomes<double> setsOfDice(Slot, Slot, Interner&, math::Meter&);
template Outcomes<math::Fraction> setsOfDice(Slot, Slot, Interner&, math::Meter&);

}  // namespace oddsworth::exact

// The multiples of a sorted list are sorted too, so the products are a merge of such runs. As in a segmented
// sieve, it adds them up a stretch at a time, in a row that fits in the cache.

#include "engines/exact/dice_products.hpp"

#include <bit>

#include "support/base/pace.hpp"

namespace oddsworth::exact {
namespace {

constexpr std::uint64_t longestStretch = 1 << 15;
// So many products take as long as following one outcome.
constexpr std::uint64_t productsInAUnit = 4;

template <class W>
using Terms = Vector<std::pair<Slot, W>>;

template <class W>
void sortTerms(Terms<W>& terms) {
  std::stable_sort(terms.begin(), terms.end(), [](const auto& a, const auto& b) {
    countWork(1);
    return a.first < b.first;
  });
}

template <class W>
Terms<W> termsOf(const Outcomes<W>& roll) {
  Terms<W> terms;
  for (std::size_t i = 0; i < roll.size(); ++i) terms.emplace_back(roll.slots[i], roll.weights[i]);
  sortTerms(terms);
  return terms;
}

// For products that lie too far apart for rows.
template <class W>
void multiplyAndSort(const Terms<W>& many, const Terms<W>& few, math::Meter& meter, Rows<W>& made) {
  Terms<W> all;
  for (const auto& [factor, chance] : few) {
    meter.spend(productsInAUnit * many.size());
    for (const auto& [value, weight] : many) all.emplace_back(value * factor, weight * chance);
  }
  sortTerms(all);
  for (auto& [value, weight] : all) {
    if (made.size() != 0 && made.slots.back() == value) {
      made.weights.back() += weight;
    } else {
      made.add(&value, std::move(weight));
    }
  }
}

template <class W>
void multiplyByStretches(const Terms<W>& many, const Terms<W>& few, Slot lowest, std::uint64_t range,
                         math::Meter& meter, Rows<W>& made) {
  const auto length = static_cast<std::size_t>(std::min(range + 1, longestStretch));
  Vector<W> row(length, math::impossible<W>());
  Vector<std::uint64_t> reached(length / 64 + 1);
  Vector<std::size_t> taken(few.size());
  for (std::uint64_t start = 0; start <= range; start += length) {
    const Slot first = lowest + static_cast<Slot>(start);
    std::uint64_t products = 0;
    for (std::size_t k = 0; k < few.size(); ++k) {
      const auto& [factor, chance] = few[k];
      std::size_t next = taken[k];
      for (; next < many.size(); ++next) {
        const auto& [value, weight] = many[factor < 0 ? many.size() - 1 - next : next];
        const auto place = static_cast<std::uint64_t>(value * factor - first);
        if (place >= length) break;
        math::addProduct(row[static_cast<std::size_t>(place)], weight, chance);
        reached[static_cast<std::size_t>(place / 64)] |= std::uint64_t{1} << place % 64;
      }
      products += next - std::exchange(taken[k], next);
    }
    meter.spend(1 + products / productsInAUnit);
    for (std::size_t word = 0; word < reached.size(); ++word) {
      for (std::uint64_t& bits = reached[word]; bits != 0; bits &= bits - 1) {
        const std::size_t place = word * 64 + static_cast<std::size_t>(std::countr_zero(bits));
        made.slots.push_back(first + static_cast<Slot>(place));
        made.weights.push_back(std::exchange(row[place], math::impossible<W>()));
      }
    }
  }
}

}  // namespace

template <class W>
Outcomes<W> productOfRolls(const Outcomes<W>& a, const Outcomes<W>& b, math::Meter& meter) {
  const Losses<W> losses = Losses<W>::of(a, 1).then(Losses<W>::of(b, 1));
  Outcomes<W> made{{1}, losses.unresolved, losses.endless};
  if (a.size() == 0 || b.size() == 0) return made;
  const Terms<W> many = termsOf(a.size() < b.size() ? b : a);
  const Terms<W> few = termsOf(a.size() < b.size() ? a : b);
  Slot lowest = INT64_MAX;
  Slot highest = INT64_MIN;
  for (const Slot value : {many.front().first, many.back().first}) {
    for (const Slot factor : {few.front().first, few.back().first}) {
      Slot product = 0;
      // Whether that is a fault or only a far tail is for the machine to say.
      if (__builtin_mul_overflow(value, factor, &product)) throw Obstacle{Obstacle::TooSparse};
      lowest = std::min(lowest, product);
      highest = std::max(highest, product);
    }
  }
  const std::uint64_t range = static_cast<std::uint64_t>(highest) - static_cast<std::uint64_t>(lowest);
  const double products = static_cast<double>(many.size()) * static_cast<double>(few.size());
  meter.foresee(products / productsInAUnit);
  // Every stretch looks at each run and at each word of its bits, even if nothing falls in it.
  const double idleSteps =
      static_cast<double>(range) / longestStretch * (static_cast<double>(few.size()) + longestStretch / 64.0);
  if (idleSteps <= 16 * products) {
    multiplyByStretches(many, few, lowest, range, meter, made);
  } else {
    multiplyAndSort(many, few, meter, made);
  }
  return made;
}

template Outcomes<double> productOfRolls(const Outcomes<double>&, const Outcomes<double>&, math::Meter&);
template Outcomes<math::Fraction> productOfRolls(const Outcomes<math::Fraction>&,
                                                 const Outcomes<math::Fraction>&, math::Meter&);

}  // namespace oddsworth::exact

#include "engines/exact/engine.hpp"

#include <algorithm>
#include <numeric>

#include "engines/exact/apart.hpp"
#include "engines/exact/dice_products.hpp"
#include "engines/exact/dice_sets.hpp"
#include "engines/exact/dice_sums.hpp"
#include "engines/exact/ranges.hpp"
#include "engines/exact/run.hpp"
#include "ir/core/edit.hpp"
#include "support/values/pools.hpp"

namespace oddsworth::exact {
namespace {

using plan::StopKind;

constexpr std::uint32_t firstDepth = 8;
// Each level of a recursive function that rolls takes a few frames of the real stack.
constexpr std::uint32_t deepest = 10'000;
// With more dice, each count is rarely asked for twice, and there are too many to keep.
constexpr Slot mostDiceRemembered = 64;
// So many chances are added up in the time that one outcome takes to follow.
constexpr std::uint64_t chancesInAUnit = 16;

template <class W>
Outcomes<W> counting(Slot first, Vector<W> chances) {
  Outcomes<W> made{{1, Vector<Slot>(chances.size()), std::move(chances)}};
  std::iota(made.slots.begin(), made.slots.end(), first);
  return made;
}

template <class W>
Outcomes<W> picking(const List& pool) {
  Outcomes<W> made{{pool.stride - std::size_t{1}}};
  const Slot size = poolSize(pool);
  for (std::size_t i = 0; i < pool.length; ++i)
    made.add(pool.item(i), math::ratio<W>(groupCount(pool, i), size));
  return made;
}

template <class W>
Outcomes<W> happening(double chance) {
  if (chance == 0 || chance == 1) return counting<W>(chance == 1 ? 1 : 0, {math::certain<W>()});
  if constexpr (math::isFraction<W>) {
    const auto fraction = math::Fraction::simplest(chance);
    if (!fraction) {
      throw Fault{"this chance is not a fraction with a denominator up to a million",
                  Hint("round it").then(", or ", leaveOut("fractions")), false, Cause::NoFraction};
    }
    const W otherwise = math::certain<W>() - *fraction;
    return otherwise.sign() == 0 ? happening<W>(1) : counting<W>(0, {otherwise, *fraction});
  } else {
    return counting<W>(0, {1 - chance, chance});
  }
}

template <class W>
void dropFaint(Outcomes<W>& outcomes, double faintest) {
  Rows<W> kept{outcomes.width};
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (math::approximate(outcomes.weights[i]) < faintest) {
      outcomes.unresolved += outcomes.weights[i];
    } else {
      kept.add(outcomes.row(i), std::move(outcomes.weights[i]));
    }
  }
  static_cast<Rows<W>&>(outcomes) = std::move(kept);
}

}  // namespace

template <class W>
Engine<W>::Engine(const plan::Plan& plan, EngineOptions options, math::Meter& meter)
    : plan_(plan),
      options_(options),
      meter_(meter),
      stepper_(plan, options.maxSteps, meter),
      profile_(stepper_, options.explain),
      byStop_(plan.stops.size()),
      byFunction_(plan.routines.size()),
      spareRuns_(plan.routines.size()),
      shares_(1) {
  for (std::uint32_t stop = 0; stop < plan.stops.size(); ++stop) {
    std::vector<Kind>& kinds = argumentKinds_.emplace_back();
    for (const vm::Register& held : stepper_.shape(stop).pause->arguments) kinds.push_back(held.kind);
  }
  for (const ir::Function& function : plan.program.functions)
    parameterKinds_.push_back(kindsOf(function, function.body.parameters));
  nothing_.weights.push_back(math::certain<W>());
  meter.watch([this, paid = std::size_t{0}]() mutable {
    if (giveUpAt_ && meter_.work() > *giveUpAt_) throw WrongPlan{};
    // A new list takes fresh memory, and makes every later look-up likelier to miss the cache.
    constexpr std::size_t bytesInAUnit = 8;
    const std::size_t bytes = stepper_.interner().bytes();
    if (bytes > paid) math::Meter::note(0, (bytes - std::exchange(paid, bytes)) / bytesInAUnit);
    return bytes;
  });
}

template <class W>
Outcomes<W> Engine<W>::play() {
  if constexpr (!math::isFraction<W>) {
    if (isOneOf(plan_.keeping, {plan::Keeping::Apart, plan::Keeping::ApartInTurn})) return playApart(*this);
  }
  return run(0, nullptr);
}

template <class W>
Engine<W>::~Engine() {
  meter_.watch({});
}

template <class W>
template <class Work>
auto Engine<W>::memoised(std::unique_ptr<Memo>& memo, const std::vector<Kind>& kinds, const Slot* key,
                         Work work) -> const Known& {
  if (!memo) memo = std::make_unique<Memo>(Memo{KeyTable(kinds)});
  if (const auto number = memo->keys.find(key)) {
    const Known& known = memo->known[*number];
    if (known.depth >= depthLeft_) {
      wentTooDeep_ |= known.depth != UINT32_MAX;
      return known;
    }
  }
  const bool before = std::exchange(wentTooDeep_, false);
  const std::uint64_t began = meter_.work();
  // One that is asked of a list may well be the whole turn of a race.
  const std::uint64_t lent = giveUpAt_ && std::ranges::count(kinds, Kind::List) == 0 ? credit_ : 0;
  credit_ -= lent;
  if (lent != 0) *giveUpAt_ += lent;
  Known made{work(), ++serials_};
  const std::uint64_t unused = lent - std::min(lent, 2 * (meter_.work() - began));
  credit_ += unused;
  if (lent != 0) *giveUpAt_ -= unused;
  if (wentTooDeep_) made.depth = depthLeft_;
  wentTooDeep_ |= before;

  // Emptying the whole memo is a crude way to bound its memory, but it is seldom needed.
  constexpr std::size_t rowsPerEntry = 16;
  constexpr std::uint64_t bytesOfBudgetPerRow = 256;
  if (memo->rows > options_.memory / bytesOfBudgetPerRow) *memo = Memo{KeyTable(kinds)};
  memo->rows += made.size() + rowsPerEntry;
  meter_.spend(rowsPerEntry);
  const std::uint32_t number = memo->keys.add(key);
  if (number == memo->known.size()) return memo->known.emplace_back(std::move(made));
  return memo->known[number] = std::move(made);
}

template <class W>
auto Engine<W>::fresh(Outcomes<W> outcomes) -> const Known& {
  return latest_ = {std::move(outcomes), ++serials_};
}

template <class W>
auto Engine<W>::outcomesAt(std::uint32_t stop, const Slot* arguments) -> const Known& {
  const plan::StopSite& site = plan_.stops[stop];
  try {
    switch (site.kind) {
      case StopKind::Land: return nothing_;
      case StopKind::CheckDraw: checkDraw(arguments[0], arguments[1]); return nothing_;
      case StopKind::Summary: return summary(site.function, arguments, stepper_.shape(stop).pause->span);
      case StopKind::Shares: return shares(stop, arguments);
      case StopKind::Split:
        if (arguments[0] > mostDiceRemembered) return fresh(split(stop, arguments));
        break;
      default: break;
    }
    return memoised(byStop_[stop], argumentKinds_[stop], arguments, [&] { return workOut(stop, arguments); });
  } catch (const Fault& fault) {
    throw ir::PlacedFault{fault, stepper_.shape(stop).pause->span};
  }
}

template <class W>
Outcomes<W> Engine<W>::workOut(std::uint32_t stop, const Slot* arguments) {
  switch (plan_.stops[stop].kind) {
    case StopKind::Split: return split(stop, arguments);
    case StopKind::Deal: {
      Vector<W> chances;
      const Slot least = math::splitCards(arguments[0], arguments[1], arguments[2], chances);
      return counting(least, std::move(chances));
    }
    case StopKind::Die:
      checkSides(arguments[0]);
      return blaming(stop, [&] {
        meter_.foresee(static_cast<double>(arguments[0]) * 8);
        return counting(1, Vector<W>(math::lengthOf(arguments[0]), math::ratio<W>(1, arguments[0])));
      });
    case StopKind::Pick: checkFaces(toList(arguments[0])->length); return picking<W>(*toList(arguments[0]));
    case StopKind::DrawOne:
      checkDraw(1, poolSize(*toList(arguments[0])));
      return picking<W>(*toList(arguments[0]));
    case StopKind::Chance: return happening<W>(checkedChance(toReal(arguments[0])));
    case StopKind::Sum: return sum(stop, arguments);
    case StopKind::Product: {
      const Known& first = summary(plan_.stops[stop].function, arguments, {});
      const Known& second = summary(plan_.stops[stop].function + 1, arguments, {});
      return blaming(stop, [&] { return productOfRolls<W>(first, second, meter_); });
    }
    case StopKind::Sets:
      return blaming(stop,
                     [&] { return setsOfDice<W>(arguments[0], arguments[1], stepper_.interner(), meter_); });
    case StopKind::Reject: return {};
    case StopKind::Guess: {
      Outcomes<W> guesses = summary(plan_.stops[stop].function, arguments + 1, {});
      // An endless die would be counted once for each guess.
      if (math::isPossible(guesses.endless)) throw Obstacle{Obstacle::EndlessGuess};
      std::fill(guesses.weights.begin(), guesses.weights.end(), math::certain<W>());
      return guesses;
    }
    default: return blaming(stop, [&] { return continuous(stop, arguments); });
  }
}

// A roll is to blame for running out of budget if it took most of it, or would have.
template <class W>
template <class Work>
Outcomes<W> Engine<W>::blaming(std::uint32_t stop, Work work) {
  const std::uint64_t before = meter_.work();
  try {
    Outcomes<W> made = work();
    profile_.count(stop, 0, meter_.work() - before);
    return made;
  } catch (const Obstacle& obstacle) {
    if (obstacle.isTooBig() && before < meter_.mostWork() / 4) profile_.blameRoll(stop);
    throw;
  }
}

template <class W>
Outcomes<W> Engine<W>::run(std::uint32_t function, const Slot* arguments) {
  auto& spare = spareRuns_[function];
  if (spare.empty()) spare.push_back(std::make_unique<Run<W>>(*this, function));
  std::unique_ptr<Run<W>> taken = std::move(spare.back());
  spare.pop_back();
  Outcomes<W> made = taken->run(arguments);
  spare.push_back(std::move(taken));
  return made;
}

template <class W>
auto Engine<W>::summary(std::uint32_t function, const Slot* arguments, Span span) -> const Known& {
  return memoised(byFunction_[function], parameterKinds_[function], arguments, [&] {
    Outcomes<W> made =
        plan_.routines[function].recursive ? recurse(function, arguments, span) : run(function, arguments);
    math::shareUnit(made.weights);
    return made;
  });
}

// Calls below some depth are left unresolved. The outermost call raises that depth until they hardly matter.
template <class W>
Outcomes<W> Engine<W>::recurse(std::uint32_t function, const Slot* arguments, Span span) {
  if (depthLeft_ == 0) {
    wentTooDeep_ = true;
    return {{plan_.program.functions[function].results.size()}, math::certain<W>()};
  }
  if (depthLeft_ != UINT32_MAX) {
    --depthLeft_;
    Outcomes<W> made = run(function, arguments);
    // A function that calls itself twice would otherwise double its outcomes at each level.
    if (wentTooDeep_) dropFaint(made, tolerance() * 1e-5);
    ++depthLeft_;
    return made;
  }
  double leftBefore = 1;
  for (std::uint32_t depth = firstDepth; depth <= deepest; depth += depth / 2) {
    depthLeft_ = depth;
    Outcomes<W> made = run(function, arguments);
    depthLeft_ = UINT32_MAX;
    const double left = math::approximate(made.unresolved);
    // Other cuts inside it may keep the remainder from falling all the way.
    const bool settled = left <= tolerance() || (left <= 1e3 * tolerance() && left > leftBefore * 0.99);
    if (!std::exchange(wentTooDeep_, false) || settled) return made;
    // At the rate it has been falling, it would not be done in time.
    if (depth > 500 && std::log(left) / depth * deepest > std::log(tolerance())) break;
    leftBefore = left;
  }
  throw Obstacle{Obstacle::TooDeep, span};
}

template <class W>
Outcomes<W> Engine<W>::sum(std::uint32_t stop, const Slot* arguments) {
  const std::uint32_t function = plan_.stops[stop].function;
  const std::vector<Kind>& kinds = plan_.program.functions[function].results;
  const Slot count = arguments[0];
  checkDiceCount(count);
  if (count == 0) return {{kinds.size(), Vector<Slot>(kinds.size()), {math::certain<W>()}}};
  const Known& die = summary(function, arguments + 1, {});
  return blaming(stop, [&] { return sumOfRolls<W>(die, kinds, count, tolerance(), meter_); });
}

template <class W>
auto Engine<W>::shares(std::uint32_t stop, const Slot* arguments) -> const Known& {
  const plan::StopSite& site = plan_.stops[stop];
  const Slot count = arguments[0];
  checkDiceCount(count);
  if (count == 0)
    return fresh(
        counting<W>(fromList(stepper_.interner().intern(site.layout, nullptr, 0)), {math::certain<W>()}));
  const Known& one = memoised(byStop_[stop], parameterKinds_[site.function], arguments + 1, [&] {
    return poolOfShares(summary(site.function, arguments + 1, {}), site.layout);
  });
  if (!one.losesAny() || one.size() == 0) return one;
  const Losses<W> losses = Losses<W>::of(one, count);
  return fresh({{1, one.slots, {losses.kept}}, losses.unresolved, losses.endless});
}

template <class W>
Outcomes<W> Engine<W>::poolOfShares(const Outcomes<W>& die, const Layout* layout) {
  const Losses<W> losses = Losses<W>::of(die, 1);
  Outcomes<W> made{{1}, losses.unresolved, losses.endless};
  if (die.size() == 0) return made;
  std::vector<std::size_t> order(die.size());
  std::iota(order.begin(), order.end(), 0);
  const auto isAbove = [&](const Slot* a, const Slot* b) { return compareFaces(*layout, a, b) > 0; };
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return isAbove(die.row(a), die.row(b)); });
  Vector<W> weights;
  Vector<Slot> groups;
  for (const std::size_t face : order) {
    // Outcomes that differ only by the rounding of a Real are one face.
    if (!weights.empty() && !isAbove(groups.data() + groups.size() - layout->stride, die.row(face))) {
      weights.back() += die.weights[face];
      continue;
    }
    groups.insert(groups.end(), die.row(face), die.row(face) + die.width);
    groups.push_back(static_cast<Slot>(shares_.size() + weights.size()));
    weights.push_back(die.weights[face]);
  }
  for (math::Share<W>& share : math::sharesOf(weights)) shares_.push_back(std::move(share));
  const Slot pool = fromList(stepper_.interner().intern(layout, groups.data(), weights.size()));
  made.add(&pool, losses.kept);
  return made;
}

template <class W>
Outcomes<W> Engine<W>::split(std::uint32_t stop, const Slot* arguments) {
  const Slot share = arguments[1];
  const Slot dice = arguments[0];
  const Slot enough = argumentKinds_[stop].size() > 2 ? arguments[2] : dice;
  const math::Share<W>& face = shares_[static_cast<std::size_t>(share)];
  if (dice == 0 || share == 0) return counting<W>(0, {math::certain<W>()});
  if (!math::isPossible(face.below)) return counting<W>(dice, {math::certain<W>()});
  Vector<W> chances;
  math::splitDice(dice, face, chances);
  if (enough < dice) {
    meter_.spend(static_cast<std::uint64_t>(dice - enough) / chancesInAUnit);
    const auto first = chances.begin() + static_cast<std::ptrdiff_t>(enough);
    W tail = math::impossible<W>();
    for (auto chance = first; chance != chances.end(); ++chance) tail += *chance;
    chances.erase(first, chances.end());
    chances.push_back(std::move(tail));
  }
  return counting(0, std::move(chances));
}

template <class W>
Outcomes<W> Engine<W>::continuous(std::uint32_t stop, const Slot* arguments) {
  if constexpr (math::isFraction<W>) {
    throw Fault{"a continuous roll has no odds as fractions", leaveOut("fractions"), false,
                Cause::NoFraction};
  } else {
    const plan::StopSite& site = plan_.stops[stop];
    const std::size_t width = plan_.program.functions[site.function].results.size();
    std::vector<Slot> given(arguments + 1, arguments + argumentKinds_[stop].size());
    const Reading reading = [&](double roll) -> std::optional<std::vector<Slot>> {
      given[0] = fromReal(roll + 0.0);
      meter_.spend(2);
      if (!std::isfinite(roll) || stepper_.start(site.function, given.data()) != Stepper::finished)
        return std::nullopt;
      return std::vector<Slot>(stepper_.key(), stepper_.key() + width);
    };
    const double first = toReal(arguments[0]);
    const double second = toReal(arguments[1]);
    if (site.kind == StopKind::Normal) {
      checkNormal(second);
      return readNormal(first, second, reading, tolerance());
    }
    checkUniform(first, second);
    return readUniform(first, second, reading);
  }
}

template class Engine<double>;
template class Engine<math::Fraction>;

}  // namespace oddsworth::exact

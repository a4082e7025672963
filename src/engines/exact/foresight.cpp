#include "engines/exact/foresight.hpp"

#include <algorithm>
#include <random>

#include "engines/exact/census.hpp"
#include "engines/exact/engine.hpp"

namespace oddsworth::exact {
namespace {

// Plays are cut short here, as it takes many of them to show how seldom they meet.
constexpr std::size_t horizon = 250;
// Reading through so many chances takes as long as following one outcome.
constexpr std::size_t chancesInAUnit = 16;
// What a state costs in a large table.
constexpr std::uint64_t workInAState = 14;
// Plays by the true chances leave out many more states than even a census allows for.
constexpr double unseenStates = 4;

// The loop that a stop is in, or else the stops from it up to the next loop.
plan::Stage stretchAround(const plan::Plan& plan, std::uint32_t stop) {
  const auto holdsStop = [&](const auto& each) { return each.first <= stop && stop < each.end; };
  const std::vector<plan::Stage>& stages = std::ranges::find_if(plan.routines, holdsStop)->stages;
  auto stage = std::ranges::find_if(stages, holdsStop);
  plan::Stage stretch{stage->kind, stage->first, stage->end};
  for (; stage != stages.end() && stage->kind == plan::Stage::Kind::Stop; ++stage) stretch.end = stage->end;
  return stretch;
}

// Thrown when the plays need a roll that takes long to work out.
struct TooSlow {};

template <class W>
class Scout {
 public:
  Scout(Engine<W>& engine, std::uint32_t stop)
      : engine_(engine),
        stepper_(engine.stepper()),
        meter_(engine.meter()),
        stretch_(stretchAround(stepper_.plan(), stop)) {}

  double workAhead(std::uint64_t work) {
    end_ = meter_.work() + work;
    while (meter_.work() < end_) {
      census_.beginPlay();
      step_ = 0;
      play(0, nullptr);
    }
    return unseenStates * census_.work();
  }

 private:
  // Elsewhere, states of plain numbers may be followed in a far cheaper way than one by one.
  bool isCounted(std::uint32_t stop) const {
    return (stretch_.first <= stop && stop < stretch_.end) || !stepper_.shape(stop).listColumns.empty();
  }

  // Returns whether it came to the function's end, whose results are then the stepper's key.
  bool play(std::uint32_t function, const Slot* given) {
    // A function is run afresh for each set of inputs, so those are part of its states.
    std::vector<Slot> state(given,
                            given + stepper_.plan().program.functions[function].body.parameters.size());
    const std::size_t inputs = state.size();
    state.resize(inputs + stepper_.widest());
    Slot* key = state.data() + inputs;
    std::vector<Slot> outcome(stepper_.widest());
    std::uint32_t stop = stepper_.start(function, given);
    for (Slot total = 0; stop < Stepper::tooLarge;) {
      const StopShape& shape = stepper_.shape(stop);
      const plan::StopSite& site = stepper_.plan().stops[stop];
      const std::size_t width = shape.registers.size();
      std::copy_n(stepper_.key(), width, key);
      if (__builtin_add_overflow(total, stepper_.gain(), &total)) return false;
      const bool collects = site.kind == plan::StopKind::Collect;
      outcome[0] = total;
      const std::size_t ways = collects ? 1 : roll(stop, key, outcome);
      if (ways == 0 || step_ == horizon || meter_.work() >= end_) return false;
      if (collects || !site.carriesTotal) total = 0;
      const std::uint64_t before = meter_.work();
      const std::uint32_t from = std::exchange(stop, stepper_.resume(shape, key, outcome.data()));
      if (!isCounted(from)) continue;
      const std::uint64_t work = ways * (meter_.work() - before) + workInAState + width / 2;
      census_.meet(from, {state.data(), inputs + width}, step_++, static_cast<double>(work));
      meter_.spend(Census::workInAMeeting);
    }
    return stop == Stepper::finished;
  }

  // Returns how many outcomes the stop has at the least, or 0 if the play cannot go on.
  std::size_t roll(std::uint32_t stop, const Slot* key, std::vector<Slot>& outcome) {
    stepper_.shape(stop).readArguments(key, outcome.data());
    const plan::StopSite& site = stepper_.plan().stops[stop];
    // Working out a summary may itself be what takes so long, so a new one is played too.
    if (site.kind == plan::StopKind::Summary && !engine_.knowsSummary(site.function, outcome.data())) {
      if (!play(site.function, outcome.data())) return 0;
      std::copy_n(stepper_.key(), outcome.size(), outcome.begin());
      return 2;
    }
    const Outcomes<W>& all = engine_.outcomesAt(stop, outcome.data());
    meter_.spend(1 + all.size() / chancesInAUnit);
    if (all.size() != 0) std::copy_n(all.row(pick(all.weights)), all.width, outcome.begin());
    return all.size();
  }

  // By their true chances, so that no play goes into a tail that the engine would cut.
  std::size_t pick(const Vector<W>& weights) {
    double left = 0;
    for (const W& weight : weights) left += math::approximate(weight);
    left *= static_cast<double>(random_()) / std::minstd_rand::modulus;
    std::size_t i = 0;
    for (; i + 1 < weights.size() && left >= math::approximate(weights[i]); ++i)
      left -= math::approximate(weights[i]);
    return i;
  }

  Engine<W>& engine_;
  Stepper& stepper_;
  math::Meter& meter_;
  plan::Stage stretch_;
  Census census_;
  std::size_t step_ = 0;
  std::uint64_t end_ = 0;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c, cert-msc51-cpp): every run must decide alike.
};

}  // namespace

template <class W>
void Foresight<W>::look(std::uint32_t stop) {
  if (isLooking_) throw TooSlow{};
  // Looks get rarer, so that rules which do finish spend little on them.
  constexpr std::uint64_t growth = 3;
  const std::uint64_t work = firstLook / 4 + meter_.work() / 8;
  // A play that broke off would leave a recursion half unrolled. Parts that are kept apart have no one play.
  const plan::Plan& plan = engine_.stepper().plan();
  if (std::ranges::any_of(plan.routines, &plan::Routine::recursive) ||
      isOneOf(plan.keeping, {plan::Keeping::Apart, plan::Keeping::ApartInTurn})) {
    nextLook_ = UINT64_MAX;
    return;
  }
  isLooking_ = true;
  try {
    nextLook_ = meter_.work() + 2 * work;
    const double ahead = Scout<W>(engine_, stop).workAhead(work);
    meter_.foresee(ahead - static_cast<double>(meter_.work()));
  } catch (const TooSlow&) {
    // A later look has longer.
  } catch (const ir::PlacedFault&) {
    // Whether a fault counts is for the engine to say, when it gets there.
  }
  isLooking_ = false;
  nextLook_ = growth * meter_.work();
}

template class Foresight<double>;
template class Foresight<math::Fraction>;

}  // namespace oddsworth::exact

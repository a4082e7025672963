#include "engines/exact/attempt.hpp"

#include <fmt/core.h>

#include <array>

#include "engines/exact/engine.hpp"
#include "engines/exact/retries.hpp"
#include "engines/exact/tails.hpp"
#include "ir/core/edit.hpp"

namespace oddsworth::exact {
namespace {

// An output that was never recorded may lie in a cut tail. So tails are first followed this far.
constexpr double toleranceForNever = 1e-100;
constexpr double leastTolerance = 1e-280;
constexpr int mostTightenings = 4;
// With less work done than this, a time limit was spent on something else, and no line is to blame.
constexpr std::uint64_t workWorthBlame = 100'000;
// For following a tail further: one that is seen to move a mean, and one that only might.
constexpr std::uint64_t workToSettle = 3'000'000;
constexpr std::uint64_t workToBeSure = 200'000;
// Rules that take longer than this in the usual way are tried with their parts kept apart.
constexpr std::uint64_t workBeforeParting = 60'000;
// Longer rules take too long to plan again, and are seldom a plain race.
constexpr std::size_t mostNodesToPart = 3000;
// A grid of two sides holds every pair, even those that no play reaches, so either it or the usual way may be
// far the quicker. They take turns with this much work. Then the grid has half of what is left.
constexpr std::array<std::uint64_t, 2> workInTurns{1'500'000, 4'000'000};

template <class W>
class Attempter {
 public:
  Attempter(const ir::Program& program, const std::vector<std::size_t>& sites, const Options& options,
            const Budget& budget, Effort effort)
      : program_(program),
        rules_(*program.rules),
        sites_(sites),
        meter_(budget, effort.mostWork),
        options_{effort.tolerance, options.maxSteps, budget.memory(), options.explain, true},
        made_{Tallies<W>(rules_)} {}

  Attempt<W> run() {
    const math::FlushTiny flush;
    try {
      while (!tryOnce()) continue;
      if (!made_.fallbackReason && unresolved_ > 0) settleMoments();
    } catch (const Obstacle& obstacle) {
      made_.fallbackReason = describe(obstacle, rules_.sources);
    } catch (const ir::PlacedFault& placed) {
      throw Error(Error::Kind::Fault, ir::diagnose(rules_, placed.span, placed.fault));
    }
    made_.work = meter_.work();
    return std::move(made_);
  }

 private:
  // Returns false if it has changed something and should be tried again.
  bool tryOnce() {
    const plan::Plan plan = plan::makePlan(program_, tactics_);
    Engine<W> engine(plan, options_, meter_);
    const bool isOnTrial = mayPart_ && plan.mayHaveParts;
    if (isOnTrial) engine.allow(workBeforeParting);
    hasSides_ |= !plan.exchanges.empty();
    if (hasSides_ && turn_ < workInTurns.size()) engine.allow(workInTurns[turn_]);
    if (hasSides_ && turn_ == workInTurns.size())
      engine.allow((meter_.mostWork() - std::min(meter_.mostWork(), meter_.work())) / 2);
    try {
      Outcomes<W> play = engine.play();
      made_ = {Tallies<W>(rules_)};
      made_.tallies.add(play, sites_);
      if (math::isPossible(play.endless)) made_.endless = math::approximate(play.endless);
      made_.endlessLoop = engine.endlessLoop();
      if (options_.explain) made_.explanation = engine.profile().explanation();
      unresolved_ = math::approximate(play.unresolved);
      return isFineEnough(unresolved_);
    } catch (const WrongPlan& wrong) {
      return keepAnotherWay(wrong);
    } catch (const Obstacle& obstacle) {
      if (tryAnotherPlan(tactics_, obstacle)) return false;
      if (isOnTrial && obstacle.isTooBig() && meter_.work() < meter_.mostWork() / 2)
        return keepAnotherWay({});
      // It was only following a tail further, for an answer that would already do.
      if (isGoodEnough_ && (obstacle.isTooBig() || obstacle.kind == Obstacle::TooDeep)) return true;
      if (!obstacle.isTooBig()) throw;
      made_.explanation = engine.profile().explanation();
      made_.fallbackReason = engine.profile().fallbackReason(obstacle.isMemory());
      made_.isTooBig = true;
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::Limit || error.diagnostics()[0].line > 0 ||
          meter_.work() < workWorthBlame)
        throw;
      Diagnostic late = engine.profile().fallbackReason(false);
      late.message = fmt::format("{}: {}", error.what(), late.message);
      late.cause = error.diagnostics()[0].cause;
      Hint(late).then("; or ", Hint(error.diagnostics()[0])).giveTo(late);
      throw Error(Error::Kind::Limit, std::move(late));
    } catch (const ir::PlacedFault& placed) {
      if (isGoodEnough_ && placed.fault.tooLarge) return true;
      if (!plan.readsAhead && !(plan.addsCurves && placed.fault.tooLarge)) throw;
      tactics_.readsAhead = false;
      return false;
    }
    return true;
  }

  bool keepAnotherWay(WrongPlan wrong) {
    using enum plan::Keeping;
    plan::Keeping& keeping = tactics_.keeping;
    if (std::exchange(mayPart_, false)) {
      keeping = Apart;
    } else if (keeping == Apart && wrong.mayTakeTurns) {
      keeping = ApartInTurn;
    } else {
      keeping = keeping == InTwoSides ? Together : InTwoSides;
      turn_ += hasSides_ ? 1 : 0;
    }
    return false;
  }

  // The chances are right by now, so whatever goes wrong further out only leaves the moments as they are.
  void settleMoments() {
    std::optional<double> drift = made_.tallies.drift();
    if (!drift || (*drift <= driftWorthFollowing && !mayLeap(program_))) return;
    const bool isSeen = *drift > driftWorthFollowing;
    if (!isSeen && meter_.work() > workToBeSure) return;
    const std::uint64_t spent = meter_.work();
    meter_.limitTo(isSeen ? spent * 10 + workToSettle : spent + workToBeSure);
    const plan::Plan plan = plan::makePlan(program_, tactics_);
    for (auto cut = deeperCut(options_.tolerance); cut; cut = deeperCut(*cut)) {
      std::optional<Tallies<W>> deeper = tallyAt(plan, *cut);
      if (!deeper || (*drift <= driftWorthFollowing && made_.tallies.agreesWith(*deeper))) return;
      made_.tallies = std::move(*deeper);
      drift = made_.tallies.drift();
      if (drift <= driftWorthFollowing) return;
    }
  }

  std::optional<Tallies<W>> tallyAt(const plan::Plan& plan, double cut) {
    EngineOptions options = options_;
    options.tolerance = cut;
    try {
      Engine<W> engine(plan, options, meter_);
      Outcomes<W> play = engine.play();
      Tallies<W> tallies(rules_);
      tallies.add(play, sites_);
      return tallies;
    } catch (const Error&) {
      throw;
    } catch (...) {
      return std::nullopt;
    }
  }

  // Whether what was cut is small beside the rarest output. If not, it tightens the tolerance.
  bool isFineEnough(double unresolved) {
    const Rarity rarity = made_.tallies.rarity();
    if (!math::isFraction<W> && rarity.rarest < leastTolerance) throw Obstacle{Obstacle::TooRare};
    const double needed = mostUnresolved * rarity.rarest;
    const double wanted = std::min({needed, mostUnresolved * std::max(rarity.rarestNamed, mostUnresolved),
                                    rarity.anyUnrecorded ? toleranceForNever : 1});
    if (unresolved <= std::max(wanted, std::numeric_limits<double>::min())) return true;
    isGoodEnough_ = unresolved <= needed;
    if (++tightenings_ > mostTightenings || options_.tolerance <= leastTolerance) {
      if (!isGoodEnough_) throw Obstacle{Obstacle::TooRare};
      return true;
    }
    options_.tolerance = std::max(leastTolerance, options_.tolerance * (wanted / unresolved) / 100);
    // The answer so far will do, so a finer one is only worth a limited amount of work.
    if (isGoodEnough_) meter_.limitTo(meter_.work() * 10 + 1'000'000);
    return false;
  }

  const ir::Program& program_;
  const ir::Rules& rules_;
  const std::vector<std::size_t>& sites_;
  math::Meter meter_;
  EngineOptions options_;
  plan::Tactics tactics_;
  bool mayPart_ = !math::isFraction<W> && ir::sizeOf(program_) <= mostNodesToPart;
  bool hasSides_ = false;
  std::size_t turn_ = 0;
  int tightenings_ = 0;
  double unresolved_ = 0;
  bool isGoodEnough_ = false;
  Attempt<W> made_;
};

}  // namespace

template <class W>
Attempt<W> attempt(const ir::Program& program, const std::vector<std::size_t>& sites, const Options& options,
                   const Budget& budget, Effort effort) {
  return Attempter<W>(program, sites, options, budget, effort).run();
}

template Attempt<double> attempt(const ir::Program&, const std::vector<std::size_t>&, const Options&,
                                 const Budget&, Effort);
template Attempt<math::Fraction> attempt(const ir::Program&, const std::vector<std::size_t>&, const Options&,
                                         const Budget&, Effort);

}  // namespace oddsworth::exact

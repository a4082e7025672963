#include "engines/advise/tactic_evaluator.hpp"

#include <algorithm>

#include "engines/plan/steps.hpp"
#include "support/base/normal.hpp"

namespace oddsworth::advise {
namespace {

// A tactic is only solved in a game that took less work than this. About forty million is a second.
constexpr std::uint64_t mostWorkToRepeat = 40'000'000;
// It may take more than the game did, as its rules tell apart positions whose moves the game could share.
constexpr std::uint64_t workToSpare = 16'000'000;
constexpr std::uint64_t workForMistakes = 12'000'000;
constexpr std::uint64_t fewestSpareEvaluations = 2;
constexpr std::uint64_t sampledSpareEvaluations = 4;
// No survey that is learned from has this seed.
constexpr std::uint64_t freshSeed = 1000;

// Equal samples can show a tiny spread through rounding, which must not be printed as an interval.
double errorOf(const solve::Mean& mean) {
  constexpr double rounding = 1e-9;
  // One play shows nothing of the spread.
  if (mean.count < 2) return std::abs(mean.mean);
  return mean.error() > rounding * std::abs(mean.mean) ? mean.error() : 0;
}

}  // namespace

bool helps(const Evaluation& evaluation) {
  return !evaluation.gain || *evaluation.gain > intervalErrors * evaluation.gainError;
}

bool TacticEvaluator::isQuickToSolve() const {
  return maySolve_ && best_.perfect() != nullptr && best_.perfect()->solution().work <= mostWorkToRepeat;
}

std::uint64_t TacticEvaluator::spareEvaluations() const {
  if (!isQuickToSolve()) return sampledSpareEvaluations;
  return std::max(fewestSpareEvaluations,
                  workForMistakes / (std::max(best_.perfect()->solution().work, dearest_) + 1));
}

std::optional<Evaluation> TacticEvaluator::evaluate(const Tactic& tactic, Slot player) {
  if (!isQuickToSolve()) return sample(tactic, player);
  const std::optional<double> asWritten = solvedLossAsWritten(player);
  // The loss as written does not say whether the defaults end the play.
  const bool isKnown = tactic.empty() && !(mustEnd() && best_.perfect()->solution().values.mayGoOn());
  const std::optional<double> loss = !asWritten || isKnown ? asWritten : solvedLoss(tactic, player);
  maySolve_ = loss.has_value();
  if (!loss) return sample(tactic, player);
  if (std::isinf(*loss)) return std::nullopt;
  Evaluation evaluation{.by = static_cast<int>(player), .loss = *loss, .isExact = true};
  if (!std::isinf(*asWritten))
    evaluation.gain = std::abs(*asWritten - *loss) <= noise() ? 0 : *asWritten - *loss;
  return evaluation;
}

double TacticEvaluator::noise() const {
  constexpr double rounding = 1e-11;
  const solve::Solution& solution = best_.perfect()->solution();
  return rounding * std::abs(solution.value()) + 4 * solution.values.error;
}

// A lone player must end the play wherever that can be made certain.
bool TacticEvaluator::mustEnd() const {
  const solve::Solution& solution = best_.perfect()->solution();
  return solution.termination() == solve::Ends && !(solution.chooses[0] && solution.chooses[1]);
}

std::optional<double> TacticEvaluator::solvedLossAsWritten(Slot player) {
  const std::vector<Goal::Figure>& losses = best_.goal().losses;
  if (const auto place = static_cast<std::size_t>(player) - 1;
      place < losses.size() && losses[place].value && losses[place].method == Method::Exact)
    return losses[place].value;
  const auto [entry, added] = solvedAsWritten_.try_emplace(player);
  if (added) entry->second = solvedLoss({}, player);
  return entry->second;
}

std::optional<double> TacticEvaluator::solvedLoss(const Tactic& tactic, Slot player) {
  const solve::Solution& best = best_.perfect()->solution();
  game::AsWritten held = best_.perfect()->settling().asWritten;
  (player == 1 ? held.first : held.second) = true;
  ir::Program amended = annotation_.amendedBy(tactic, player);
  plan::Techniques unused;
  plan::stopAtThresholds(amended, {.forSolver = true}, unused);
  try {
    solve::Solving solving = solve::solvingWith(options_, held, 2 * best.work + workToSpare);
    solving.exploring.fractions = false;
    const solve::Solution own = solve::solve(amended, solving, budget_);
    dearest_ = std::max(dearest_, own.work);
    // A rule may read a count beyond its last threshold, and so have no end of positions where best play has.
    // A far tail that is cut, as of the turns that a count takes, is no such case.
    constexpr double negligibleCut = 1e-12;
    if (!own.isSettled || own.game.cut > std::max(negligibleCut, best.game.cut)) return std::nullopt;
    const double loss = (best.values.values[0] - own.values.values[0]) * (player == 1 ? 1 : -1);
    const double slack = noise() + own.values.error;
    if (loss < -slack || (mustEnd() && own.termination() != solve::Ends)) return HUGE_VAL;
    return loss <= slack ? 0 : loss;
  } catch (const game::OutOfReach&) {
    return std::nullopt;
  } catch (const solve::Valueless&) {
    return HUGE_VAL;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    return HUGE_VAL;
  }
}

bool TacticEvaluator::isAcceptable(const Sample& sample) const {
  const bool lingers = best_.perfect() == nullptr ? sample.hasUnfinished : sample.hasStalled && mustEnd();
  return !sample.hasFailed && !lingers &&
         std::ranges::all_of(sample.losses, [](double loss) { return std::isfinite(loss); });
}

// The defaults are played with the same dice, so that luck mostly cancels out of the gain.
std::optional<Evaluation> TacticEvaluator::sample(const Tactic& tactic, Slot player) {
  const auto sampleOf = [&](const Tactic& followed) { return surveyor_.run({player, &followed, freshSeed}); };
  const auto [entry, added] = sampledAsWritten_.try_emplace(player);
  if (added) entry->second = sampleOf({});
  const Sample& asWritten = entry->second;
  const Sample own = tactic.empty() ? asWritten : sampleOf(tactic);
  if (!isAcceptable(own)) return std::nullopt;
  solve::Mean loss;
  for (const double each : own.losses) loss.add(each);
  Evaluation evaluation{.by = static_cast<int>(player), .loss = loss.mean, .error = errorOf(loss)};
  if (!isAcceptable(asWritten)) return evaluation;
  solve::Mean gain;
  for (std::size_t i = 0; i < std::min(own.losses.size(), asWritten.losses.size()); ++i)
    gain.add(asWritten.losses[i] - own.losses[i]);
  evaluation.gain = gain.mean;
  evaluation.gainError = errorOf(gain);
  return evaluation;
}

}  // namespace oddsworth::advise

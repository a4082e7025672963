#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "questions/balance/balance.hpp"
#include "questions/balance/optimum.hpp"
#include "questions/balance/search.hpp"
#include "questions/balance/targets.hpp"
#include "questions/odds/knob_values.hpp"
#include "questions/wording/figures.hpp"

namespace oddsworth::balance {
namespace {

// Digits of a Real knob, counted from the first digit of its span.
constexpr int exactDigits = 6;
constexpr int sampledDigits = 3;
constexpr std::size_t mostNeighboursOfAKnob = 7;
// The neighbours are only there for a sense of scale, so half the precision will do.
constexpr std::uint64_t neighbourShare = 4;
constexpr std::uint64_t timesToBreakATie = 8;
constexpr double stepsToBreakATie = stepsForOneAnswer / 50;
// Each may take a second, and may turn out worse than a setting that is still only sampled.
constexpr int mostLeadersWorkedOut = 8;

Options searching(Options options) {
  options.seed = otherSeed(options.seed, 0);
  return options;
}

class Tuner {
 public:
  Tuner(const ir::Program& program, const std::vector<KnobText>& vary, std::vector<Target> targets,
        const Options& options)
      : program_(program),
        rules_(*program.rules),
        options_(options),
        budget_(options),
        base_(odds::setKnobs(program, options.set, interner_)),
        objective_(std::move(targets), options),
        evaluator_(program, measuresOf(objective_.targets()), searching(options), budget_,
                   Trial::Sampling::Plain, 1),
        fresh_(program, measuresOf(objective_.targets()), options, budget_, Trial::Sampling::Plain),
        space_(evaluator_, objective_, makeDomains(vary), base_, interner_),
        domains_(space_.domains()) {}

  Tuning tune() {
    Winner found;
    const bool isWhole = runsToTheEnd([&] {
      found = findBest(space_);
      best_ = found.point;
      if (!std::isfinite(objective_.loss(space_.at(best_)).value)) evaluator_.refuseAll();
      workOutTheLeader();
      confirm();
    });
    if (!isWhole) takeTheBestSoFar();
    const Trial& winner = *rows_.at(best_);
    evaluator_.insist(winner);

    Trials shown;
    for (const auto& [point, trial] : rows_) shown.push_back(trial);
    Tuning made{.report = evaluator_.report(winner, shown), .best = variedIn(winner)};
    for (const auto& [point, trial] : rows_) {
      if (trial->failure()) continue;
      Tuning::Neighbour& row =
          made.neighbours.emplace_back(Tuning::Neighbour{variedIn(*trial), {}, point == best_});
      for (const Target& target : objective_.targets()) row.found.push_back(trial->reading(target.measure));
    }
    for (std::size_t i = 0; i < objective_.targets().size(); ++i)
      made.verdicts.push_back(verdictOn(i, winner));
    made.reached = std::ranges::none_of(made.verdicts, [](const Verdict& each) {
      return each.kind == Verdict::Kind::Missed || each.kind == Verdict::Kind::Unsettled;
    });
    if (found.isAtAJump && made.verdicts[0].kind == Verdict::Kind::Nearest) {
      notes_.push_back(
          diagnose(Cause::Imprecise,
                   "the measure jumps past the target, between two values as close as numbers can be"));
    }
    addWhatWasTried(made);
    append(made.report.notes, notes_);
    if (!isWhole) markInterrupted(made.report);
    return made;
  }

 private:
  std::vector<Domain> makeDomains(const std::vector<KnobText>& vary) {
    Tunable tunable = tunableOf(program_, vary, options_, base_, interner_);
    notes_ = std::move(tunable.notes);
    hasGuessedARange_ = tunable.hasGuessedARange;
    Point middle;
    for (const Domain& domain : tunable.domains) middle.push_back((domain.size() - 1) / 2);
    // One trial on its own shows whether the rest can be exact.
    const bool isSampled =
        evaluator_.trial(settingAt(middle, tunable.domains, base_, &interner_)).isSampled();
    for (const std::size_t i : tunable.continuous)
      tunable.domains[i].makeContinuous(isSampled ? sampledDigits : exactDigits);
    return std::move(tunable.domains);
  }

  std::vector<Setting> variedIn(const Trial& trial) const {
    const std::vector<Setting> all = odds::describeKnobs(rules_, trial.knobs());
    std::vector<Setting> settings;
    for (const std::size_t knob : knobsOf(domains_)) settings.push_back(all[knob]);
    return settings;
  }

  /// With `best` itself. Unless `mayTryMore`, only those that have been tried.
  std::vector<Point> neighboursOf(const Point& best, bool mayTryMore) {
    std::vector<Point> points;
    for (std::size_t i = 0; i < domains_.size(); ++i) {
      const Domain& domain = domains_[i];
      std::vector<Point> line;
      const Domain::Notch reach = !domain.isOrdered() ? domain.size() : domains_.size() == 1 ? 2 : 1;
      for (Domain::Notch step = -reach; step <= reach; ++step) {
        const Point there = space_.moved(best, i, step * domain.visibleStep());
        if (mayTryMore || space_.has(there)) line.push_back(there);
      }
      if (mayTryMore) space_.visit(line);
      space_.rank(line);
      line.resize(std::min(line.size(), mostNeighboursOfAKnob));
      append(points, line);
    }
    points.push_back(best);
    return points;
  }

  // The exact engine may have been given up on for the sake of far larger settings than the best.
  void workOutTheLeader() {
    for (int turn = 0; turn < mostLeadersWorkedOut && space_.at(best_).skippedExact(); ++turn) {
      space_.tryExactly({best_});
      if (space_.at(best_).isSampled()) return;
      best_ = space_.race(space_.contenders());
    }
  }

  /// The plays that picked a setting flatter it (the winner's curse), so what is reported comes from plays
  /// that had no say.
  void addRows(const std::vector<Point>& points) {
    std::vector<ir::KnobValues> settings;
    for (const Point& point : points) {
      if (space_.at(point).isSampled()) settings.push_back(space_.settingAt(point));
    }
    fresh_.trials(settings);
    for (const Point& point : points) {
      Trial& tried = space_.at(point);
      rows_[point] = tried.isSampled() ? fresh_.made(tried.knobs()) : &tried;
    }
  }

  Point bestRow() const {
    std::set<SearchSpace::Standing> ranked;
    for (const auto& [point, trial] : rows_) ranked.insert(space_.standingOf(point, *trial));
    return std::get<Point>(*ranked.begin());
  }

  Point bestWhenSharp() {
    Point leader = bestRow();
    for (; !objective_.isSharp(*rows_[leader]); leader = bestRow()) objective_.sharpen(*rows_[leader]);
    return leader;
  }

  // Makes the table of neighbours. Any row that looks better gets as many plays as the best, and takes its
  // place if it still does.
  void confirm() {
    const Trials& all = evaluator_.all();
    const auto isMixed = [](const Trial* each) { return each->result().method == Method::Mixed; };
    if (std::ranges::none_of(all, isMixed)) fresh_.onlySimulate();
    for (bool isFirstPick = true;; isFirstPick = false) {
      space_.tryExactly({best_});
      std::vector<Point> points = neighboursOf(best_, true);
      if (!space_.at(best_).isSampled()) space_.tryExactly(points);
      const std::vector<Point> shown = points;
      if (space_.bestExact()) points.push_back(*space_.bestExact());
      addRows(points);
      Trial& winner = *rows_[best_];
      while (!objective_.isSharp(winner)) objective_.sharpen(winner);
      for (const auto& [point, trial] : rows_) {
        trial->sharpen(winner.plays() / neighbourShare);
        while (winner.plays() == 0 && !objective_.isSharp(*trial)) objective_.sharpen(*trial);
      }
      Point leader = bestWhenSharp();
      if (isFirstPick && leader != best_ && space_.size() && !options_.plays) {
        // The search's plays say one thing and the fresh ones another, so more must decide, if they are
        // cheap.
        const std::uint64_t plays = winner.affordable(stepsToBreakATie, timesToBreakATie * winner.plays());
        for (const auto& [point, trial] : rows_) trial->sharpen(plays);
        leader = bestWhenSharp();
      }
      if (std::exchange(best_, leader) != leader) continue;
      std::erase_if(rows_, [&](const auto& row) { return std::ranges::count(shown, row.first) == 0; });
      return;
    }
  }

  // There is no time for fresh plays.
  void takeTheBestSoFar() {
    std::vector<Point> points = space_.contenders();
    space_.rank(points);
    if (points.empty() || !std::isfinite(objective_.loss(space_.at(points[0])).value)) budget_.check();
    best_ = points[0];
    rows_.clear();
    for (const Point& point : neighboursOf(best_, false)) rows_[point] = &space_.at(point);
  }

  void addWhatWasTried(Tuning& made) {
    const Trials& all = evaluator_.all();
    made.settingsTried = space_.visited().size();
    for (const Trial* trial : all) made.playsSpent += trial->plays();
    made.report.skipped = evaluator_.skipped(knobsOf(domains_));
    made.settingsInAll = space_.size();
    made.exhaustive = made.settingsInAll == static_cast<double>(made.settingsTried);
    const auto misses = [&](const Trial* each) { return objective_.surelyMisses(*each); };
    made.outOfReach =
        !made.reached && made.exhaustive && !hasGuessedARange_ && std::ranges::all_of(all, misses);
    append(notes_, evaluator_.notesOnTheUnsettled());
  }

  bool isNextToBest(const Point& point) const {
    for (std::size_t i = 0; i < domains_.size(); ++i) {
      if (domains_[i].isOrdered() && std::abs(point[i] - best_[i]) > domains_[i].visibleStep()) return false;
    }
    return true;
  }

  Verdict verdictOn(std::size_t index, const Trial& winner) const {
    const Target& target = objective_.targets()[index];
    const std::optional<Estimate> found = winner.reading(target.measure);
    if (!isSingleValue(target) || !found || !found->bounded) return judge(target, found);
    const bool isContinuous =
        std::ranges::all_of(domains_, [](const Domain& each) { return each.isContinuous(); });
    const double miss = missOf(target, found->value);
    const bool isClear = std::abs(miss) > 2 * found->error;
    if (objective_.hits(index, *found) && (isContinuous || !isClear || !found->isSampled)) {
      return {target, found, Verdict::Kind::Met};
    }
    // It is within reach if some setting overshoots it. Among several targets, that setting must be a near
    // one, since a far one may have given up the others.
    const auto overshoots = [&](const std::optional<Estimate>& other) {
      return other && other->bounded &&
             missOf(target, other->value) * (miss > 0 ? -1 : 1) > errorsOfAHit * other->error;
    };
    bool isBetween = objective_.hits(index, *found);
    if (objective_.targets().size() == 1) {
      for (const Trial* trial : evaluator_.all())
        isBetween = isBetween || overshoots(trial->estimate(target.measure));
    } else if (!isContinuous) {
      for (const auto& [point, trial] : rows_)
        isBetween = isBetween || (isNextToBest(point) && overshoots(trial->reading(target.measure)));
    }
    return {target, found, isBetween ? Verdict::Kind::Nearest : Verdict::Kind::Missed};
  }

  const ir::Program& program_;
  const ir::Rules& rules_;
  const Options& options_;
  BudgetInForce budget_;
  Interner interner_;
  ir::KnobValues base_;
  Objective objective_;
  Evaluator evaluator_;
  Evaluator fresh_;
  std::vector<Diagnostic> notes_;
  bool hasGuessedARange_ = false;
  SearchSpace space_;
  const std::vector<Domain>& domains_;
  Point best_;
  std::map<Point, Trial*> rows_;  // The table that is shown.
};

}  // namespace

Tuning tune(const ir::Program& program, const std::vector<KnobText>& vary, std::vector<Target> targets,
            const Options& options) {
  if (targets.empty()) targets = expectationsOf(*program.rules);
  if (targets.empty()) {
    refuse(Cause::NothingToAsk, "there is no target to tune for",
           Hint(Remedy{"give one, as in {}", "target", "60%", "hero wins"})
               .then(", or ", "add a line such as `expect \"hero wins\" in 55%..65%` to the rules"));
  }
  if (std::ranges::any_of(targets, [](const Target& each) { return each.aim != Target::Aim::Range; }))
    return odds::onDeepStack([&] { return optimize(program, vary, targets, options); });
  return odds::onDeepStack([&] { return Tuner(program, vary, std::move(targets), options).tune(); });
}

}  // namespace oddsworth::balance

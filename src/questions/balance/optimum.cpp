#include "questions/balance/optimum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "questions/balance/ascent.hpp"
#include "questions/balance/search_space.hpp"
#include "questions/balance/targets.hpp"
#include "support/base/wording.hpp"

namespace oddsworth::balance {
namespace {

using Entry = Contest::Entry;

// Of a Real knob, counted from the first digit of its span. A peak is flat, so more would be noise.
constexpr int digitsOfAPeak = 3;
constexpr std::size_t mostFinalists = 8;
constexpr double workToRace = 5 * workOfASecond;
constexpr double stepsOfAFinalist = stepsForOneAnswer / 5;
constexpr double stepsForAPrecision = 10 * stepsForOneAnswer;
constexpr double usualPrecision = 0.005;
constexpr std::uint64_t fewestFinalPlays = 1600;
constexpr std::uint64_t mostFinalPlays = 100'000'000;
constexpr std::uint64_t mostFinals = 3;

Wish wishOf(const std::vector<Target>& targets, const Options& options) {
  std::vector<Target> aims;
  std::vector<Target> limits;
  for (const Target& target : targets) (target.aim == Target::Aim::Range ? limits : aims).push_back(target);
  if (aims.size() > 1) {
    refuse(Cause::BadOption,
           "only one target can be `max`, `min` or a curve, since each may want another setting",
           "give the others a range, such as `50%..`, or weigh them together in one output");
  }
  if (const auto single = std::ranges::find_if(limits, isSingleValue); single != limits.end()) {
    refuse(Cause::BadOption,
           fmt::format("beside `max`, `min` or a curve, `{}` needs a range to keep within",
                       single->measure.text),
           "write one such as `55%..65%` or `..5`");
  }
  return {aims[0], Objective(std::move(limits), options)};
}

Options onOtherDice(Options options, std::uint64_t which) {
  options.seed = otherSeed(options.seed, which);
  return options;
}

class Optimizer {
 public:
  Optimizer(const ir::Program& program, const std::vector<KnobText>& vary, const std::vector<Target>& targets,
            const Options& options)
      : program_(program),
        targets_(targets),
        options_(options),
        budget_(options),
        wish_(wishOf(targets, options)),
        evaluator_(program, measuresOf(targets), onOtherDice(options, 0), budget_, Trial::Sampling::Paired,
                   1),
        contest_(evaluator_, wish_, options.plays.value_or(mostFinalPlays)) {
    wish_.base = odds::setKnobs(program, options.set, interner_);
    wish_.lists = &interner_;
    Tunable tunable = tunableOf(program, vary, options, wish_.base, interner_);
    for (const std::size_t i : tunable.continuous) tunable.domains[i].makeContinuous(digitsOfAPeak);
    wish_.domains = std::move(tunable.domains);
    notes_ = std::move(tunable.notes);
    hasGuessedARange_ = tunable.hasGuessedARange;
  }

  Tuning tune() {
    Screen screen(program_, wish_.domains, wish_.base, measuresOf(targets_), options_, budget_);
    wish_.idle = screen.idle();
    Ascent ascent(wish_, screen, evaluator_, contest_);
    bool isLocalBest = false;
    const bool isWhole = runsToTheEnd([&] {
      ascent.run();
      if (!ascent.leader()->hasScore()) evaluator_.refuseAll();
      leader_ = contest_.race(ascent.leader(), contest_.rungFor(playsWanted(*ascent.leader())), workToRace);
      if (!leader_->hasScore()) evaluator_.refuseAll();
      playFinals(ascent.startedExactly());
      isLocalBest = ascent.hasTriedAllNear(rows_[0]->point);
    });
    if (!isWhole) {
      leader_ = ascent.leader();
      // An exact setting that once trailed a sample has dropped its rows.
      if (leader_ == nullptr || !leader_->hasScore() || leader_->trial->result().knobs.empty())
        throw interruption();
      rows_ = {leader_};
    }
    Tuning made = describe(isWhole ? *finals_.back().first : evaluator_);
    made.exhaustive = ascent.allTried().has_value();
    made.settingsAllowed = ascent.allTried();
    made.isLocalBest = isLocalBest;
    for (const std::size_t knob : wish_.idle) made.idle.push_back(program_.rules->knobs[knob].name);
    for (const std::size_t knob : ascent.sorted()) made.sorted.push_back(program_.rules->knobs[knob].name);

    const Trials& all = evaluator_.all();
    const bool isComplete = made.exhaustive && !hasGuessedARange_ && made.sorted.empty() &&
                            !screen.wasUnsure() &&
                            std::ranges::all_of(all, [&](const Trial* each) { return isKnown(*each); });
    judgeAll(made, isComplete || ascent.isPerfect(*rows_[0]));
    made.outOfReach = !made.reached && isComplete;
    append(made.report.notes, notes_);
    append(made.report.notes, evaluator_.notesOnTheUnsettled());
    noteTheValueless(made.report.notes);
    if (!isWhole) markInterrupted(made.report);
    return made;
  }

 private:
  /// Whether it is sure how the setting does.
  bool isKnown(const Trial& trial) const {
    if (trial.failure()) return trial.isRuledOut();
    const auto hasAFigure = [&](const Target& each) { return trial.estimate(each.measure).has_value(); };
    return !trial.isSampled() && std::ranges::all_of(targets_, hasAFigure);
  }

  void noteTheValueless(std::vector<Diagnostic>& notes) const {
    for (const Target& target : targets_) {
      const auto count = std::ranges::count_if(evaluator_.all(), [&](const Trial* each) {
        return !each->failure() && !each->reading(target.measure);
      });
      if (count == 0) continue;
      notes.push_back(
          diagnose(Cause::LeftOut,
                   fmt::format("`{}` has no value at {}, which could not be judged", target.measure.text,
                               counted(static_cast<std::uint64_t>(count), "setting")),
                   "no play records it there, or none ends; a sweep shows which settings those are"));
    }
  }

  /// Enough to know its figure to the precision, in points for a chance and as a share of anything else.
  std::uint64_t playsWanted(const Entry& entry) const {
    const Trial& trial = *entry.trial;
    if (options_.plays && !options_.precision) return *options_.plays;
    const std::uint64_t most = options_.plays.value_or(
        trial.affordable(options_.precision ? stepsForAPrecision : stepsOfAFinalist, mostFinalPlays));
    double excess = 0;
    for (const Target& target : targets_) {
      const Estimate found = *trial.estimate(target.measure);
      const double reach =
          options_.precision.value_or(usualPrecision) * (found.isChance ? 1 : std::abs(found.value));
      if (found.error > 0) excess = std::max(excess, intervalErrors * found.error / reach);
    }
    const double needed = std::ceil(1.05 * excess * excess * static_cast<double>(trial.plays()) / 100) * 100;
    return needed < static_cast<double>(most)
               ? std::clamp<std::uint64_t>(static_cast<std::uint64_t>(needed),
                                           std::min(most, fewestFinalPlays), most)
               : most;
  }

  /// Without those that only list the same items in another order, and do just as well.
  Contest::Entries rivalsOf(const Entry& leader) {
    const auto gistOf = [&](const Entry& entry) {
      Point point = entry.point;
      for (const std::size_t knob : knobsOf(wish_.domains))
        point = withSorted(std::move(point), wish_.domains, knob);
      return std::tuple(point, entry.miss, coarsened(entry.scores[0].value));
    };
    std::set seen{gistOf(leader)};
    Contest::Entries rivals;
    for (Entry* rival : contest_.rivalsOf(leader)) {
      if (seen.insert(gistOf(*rival)).second) rivals.push_back(rival);
    }
    return rivals;
  }

  // The plays that picked a setting flatter it (the winner's curse), so the leader and its nearest rivals are
  // played again on fresh dice. A rival takes its place only by a clear lead, and is then played afresh in
  // turn.
  void playFinals(bool mayBeExact) {
    Contest::Entries rivals = rivalsOf(*leader_);
    rivals.resize(std::min(rivals.size(), mostFinalists - 1));
    std::vector<Point> points{leader_->point};
    for (const Entry* rival : rivals) points.push_back(rival->point);
    const std::uint64_t plays = playsWanted(*leader_);
    for (std::uint64_t round = 0;; ++round) {
      auto evaluator = std::make_unique<Evaluator>(
          program_, measuresOf(targets_), round == 0 ? options_ : onOtherDice(options_, round), budget_,
          Trial::Sampling::Paired, round == 0 ? 0 : round + 1);
      if (!mayBeExact && leader_->trial->result().method == Method::Simulate) evaluator->onlySimulate();
      auto made = std::make_unique<Contest>(*evaluator, wish_, plays);
      Contest& contest = *finals_.emplace_back(std::move(evaluator), std::move(made)).second;
      Entry* winner = contest.enter(points)[0];
      for (Entry* entry : contest.scored()) contest.raise(*entry, contest.rungFor(plays));
      if (contest.scored().empty()) finals_.back().first->refuseAll();
      const Entry* first = winner;
      for (Entry* entry : contest.scored()) {
        if (shouldReplace(*entry, *winner)) winner = entry;
      }
      rows_ = contest.rivalsOf(*winner);
      std::ranges::stable_sort(rows_, [](const Entry* a, const Entry* b) {
        return std::pair(a->miss, coarsened(-a->scores.back().value)) <
               std::pair(b->miss, coarsened(-b->scores.back().value));
      });
      rows_.insert(rows_.begin(), winner);
      if (winner == first || !winner->trial->isSampled() || round + 1 == mostFinals) return;
      std::swap(points[0], *std::ranges::find(points, winner->point));
    }
  }

  bool keepsTheLimits(const Entry& entry) const {
    return std::ranges::none_of(wish_.limits.targets(), [&](const Target& each) {
      return judge(each, entry.trial->reading(each.measure)).kind == Verdict::Kind::Missed;
    });
  }

  bool shouldReplace(const Entry& rival, const Entry& winner) const {
    if (!winner.hasScore()) return true;
    if (rival.miss != winner.miss) return rival.miss < winner.miss && !keepsTheLimits(winner);
    const Estimate lead = Contest::leadOf(rival, winner);
    // Of settings that are exactly as good, the least change wins.
    if (lead.value == 0 && !lead.isSampled)
      return distanceOf(rival.point, wish_.domains) < distanceOf(winner.point, wish_.domains);
    return lead.value > errorsOfALead * lead.error;
  }

  static bool isTied(const Entry& rival, const Entry& winner) {
    return rival.miss == winner.miss && !Contest::isAhead(winner, rival, intervalErrors);
  }

  /// `last` made the winner's trial.
  Tuning describe(const Evaluator& last) {
    const Trial& winner = *rows_[0]->trial;
    last.insist(winner);
    const std::vector<std::size_t> varied = knobsOf(wish_.domains);
    Tuning made{.report = evaluator_.report(winner), .best = winner.settingsOf(varied)};
    std::set<const Entry*> shown;
    for (const Entry* row : rows_) {
      const bool isBest = row == rows_[0];
      Tuning::Neighbour& neighbour = made.neighbours.emplace_back(
          Tuning::Neighbour{row->trial->settingsOf(varied), {}, isBest, !isBest && isTied(*row, *rows_[0])});
      for (const Target& target : targets_) neighbour.found.push_back(row->trial->reading(target.measure));
      made.ties += neighbour.isTied ? 1 : 0;
      shown.insert(contest_.find(row->point));
    }
    const Entry& best = *contest_.find(rows_[0]->point);
    for (const Entry* entry : rivalsOf(best))
      made.ties += !shown.contains(entry) && isTied(*entry, best) ? 1 : 0;
    made.settingsTried = contest_.size();
    made.settingsInAll = sizeOf(wish_.domains);
    for (const Trial* trial : evaluator_.all()) made.playsSpent += trial->plays();
    made.report.skipped = evaluator_.skipped(varied);
    return made;
  }

  void judgeAll(Tuning& made, bool isSure) const {
    made.reached = true;
    for (const Target& target : targets_) {
      const std::optional<Estimate> found = rows_[0]->trial->reading(target.measure);
      const Verdict best{target, found, isSure ? Verdict::Kind::Best : Verdict::Kind::BestFound};
      made.verdicts.push_back(target.aim == Target::Aim::Range ? judge(target, found) : best);
      made.reached = made.reached && made.verdicts.back().kind != Verdict::Kind::Missed;
    }
    for (Verdict& verdict : made.verdicts) {
      if (!made.reached && verdict.kind == Verdict::Kind::Best) verdict.kind = Verdict::Kind::BestFound;
    }
  }

  const ir::Program& program_;
  const std::vector<Target>& targets_;
  const Options& options_;
  BudgetInForce budget_;
  Interner interner_;
  Wish wish_;
  Evaluator evaluator_;
  Contest contest_;
  std::vector<Diagnostic> notes_;
  bool hasGuessedARange_ = false;
  Entry* leader_ = nullptr;  // Of the search.
  std::vector<std::pair<std::unique_ptr<Evaluator>, std::unique_ptr<Contest>>> finals_;
  Contest::Entries rows_;  // The table that is shown, with the winner first.
};

}  // namespace

Tuning optimize(const ir::Program& program, const std::vector<KnobText>& vary,
                const std::vector<Target>& targets, const Options& options) {
  return Optimizer(program, vary, targets, options).tune();
}

}  // namespace oddsworth::balance

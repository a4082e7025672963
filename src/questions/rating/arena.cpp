#include "questions/rating/arena.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engines/records/arrange.hpp"
#include "questions/measures/labels.hpp"
#include "questions/measures/statistics.hpp"
#include "support/base/diagnostic.hpp"
#include "support/base/normal.hpp"
#include "support/base/wording.hpp"

namespace oddsworth::rating {
namespace {

// The counts of the two sides, from even to lopsided. A rung below 0 has them the other way round.
constexpr auto ladder = std::to_array<std::pair<int, int>>({{1, 1},
                                                            {3, 2},
                                                            {2, 1},
                                                            {3, 1},
                                                            {4, 1},
                                                            {6, 1},
                                                            {8, 1},
                                                            {12, 1},
                                                            {16, 1},
                                                            {24, 1},
                                                            {40, 1},
                                                            {64, 1},
                                                            {100, 1}});

// In each seat, before it is decided whether a contest is too one-sided to be worth more.
constexpr std::uint64_t firstPlays = 12;
constexpr int mostUndecided = 3;

std::pair<int, int> countsAt(int rung) {
  const auto [more, fewer] = ladder[static_cast<std::size_t>(std::abs(rung))];
  return rung >= 0 ? std::pair(more, fewer) : std::pair(fewer, more);
}

double heightOf(int rung) { return std::log(1.0 * countsAt(rung).first / countsAt(rung).second); }

}  // namespace

/// A contest with one of its sides listed first, and how often that side has won.
class Arena::Seating final : vm::Recorder {
 public:
  Seating(const Arena& arena, Team first, Team second)
      : arena_(arena),
        measure_(arena.field_.measureFor(first.row)),
        knobs_(arena.field_.setting(first, second, interner_)),
        compiled_(arena.rules_, knobs_, arena.options_),
        sites_(odds::sitesGiving(compiled_.rules(), measure_.label)),
        seed_(arena.options_.seed),
        play_(compiled_.executable(), *this) {
    // Each contest has dice of its own, so that no luck is shared among the gaps.
    for (const Team team : {first, second})
      seed_ = vm::scramble(vm::scramble(seed_ + team.row) + static_cast<std::uint64_t>(team.count));
    play_.setInputs(compiled_.inputs());
  }

  void playUpTo(std::uint64_t wanted) {
    while (plays < wanted) {
      hasWon_ = false;
      const vm::Halt halt = play_.start(seed_, ++plays, arena_.options_.maxSteps);
      ++arena_.plays_;
      if (halt == vm::Halt::Failed) throw play_.error();
      if (halt != vm::Halt::Finished) {
        refuse(Cause::StepLimit, "a play had not ended after " + counted(arena_.options_.maxSteps, "step"),
               Hint("end a fight that nobody can win").then(", or ", allowMore("max_steps")));
      }
      wins += hasWon_ ? 1 : 0;
    }
  }

  std::uint64_t plays = 0;
  std::uint64_t wins = 0;

 private:
  void output(std::size_t site, const Slot* slots) override {
    if (std::ranges::count(sites_, site) == 0) return;
    const ir::OutputSite& output = compiled_.rules().outputs[site];
    if (records::headingOf(compiled_.rules(), site, slots).label != measure_.label) return;
    hasWon_ = odds::fits(ir::describe(*output.type, slots + records::labelSlots(output)), measure_.test,
                         measure_.value);
  }

  const Arena& arena_;
  Measure measure_;
  Interner interner_;
  ir::KnobValues knobs_;
  simulate::CompiledRules compiled_;
  odds::Sites sites_;
  std::uint64_t seed_;
  runtime::Play play_;
  bool hasWon_ = false;
};

/// Each side is listed first in half of the plays, and only its wins there are counted. So neither a first
/// move nor a draw favours either.
struct Arena::Score {
  double won = 0;
  double lost = 0;
  double plays = 0;  ///< In each seat.
  std::optional<Diagnostic> refusal{};

  bool isDecisive() const { return won + lost > 0; }
  bool isOneSided() const { return std::abs(won - lost) == plays; }
  /// A quarter of a play is added to each end, which keeps the odds finite.
  double rate(double wins) const { return (wins + 0.25) / (plays + 0.5); }
  double share() const { return (1 + rate(won) - rate(lost)) / 2; }
  double logOdds() const { return std::log(share() / (1 - share())); }
  double variance() const {
    const double ofShare = (rate(won) * (1 - rate(won)) + rate(lost) * (1 - rate(lost))) / (4 * plays);
    return ofShare / std::pow(share() * (1 - share()), 2);
  }
};

Arena::Arena(const ir::Program& program, const Field& field, const Options& options, const Budget& budget)
    : field_(field), options_(options), rules_(program, field.base, field.knobs, options, budget) {}

Arena::Score Arena::contest(Team a, Team b, std::uint64_t plays, bool stopsIfOneSided) const {
  try {
    Seating one(*this, a, b);
    Seating other(*this, b, a);
    const std::uint64_t each = (plays + 1) / 2;
    Score score;
    for (const std::uint64_t wanted : {std::min(firstPlays, each), each}) {
      one.playUpTo(wanted);
      other.playUpTo(wanted);
      score = {static_cast<double>(one.wins), static_cast<double>(other.wins), static_cast<double>(wanted)};
      if (stopsIfOneSided && (score.isOneSided() || !score.isDecisive())) break;
    }
    return score;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    return {.refusal = error.diagnostics()[0]};
  }
}

std::optional<Diagnostic> Arena::refusalOf(Team first, Team second) const {
  try {
    Seating(*this, first, second).playUpTo(1);
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::Fault) throw;
    // One that cannot hurt its like may still meet others.
    if (error.diagnostics()[0].cause != Cause::StepLimit) return error.diagnostics()[0];
  }
  return std::nullopt;
}

Meeting Arena::duel(std::size_t a, std::size_t b, std::uint64_t plays) const {
  const Score score = contest({a}, {b}, plays, false);
  if (!score.isDecisive()) return {{}, score.refusal};
  if (!score.isOneSided()) return {Gap{a, b, score.logOdds(), score.variance()}, {}};
  // By the rule of three, the loser's chance may still be as high as this.
  const double sure = std::log(std::max(1.0, 2 * score.plays / unseenRecords));
  return {score.won > 0 ? Gap{a, b, sure, 1, Bound::AtLeast} : Gap{a, b, -sure, 1, Bound::AtMost}, {}};
}

Meeting Arena::breakEven(std::size_t a, std::size_t b, double expected, int mostToOne,
                         std::uint64_t plays) const {
  struct Rung {
    int number = 0;
    Score score;
  };
  const int top = static_cast<int>(
                      std::ranges::count_if(ladder, [&](auto counts) { return counts.first <= mostToOne; })) -
                  1;
  int at = -top;
  while (at < top && (heightOf(at) + heightOf(at + 1)) / 2 < -expected) ++at;

  std::optional<Rung> behind;  // The highest at which `a` loses more often than it wins,
  std::optional<Rung> ahead;   // and the lowest at which it does not.
  std::optional<Diagnostic> refusal;
  for (int tries = 0, undecided = 0; undecided < mostUndecided; ++tries) {
    const auto [ours, theirs] = countsAt(at);
    // A crowd's fight is slower, and less a matter of luck.
    const std::uint64_t fewer =
        std::max(2 * firstPlays, plays * 5 / static_cast<std::uint64_t>(ours + theirs));
    const Score score = contest({a, ours}, {b, theirs}, std::min(plays, fewer), true);
    if (score.isDecisive()) (score.won < score.lost ? behind : ahead) = Rung{at, score};
    if (!score.isDecisive()) ++undecided;
    if (score.refusal) refusal = score.refusal;
    if (behind && ahead) {
      if (ahead->number - behind->number <= 1 || !score.isDecisive()) break;
      at = (behind->number + ahead->number) / 2;
    } else if (behind || ahead) {
      if (at == (behind ? top : -top)) break;
      at = std::clamp(at + (behind ? 1 : -1) * std::max(1, tries), -top, top);
    } else {
      // Equals may always fall together, and the rules may allow only small counts.
      at = at == 0 ? 2 : 0;
    }
  }
  if (!behind && !ahead) return {{}, refusal};
  constexpr double ofABound = 0.05;
  if (!ahead) return {Gap{a, b, -heightOf(behind->number), ofABound, Bound::AtMost}, {}};
  if (!behind) return {Gap{a, b, -heightOf(ahead->number), ofABound, Bound::AtLeast}, {}};

  // The log-odds are taken to rise evenly from one rung to the next.
  const double width = heightOf(ahead->number) - heightOf(behind->number);
  const double rise = ahead->score.logOdds() - behind->score.logOdds();
  const double part = -behind->score.logOdds() / rise;
  const double luck =
      (std::pow(1 - part, 2) * behind->score.variance() + part * part * ahead->score.variance()) /
      (rise * rise);
  // Where a side never wins, its odds are unknown, and so is the place between the rungs.
  const auto blur = [](const Score& score) { return score.won == 0 || score.lost == 0 ? 1.0 / 24 : 0; };
  return {Gap{a, b, -(heightOf(behind->number) + part * width),
              width * width * (luck + blur(behind->score) + blur(ahead->score))},
          {}};
}

}  // namespace oddsworth::rating

#pragma once

// The settings that are tried for the most or the least of a measure, and which of two is the better. Sampled
// ones climb one ladder of plays on the same dice, and two are compared at the highest rung that both have
// reached. So the luck that they share cancels, and a poor setting is dropped after a hundred plays.

#include <deque>
#include <map>

#include "questions/balance/domain.hpp"
#include "questions/balance/evaluator.hpp"
#include "questions/balance/influence.hpp"
#include "questions/balance/objective.hpp"

namespace oddsworth::balance {

/// What is wanted, and of which knobs.
struct Wish {
  Target aim;
  Objective limits;  ///< The other targets. To miss them by less comes before the aim.
  std::vector<Domain> domains;
  ir::KnobValues base;
  Knobs idle{};
  Interner* lists = nullptr;
};

class Contest {
 public:
  struct Entry {
    Point point;
    Trial* trial = nullptr;
    /// At each rung so far, signed so that more is better. Empty if the measure has no value.
    std::vector<PairedEstimate> scores{};
    double miss = HUGE_VAL;  ///< Of the other targets.
    double work = 0;

    bool hasScore() const { return !scores.empty(); }
  };
  using Entries = std::vector<Entry*>;

  /// No setting gets more than `mostPlays`.
  Contest(Evaluator& evaluator, const Wish& wish, std::uint64_t mostPlays)
      : evaluator_(evaluator), wish_(wish), mostPlays_(mostPlays) {}

  /// Settings that differ only in idle knobs share an entry.
  Entries enter(const std::vector<Point>& points);
  /// Null if it has not been entered.
  Entry* find(const Point& point) const;
  Point keyOf(Point point) const;
  std::size_t size() const { return entries_.size(); }
  /// Those that have a score, in the order entered.
  Entries scored();
  double work() const { return work_; }

  /// The lowest rung that has so many plays, or else the top one.
  std::size_t rungFor(std::uint64_t plays) const;
  void raise(Entry& entry, std::size_t rung);
  /// By how much the first leads, at the highest rung of both, or at `rung` if that is lower.
  static Estimate leadOf(const Entry& first, const Entry& second, std::size_t rung = SIZE_MAX);
  /// Whether the first is ahead by more than so many standard errors, on the plays that they have had.
  static bool isAhead(const Entry& first, const Entry& second, double errors = 0);
  /// Plays them on until it is clear, or they reach that rung.
  bool beats(Entry& challenger, Entry& holder, std::size_t topRung);
  /// The others, those nearest to it first.
  Entries rivalsOf(const Entry& leader);
  /// The best after a race to that rung, in which each rung has an equal share of the work. Plays go only to
  /// the leader and to those that might yet beat it.
  Entry* race(Entry* leader, std::size_t topRung, double work);

 private:
  std::uint64_t playsAt(std::size_t rung) const;
  void score(Entry& entry);

  Evaluator& evaluator_;
  const Wish& wish_;
  std::uint64_t mostPlays_;
  std::deque<Entry> entries_;
  std::map<Point, Entry*> byKey_;
  double work_ = 0;
};

}  // namespace oddsworth::balance

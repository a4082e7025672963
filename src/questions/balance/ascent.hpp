#pragma once

// Looks for the best setting. It tries every one that the rules allow if that is affordable, since nothing
// else can show which is the best. Otherwise it is an iterated local search: it climbs until no step or trade
// does better, jumps a little way off or anywhere at all, and climbs again. A peak with no slope towards it
// is only found by luck.

#include "questions/balance/contest.hpp"
#include "questions/balance/moves.hpp"

namespace oddsworth::balance {

class Ascent {
 public:
  Ascent(const Wish& wish, Screen& screen, Evaluator& evaluator, Contest& contest);

  /// Throws `Error`, after which the rest may still be asked.
  void run();

  /// Null before anything is tried. If it is exact, it is the only trial that keeps its rows.
  Contest::Entry* leader() const { return leader_; }
  /// How many settings the rules allow, if every one of them was tried or differs from one only in idle
  /// knobs.
  std::optional<double> allTried() const { return allTried_; }
  /// Whether the first setting could be worked out exactly, even if the search then saved time by sampling.
  bool startedExactly() const { return startedExactly_; }
  const std::vector<std::size_t>& sorted() const { return moves_.sorted(); }
  /// Whether it is exact, and at a chance or a distance that cannot be bettered.
  bool isPerfect(const Contest::Entry& entry) const {
    return !entry.trial->isSampled() && isAtItsBound(entry);
  }
  bool hasTriedAllNear(const Point& point);

 private:
  using Entry = Contest::Entry;

  Contest::Entries enter(const std::vector<Point>& points);
  void offer(Entry& entry);
  Point firstPoint();
  Point freshPoint();
  void findSortedLists();
  bool tryAll();
  void search();
  Entry* climb(Entry* here);
  Entry* firstBetter(Entry* here, std::vector<Point> points, std::size_t mostTries = SIZE_MAX);
  double gainExpected(const Point& from, const Point& to) const;
  void learn(const Entry& from, const Entry& to);
  double work() const { return contest_.work() + screen_.work() + workOfLooking_; }
  bool isAtItsBound(const Entry& entry) const;
  bool isOver() const;

  const Wish& wish_;
  Screen& screen_;
  Evaluator& evaluator_;
  Contest& contest_;
  Moves moves_;
  std::vector<Measure> measures_;
  Entry* leader_ = nullptr;
  std::optional<double> allTried_;
  bool startedExactly_ = false;
  std::vector<double> slopes_;  // What one notch of each domain has lately been worth.
  std::size_t topRung_ = 0;
  double workOfLooking_ = 0;
  double mostWork_ = HUGE_VAL;
};

}  // namespace oddsworth::balance

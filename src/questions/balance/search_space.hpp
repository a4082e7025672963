#pragma once

// The settings that a tuning has tried, and how they rank. Sampled ones are ranked by racing: plays go only
// to the leader and to those that might yet beat it, and to fewer in each round, as in successive halving.

#include <map>
#include <tuple>

#include "questions/balance/domain.hpp"
#include "questions/balance/evaluator.hpp"
#include "questions/balance/objective.hpp"

namespace oddsworth::balance {

/// A difference of this many standard errors between two settings is taken to be real.
constexpr double errorsOfALead = 2.5;

class SearchSpace {
 public:
  SearchSpace(Evaluator& evaluator, const Objective& objective, std::vector<Domain> domains,
              ir::KnobValues base, Interner& lists);

  const Objective& objective() const { return objective_; }
  const Evaluator& evaluator() const { return evaluator_; }
  const std::vector<Domain>& domains() const { return domains_; }
  std::optional<double> size() const { return sizeOf(domains_); }

  ir::KnobValues settingAt(const Point& point) { return balance::settingAt(point, domains_, base_, &lists_); }
  /// The point so many notches along one knob, or at that knob's end.
  Point moved(Point point, std::size_t domain, Domain::Notch notches) const;
  double distanceOf(const Point& point) const { return balance::distanceOf(point, domains_); }

  void visit(const std::vector<Point>& points);
  Trial& at(const Point& point);
  bool has(const Point& point) const { return trials_.contains(point); }
  /// In the order visited.
  const std::vector<Point>& visited() const { return visited_; }
  /// Works out those that were simulated without asking the exact engine, if it can.
  void tryExactly(const std::vector<Point>& points);
  /// Refines the continuous knobs, and renumbers the points and `kept` to match. False if none can be.
  bool refine(Point& kept);

  /// Lower is better. Of equally good settings, the one with fewer digits wins, and then the least change.
  using Standing = std::tuple<double, double, int, double, Point>;
  Standing standingOf(const Point& point, const Trial& trial) const;
  /// Best first.
  void rank(std::vector<Point>& points);
  /// The best of them, after playing on those that are too close to tell apart.
  Point race(std::vector<Point> points);
  /// The points that could be the best: all that are sampled, and the best of the rest.
  std::vector<Point> contenders() const;
  const std::optional<Point>& bestExact() const { return bestExact_; }

 private:
  void enter(const Point& point, Trial& trial);

  Evaluator& evaluator_;
  const Objective& objective_;
  std::vector<Measure> measures_;
  std::vector<Domain> domains_;
  ir::KnobValues base_;
  Interner& lists_;
  std::map<Point, Trial*> trials_;
  std::vector<Point> visited_;
  std::optional<Point> bestExact_;  // The only exact trial that keeps its rows.
};

}  // namespace oddsworth::balance

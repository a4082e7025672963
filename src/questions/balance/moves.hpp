#pragma once

// The ways from one setting to another that the rules allow. The best setting is usually on the edge of a
// budget, where no knob can go up unless another comes down, so most moves are trades.

#include <functional>
#include <optional>
#include <set>

#include "questions/balance/screen.hpp"

namespace oddsworth::balance {

class Moves {
 public:
  Moves(const std::vector<Domain>& domains, Screen& screen) : domains_(domains), screen_(screen) {}

  /// From now on, the items of this list are kept in ascending order.
  void keepSorted(std::size_t knob) { sorted_.push_back(knob); }
  const std::vector<std::size_t>& sorted() const { return sorted_; }
  /// The point, with every list that is kept sorted in order, if the rules allow it.
  std::optional<Point> allowed(Point point);

  /// How many times a stride can be doubled from one notch, before it is a good part of some knob's range.
  int coarsest() const;
  /// One stride along any knob, alone or traded for as little of another as the rules ask.
  std::vector<Point> near(const Point& from, int coarseness);
  /// Any value of one knob, likewise traded; larger trades; and two knobs' values swapped.
  std::vector<Point> far(const Point& from);
  /// The same move again, if it can be made.
  std::optional<Point> onward(const Point& from, const Point& to);
  /// So many moves at random. Half of them go as far as they can, since odd builds are in the corners.
  Point wander(Point from, std::size_t moves);
  /// Nothing if so many tries were all ruled out.
  std::optional<Point> anywhere(std::uint64_t tries);

  /// How many points `visitAll` looks at. Nothing if a knob is continuous.
  std::optional<double> size() const;
  /// Visits each point that is allowed, for as long as `visit` returns true. Returns whether it reached the
  /// end.
  bool visitAll(const std::function<bool(const Point&)>& visit);

 private:
  using Notch = Domain::Notch;
  using Found = std::set<Point>;

  /// The same ones come whatever the seed, so that an exact tuning does not depend on it.
  std::uint64_t below(std::uint64_t count);
  Notch strideOf(std::size_t domain, int coarseness) const;
  bool isInRange(std::size_t domain, Notch notch) const {
    return notch >= 0 && notch < domains_[domain].size();
  }
  bool followsInOrder(std::size_t domain) const;
  void add(const Point& point, Found& found);
  /// Adds the point, and each way to pay for its change of that domain with another.
  void addWithTrades(const Point& point, std::size_t changed, Notch change, int coarseness, Found& found);
  std::optional<Point> edgeAlong(Point point, bool isAllowed, std::size_t domain, Notch stride);

  const std::vector<Domain>& domains_;
  Screen& screen_;
  std::vector<std::size_t> sorted_;
  std::uint64_t draws_ = 0;
};

}  // namespace oddsworth::balance

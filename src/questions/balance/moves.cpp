#include "questions/balance/moves.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "questions/balance/trial.hpp"
#include "support/base/bounds.hpp"

namespace oddsworth::balance {
namespace {

// The longest stride is this share of a knob's range, or less.
constexpr Domain::Notch stridesInARange = 4;
constexpr Domain::Notch mostFarNotches = 12;
constexpr Domain::Notch mostUnorderedNotches = 400;
constexpr Domain::Notch largestEvenTrade = 3;
constexpr int triesToWander = 20;

}  // namespace

std::uint64_t Moves::below(std::uint64_t count) { return (otherSeed(0, ++draws_) >> 8) % count; }

std::optional<Point> Moves::allowed(Point point) {
  for (const std::size_t knob : sorted_) point = withSorted(std::move(point), domains_, knob);
  return screen_.allows(point) ? std::optional(std::move(point)) : std::nullopt;
}

void Moves::add(const Point& point, Found& found) {
  if (std::optional<Point> own = allowed(point)) found.insert(std::move(*own));
}

Domain::Notch Moves::strideOf(std::size_t domain, int coarseness) const {
  if (!domains_[domain].isOrdered() || coarseness == 0) return 1;
  return std::max<Notch>(1, (domains_[domain].size() / stridesInARange) >> (coarsest() - coarseness));
}

int Moves::coarsest() const {
  int doublings = 0;
  for (const Domain& domain : domains_) {
    while (domain.isOrdered() && (domain.size() / stridesInARange) >> doublings > 1) ++doublings;
  }
  return doublings;
}

// The allowed point next to where the rules change their mind, going that way. Strides double until it is
// passed, and bisection then finds it. A budget that must be spent exactly is allowed at one notch only, so a
// short range is walked notch by notch.
std::optional<Point> Moves::edgeAlong(Point point, bool isAllowed, std::size_t domain, Notch stride) {
  constexpr Notch plainSteps = 24;
  const auto differsAt = [&](Notch notch) {
    point[domain] = notch;
    return allowed(point).has_value() != isAllowed;
  };
  Notch same = point[domain];
  Notch other = same;
  for (Notch steps = 0;; same = other, stride *= ++steps > plainSteps ? 2 : 1) {
    other = std::clamp<Notch>(same + stride, 0, domains_[domain].size() - 1);
    if (other == same) return std::nullopt;
    if (differsAt(other)) break;
  }
  while (std::abs(other - same) > 1) {
    const Notch middle = same + (other - same) / 2;
    (differsAt(middle) ? other : same) = middle;
  }
  point[domain] = isAllowed ? same : other;
  return point;
}

void Moves::addWithTrades(const Point& point, std::size_t changed, Notch change, int coarseness,
                          Found& found) {
  keepToBudget(0);
  const bool isAllowed = allowed(point).has_value();
  if (isAllowed) add(point, found);
  for (std::size_t other = 0; other < domains_.size(); ++other) {
    if (other == changed) continue;
    for (const Notch way : {-1, 1}) {
      if (const std::optional<Point> edge = edgeAlong(point, isAllowed, other, way)) add(*edge, found);
    }
    if (std::abs(change) > largestEvenTrade * strideOf(changed, coarseness)) continue;
    if (!domains_[changed].isOrdered() || !domains_[other].isOrdered()) continue;
    Point traded = point;
    traded[other] -= change / strideOf(changed, coarseness) * strideOf(other, coarseness);
    if (isInRange(other, traded[other])) add(traded, found);
  }
}

std::vector<Point> Moves::near(const Point& from, int coarseness) {
  Found found;
  for (std::size_t domain = 0; domain < domains_.size(); ++domain) {
    const Notch reach =
        domains_[domain].isOrdered() ? 1 : std::min(mostUnorderedNotches, domains_[domain].size());
    for (Notch steps = -reach; steps <= reach; ++steps) {
      Point point = from;
      point[domain] += steps * strideOf(domain, coarseness);
      if (steps != 0 && isInRange(domain, point[domain]))
        addWithTrades(point, domain, point[domain] - from[domain], coarseness, found);
    }
  }
  found.erase(from);
  return {found.begin(), found.end()};
}

std::vector<Point> Moves::far(const Point& from) {
  Found found;
  for (std::size_t domain = 0; domain < domains_.size(); ++domain) {
    if (!domains_[domain].isOrdered()) continue;
    for (const Notch notch : domains_[domain].spread(mostFarNotches)) {
      Point point = from;
      point[domain] = notch;
      if (notch != from[domain]) addWithTrades(point, domain, notch - from[domain], 0, found);
    }
    for (std::size_t other = 0; other < domain; ++other) {
      Point swapped = from;
      std::swap(swapped[domain], swapped[other]);
      if (domains_[other].size() == domains_[domain].size()) add(swapped, found);
    }
  }
  found.erase(from);
  return {found.begin(), found.end()};
}

std::optional<Point> Moves::onward(const Point& from, const Point& to) {
  Point next = to;
  for (std::size_t domain = 0; domain < domains_.size(); ++domain) {
    next[domain] += to[domain] - from[domain];
    if (!isInRange(domain, next[domain])) return std::nullopt;
  }
  return next != to ? allowed(std::move(next)) : std::nullopt;
}

Point Moves::wander(Point from, std::size_t moves) {
  for (std::size_t tries = 0; moves > 0 && tries < triesToWander * domains_.size(); ++tries) {
    const auto domain = static_cast<std::size_t>(below(domains_.size()));
    const Notch last = domains_[domain].size() - 1;
    Point point = from;
    point[domain] = below(2) == 0 && domains_[domain].isOrdered()
                        ? static_cast<Notch>(below(2)) * last
                        : static_cast<Notch>(below(static_cast<std::uint64_t>(last) + 1));
    // What no one knob can pay for is taken back, half at a time.
    Found found;
    for (Notch change = point[domain] - from[domain]; change != 0 && found.empty(); change /= 2) {
      point[domain] = from[domain] + change;
      addWithTrades(point, domain, change, 0, found);
      found.erase(from);
    }
    if (found.empty()) continue;
    from = *std::next(found.begin(), static_cast<std::ptrdiff_t>(below(found.size())));
    --moves;
  }
  return from;
}

std::optional<Point> Moves::anywhere(std::uint64_t tries) {
  Point point(domains_.size());
  for (; tries > 0; --tries) {
    keepToBudget(0);
    for (std::size_t i = 0; i < point.size(); ++i)
      point[i] = static_cast<Notch>(below(static_cast<std::uint64_t>(domains_[i].size())));
    if (std::optional<Point> found = allowed(point)) return found;
  }
  return std::nullopt;
}

bool Moves::followsInOrder(std::size_t domain) const {
  return domains_[domain].item() > std::size_t{0} && std::ranges::count(sorted_, domains_[domain].knob()) > 0;
}

std::optional<double> Moves::size() const {
  if (!sizeOf(domains_)) return std::nullopt;
  double count = 1;
  for (std::size_t i = 0; i < domains_.size(); ++i) {
    // There are (n + k - 1) choose k ascending lists of k items.
    const double before = followsInOrder(i) ? static_cast<double>(*domains_[i].item()) : 0;
    count = count * (static_cast<double>(domains_[i].size()) + before) / (before + 1);
  }
  return std::round(count);
}

bool Moves::visitAll(const std::function<bool(const Point&)>& visit) {
  for (Point point(domains_.size());;) {
    keepToBudget(0);
    if (screen_.allows(point) && !visit(point)) return false;
    std::size_t turned = point.size();
    while (turned > 0 && point[turned - 1] + 1 == domains_[turned - 1].size()) --turned;
    if (turned == 0) return true;
    ++point[turned - 1];
    for (std::size_t i = turned; i < point.size(); ++i) point[i] = followsInOrder(i) ? point[i - 1] : 0;
  }
}

}  // namespace oddsworth::balance

#include "questions/balance/search_space.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "questions/balance/targets.hpp"

namespace oddsworth::balance {
namespace {

constexpr std::size_t widestRace = 8;

}  // namespace

SearchSpace::SearchSpace(Evaluator& evaluator, const Objective& objective, std::vector<Domain> domains,
                         ir::KnobValues base, Interner& lists)
    : evaluator_(evaluator),
      objective_(objective),
      measures_(measuresOf(objective.targets())),
      domains_(std::move(domains)),
      base_(std::move(base)),
      lists_(lists) {}

Point SearchSpace::moved(Point point, std::size_t domain, Domain::Notch notches) const {
  point[domain] = std::clamp<Domain::Notch>(point[domain] + notches, 0, domains_[domain].size() - 1);
  return point;
}

void SearchSpace::visit(const std::vector<Point>& points) {
  std::vector<ir::KnobValues> settings;
  for (const Point& point : points) settings.push_back(settingAt(point));
  const bool isWhole = runsToTheEnd([&] { evaluator_.trials(settings); });
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (Trial* trial = evaluator_.made(settings[i])) enter(points[i], *trial);
  }
  if (!isWhole) throw interruption();
}

void SearchSpace::enter(const Point& point, Trial& trial) {
  Trial*& place = trials_[point];
  if (place == &trial) return;
  if (std::exchange(place, &trial) == nullptr) visited_.push_back(point);
  if (trial.isSampled()) return;
  if (!bestExact_) bestExact_ = point;
  Trial& leader = *trials_[*bestExact_];
  const bool leads = standingOf(point, trial) < standingOf(*bestExact_, leader);
  if (leads) bestExact_ = point;
  // Where the loser has no value, its rows may yet be needed to say why.
  Trial& loser = leads ? leader : trial;
  if (&leader != &trial && std::isfinite(objective_.loss(leads ? trial : leader).value))
    loser.keepOnly(measures_);
}

Trial& SearchSpace::at(const Point& point) {
  if (!has(point)) visit({point});
  return *trials_[point];
}

void SearchSpace::tryExactly(const std::vector<Point>& points) {
  Trials trials;
  for (const Point& point : points) trials.push_back(&at(point));
  evaluator_.tryExactly(trials);
  visit(points);
}

bool SearchSpace::refine(Point& kept) {
  Point factors;
  for (Domain& domain : domains_) factors.push_back(domain.refine() ? Domain::finerNotches : 1);
  const auto renumbered = [&](Point point) {
    for (std::size_t i = 0; i < point.size(); ++i) point[i] *= factors[i];
    return point;
  };
  for (const auto& [point, trial] : std::exchange(trials_, {})) trials_[renumbered(point)] = trial;
  for (Point& point : visited_) point = renumbered(point);
  if (bestExact_) bestExact_ = renumbered(*bestExact_);
  kept = renumbered(kept);
  return std::ranges::count(factors, Domain::finerNotches) > 0;
}

SearchSpace::Standing SearchSpace::standingOf(const Point& point, const Trial& trial) const {
  int refined = 0;
  for (std::size_t i = 0; i < domains_.size(); ++i) refined += domains_[i].isRefined(point[i]) ? 1 : 0;
  return {coarsened(objective_.miss(trial)), coarsened(objective_.loss(trial).value), refined,
          distanceOf(point), point};
}

void SearchSpace::rank(std::vector<Point>& points) {
  std::set<Standing> ranked;
  for (const Point& point : points) ranked.insert(standingOf(point, at(point)));
  points.clear();
  for (const Standing& each : ranked) points.push_back(std::get<Point>(each));
}

Point SearchSpace::race(std::vector<Point> points) {
  for (std::size_t width = widestRace;; width = std::max<std::size_t>(2, width / 2)) {
    rank(points);
    Trial& leader = at(points[0]);
    if (objective_.isDone(leader) && objective_.isSharp(leader)) return points[0];
    const Objective::Offset lead = objective_.loss(leader);
    Trials close{&leader};
    for (std::size_t i = 1; i < points.size() && close.size() < width; ++i) {
      Trial& rival = at(points[i]);
      const Objective::Offset loss = objective_.loss(rival);
      if (loss.value - lead.value < errorsOfALead * std::hypot(loss.error, lead.error))
        close.push_back(&rival);
    }
    if (close.size() == 1) return points[0];
    std::erase_if(close, [&](const Trial* each) { return objective_.isSharp(*each); });
    if (close.empty()) return points[0];
    for (Trial* trial : close) objective_.sharpen(*trial);
  }
}

std::vector<Point> SearchSpace::contenders() const {
  std::vector<Point> points;
  for (const auto& [point, trial] : trials_) {
    if (trial->isSampled() || point == bestExact_) points.push_back(point);
  }
  // Every sample may have come to fail.
  return points.empty() ? visited_ : points;
}

}  // namespace oddsworth::balance

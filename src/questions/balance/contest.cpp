#include "questions/balance/contest.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "questions/balance/search_space.hpp"
#include "questions/balance/targets.hpp"

namespace oddsworth::balance {
namespace {

// A trial starts with this many plays, and each rung has four times as many as the one below.
constexpr std::uint64_t playsOfTheFirstRung = 100;
// Beside its plays: each of a hundred batches is started and summed up by itself.
constexpr double workOfARung = 0.005 * workOfASecond;
// A challenger that is dropped too soon may still come back in the race.
constexpr double errorsToDrop = 2;
// At the top rung, a lead that is only likely is enough to move on.
constexpr double errorsToMoveOn = 0.75;

}  // namespace

Point Contest::keyOf(Point point) const {
  for (std::size_t i = 0; i < point.size(); ++i) {
    if (wish_.idle.contains(wish_.domains[i].knob())) point[i] = 0;
  }
  return point;
}

Contest::Entry* Contest::find(const Point& point) const {
  const auto found = byKey_.find(keyOf(point));
  return found != byKey_.end() ? found->second : nullptr;
}

Contest::Entries Contest::enter(const std::vector<Point>& points) {
  std::vector<const Point*> fresh;
  std::vector<ir::KnobValues> settings;
  std::set<Point> keys;
  for (const Point& point : points) {
    if (find(point) != nullptr || !keys.insert(keyOf(point)).second) continue;
    fresh.push_back(&point);
    settings.push_back(settingAt(point, wish_.domains, wish_.base, wish_.lists));
  }
  const Trials trials = settings.empty() ? Trials{} : evaluator_.trials(settings);
  for (std::size_t i = 0; i < fresh.size(); ++i)
    score(*(byKey_[keyOf(*fresh[i])] = &entries_.emplace_back(Entry{*fresh[i], trials[i]})));
  Entries entries;
  for (const Point& point : points) entries.push_back(find(point));
  return entries;
}

Contest::Entries Contest::scored() {
  Entries entries;
  for (Entry& entry : entries_) {
    if (entry.hasScore()) entries.push_back(&entry);
  }
  return entries;
}

void Contest::score(Entry& entry) {
  work_ -= std::exchange(entry.work, entry.trial->work());
  work_ += entry.work + (entry.trial->canSharpen() ? workOfARung : 0);
  const std::optional<PairedEstimate> found = entry.trial->figure(wish_.aim.measure);
  entry.miss = found ? coarsened(wish_.limits.miss(*entry.trial)) : HUGE_VAL;
  if (!std::isfinite(entry.miss)) return entry.scores.clear();
  entry.scores.emplace_back().add(*found, wish_.aim.aim == Target::Aim::Most ? 1 : -1);
}

std::uint64_t Contest::playsAt(std::size_t rung) const {
  return std::min(mostPlays_, playsOfTheFirstRung << (2 * rung));
}

std::size_t Contest::rungFor(std::uint64_t plays) const {
  std::size_t rung = 0;
  while (playsAt(rung) < std::min(plays, mostPlays_)) ++rung;
  return rung;
}

void Contest::raise(Entry& entry, std::size_t rung) {
  while (entry.hasScore() && entry.scores.size() <= rung && entry.trial->canSharpen()) {
    entry.trial->sharpen(playsAt(entry.scores.size()));
    score(entry);
  }
}

Estimate Contest::leadOf(const Entry& first, const Entry& second, std::size_t rung) {
  for (const Entry* entry : {&first, &second}) {
    if (entry->trial->canSharpen()) rung = std::min(rung, entry->scores.size() - 1);
  }
  const auto scoreOf = [&](const Entry& entry) {
    return entry.scores[std::min(rung, entry.scores.size() - 1)];
  };
  return changeBetween(scoreOf(second), scoreOf(first)).estimate();
}

bool Contest::isAhead(const Entry& first, const Entry& second, double errors) {
  if (first.miss != second.miss || !first.hasScore()) return first.miss < second.miss;
  const Estimate lead = leadOf(first, second);
  return lead.value > errors * lead.error;
}

bool Contest::beats(Entry& challenger, Entry& holder, std::size_t topRung) {
  if (&challenger == &holder) return false;
  const bool hasLimits = !wish_.limits.targets().empty();
  for (std::size_t rung = 0; rung <= topRung; ++rung) {
    raise(challenger, rung);
    raise(holder, hasLimits ? topRung : rung);
    if (!challenger.hasScore() || !holder.hasScore()) break;
    if (holder.miss == 0 && wish_.limits.surelyMisses(*challenger.trial)) return false;
    if (holder.miss > 0) continue;
    const Estimate lead = leadOf(challenger, holder, rung);
    // Hundreds of plays that end alike show a knob that does next to nothing.
    if (lead.value < -errorsToDrop * lead.error || (lead.value == 0 && rung > 0)) return false;
    if (lead.value > errorsOfALead * lead.error && !hasLimits) return true;
  }
  return isAhead(challenger, holder, errorsToMoveOn);
}

Contest::Entries Contest::rivalsOf(const Entry& leader) {
  std::map<std::tuple<double, double, double, Point>, Entry*> ranked;
  for (Entry* entry : scored()) {
    if (entry == &leader) continue;
    // By how far behind it may well be, so that one that was lucky in few plays does not come first.
    const Estimate lead = leadOf(leader, *entry);
    ranked[{entry->miss, coarsened(lead.value + lead.error), distanceOf(entry->point, wish_.domains),
            entry->point}] = entry;
  }
  Entries rivals;
  for (const auto& [rank, entry] : ranked) rivals.push_back(entry);
  return rivals;
}

Contest::Entry* Contest::race(Entry* leader, std::size_t topRung, double work) {
  const double end = work_ + work;
  for (std::size_t rung = 0; rung <= topRung; ++rung) {
    const double most = work_ + (end - work_) / static_cast<double>(topRung + 1 - rung);
    raise(*leader, rung);
    // A play that fails may come late.
    if (!leader->hasScore() && !scored().empty()) leader = scored()[0];
    if (!leader->hasScore()) break;
    for (Entry* rival : rivalsOf(*leader)) {
      const bool mayBeBetter = rival->miss != leader->miss ? !wish_.limits.surelyMisses(*rival->trial)
                                                           : !isAhead(*leader, *rival, errorsOfALead);
      if (mayBeBetter && work_ <= most) raise(*rival, rung);
      const bool isLevel = rival->scores.size() > rung || !rival->trial->canSharpen();
      if (isLevel && isAhead(*rival, *leader)) leader = rival;
    }
  }
  return leader;
}

}  // namespace oddsworth::balance

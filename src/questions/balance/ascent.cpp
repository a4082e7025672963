#include "questions/balance/ascent.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "questions/balance/targets.hpp"

namespace oddsworth::balance {
namespace {

// Every setting is tried if that costs no more than this, and they fit in memory.
constexpr double workToTryAll = 6 * workOfASecond;
constexpr double mostExactEntries = 120'000;
constexpr double mostSampledEntries = 1500;
// So few that to search among them would save little, however slow each is.
constexpr double fewSettings = 100;
// The most settings to put through the screen so as to list those that it allows.
constexpr double mostToScreen = 1.2e7;
constexpr std::uint64_t triesToCount = 20'000;
constexpr std::uint64_t triesToStart = 2'000'000;

// A search gets what this many settings cost, within these bounds.
constexpr double settingsToSearch = 3000;
constexpr double leastWorkToSearch = 4 * workOfASecond;
constexpr double mostWorkToSearch = 18 * workOfASecond;
// It ends sooner after so many climbs that find nothing better. A curve has far more false peaks.
constexpr std::size_t fruitlessClimbs = 120;
constexpr std::size_t fruitlessClimbsToACurve = 600;
// An exact setting that is dearer than this is simulated during the search.
constexpr double dearestExactSetting = 0.08 * workOfASecond;
constexpr double workOfACandidate = 60;
// If so many settings all fail, the fault is in the rules.
constexpr std::size_t mostFailuresAtFirst = 60;

// Each is enough to keep a few cores busy. Neither depends on their number, so nor does the answer.
constexpr std::size_t triedAtOnce = 4;
constexpr std::size_t listedAtOnce = 256;
constexpr std::size_t startsForADomain = 2;
constexpr std::size_t startsInARound = 4;
constexpr std::size_t listsToShuffle = 8;

// What a close call may cost during a climb.
constexpr double stepsOfACloseCall = 1.5e7;
constexpr std::uint64_t fewestPlaysOfACloseCall = 1600;
constexpr std::uint64_t mostPlaysOfACloseCall = 25'600;

}  // namespace

Ascent::Ascent(const Wish& wish, Screen& screen, Evaluator& evaluator, Contest& contest)
    : wish_(wish),
      screen_(screen),
      evaluator_(evaluator),
      contest_(contest),
      moves_(wish.domains, screen),
      measures_(measuresOf(wish.limits.targets())),
      slopes_(wish.domains.size()) {
  measures_.push_back(wish.aim.measure);
}

bool Ascent::isAtItsBound(const Entry& entry) const {
  return entry.miss == 0 && wish_.aim.isChance &&
         entry.scores.back().value >= (wish_.aim.aim == Target::Aim::Most ? 1 : 0);
}

bool Ascent::isOver() const {
  if (!leader_->hasScore()) return contest_.size() >= mostFailuresAtFirst || work() > mostWork_;
  // No number of plays that a climb can afford would show another setting to be better.
  if (leader_->scores.size() > topRung_ && leader_->trial->isSampled() && isAtItsBound(*leader_)) return true;
  const double most = leader_->trial->isSampled() ? mostSampledEntries : mostExactEntries;
  return work() > mostWork_ || static_cast<double>(contest_.size()) >= most || isPerfect(*leader_);
}

void Ascent::offer(Entry& entry) {
  Entry* loser = &entry;
  if (leader_ == nullptr || contest_.beats(entry, *leader_, topRung_)) loser = std::exchange(leader_, &entry);
  if (loser != nullptr && loser != leader_ && loser->hasScore()) loser->trial->keepOnly(measures_);
}

// A sample is only offered for the lead once it has earned more plays.
Contest::Entries Ascent::enter(const std::vector<Point>& points) {
  Contest::Entries entries = contest_.enter(points);
  for (Entry* entry : entries) {
    if (leader_ == nullptr || !leader_->hasScore() || !entry->trial->canSharpen()) offer(*entry);
  }
  return entries;
}

// The rules' own setting, if they allow it. If they seem to allow none, its trial will say why.
Point Ascent::firstPoint() {
  Point home;
  for (const Domain& domain : wish_.domains) home.push_back(domain.home());
  if (screen_.allows(home)) return home;
  std::optional<Point> found;
  if (moves_.size().value_or(HUGE_VAL) > triesToStart) {
    found = moves_.anywhere(triesToStart);
  } else {
    moves_.visitAll([&](const Point& point) { return !(found = point); });
  }
  // A budget that few settings meet is most easily met with every knob low, or every knob high.
  for (const bool isHigh : {false, true}) {
    Point corner;
    for (const Domain& domain : wish_.domains) corner.push_back(isHigh ? domain.size() - 1 : 0);
    if (!found) found = moves_.allowed(corner);
  }
  return found ? *found : moves_.wander(home, 1);
}

Point Ascent::freshPoint() {
  constexpr std::uint64_t tries = 2000;
  const std::size_t far = 2 * wish_.domains.size();
  const std::optional<Point> found = moves_.anywhere(tries);
  // Every other one is sent towards the corners.
  return found && contest_.size() % 2 == 0 ? *found : moves_.wander(found.value_or(leader_->point), far);
}

// The faces of a die can be listed in any order, and a search that did not know would meet each die 720
// times. Only a test can tell, so the answer says that it was assumed.
void Ascent::findSortedLists() {
  for (const std::size_t knob : knobsOf(wish_.domains)) {
    if (std::ranges::count(wish_.domains, knob, &Domain::knob) < 2 || wish_.idle.contains(knob)) continue;
    if (moves_.size().value_or(HUGE_VAL) * evaluator_.workOfATrial() <= workToTryAll) return;
    std::set<double> values;
    bool isAlike = true;
    for (std::size_t i = 0; i < listsToShuffle && isAlike; ++i) {
      const Point point = freshPoint();
      const Point inOrder = withSorted(point, wish_.domains, knob);
      if (!screen_.allows(inOrder)) continue;
      const Contest::Entries pair = contest_.enter({inOrder, point});
      isAlike = pair[0]->miss == pair[1]->miss &&
                (!pair[0]->hasScore() || Contest::leadOf(*pair[0], *pair[1]).value == 0);
      if (pair[0]->hasScore()) values.insert(coarsened(pair[0]->scores[0].value));
      enter({inOrder, point});
    }
    // Settings that all come out the same would show nothing.
    if (isAlike && values.size() > listsToShuffle / 3) moves_.keepSorted(knob);
  }
}

bool Ascent::tryAll() {
  const std::optional<double> size = moves_.size();
  if (!size || *size > mostToScreen) return false;
  const auto affordable = [&] {
    return std::clamp(workToTryAll / evaluator_.workOfATrial(), fewSettings,
                      leader_->trial->isSampled() ? mostSampledEntries : mostExactEntries);
  };
  if (*size > triesToCount) {
    double found = 0;
    const double before = screen_.work();
    for (std::uint64_t i = 0; i < triesToCount; ++i) found += moves_.anywhere(1) ? 1 : 0;
    if ((screen_.work() - before) / triesToCount * *size > workToTryAll) return false;
    double distinct = 1;
    for (const Domain& domain : wish_.domains)
      distinct *= wish_.idle.contains(domain.knob()) ? 1 : static_cast<double>(domain.size());
    // The budget rules out many of those too, so they are worth counting even if they seem too many.
    if (std::min(found / triesToCount * *size / 2, distinct / 4) > affordable()) return false;
  }
  std::set<Point> keys;
  std::vector<Point> points;
  double count = 0;
  const bool areFew = moves_.visitAll([&](const Point& point) {
    ++count;
    if (keys.insert(contest_.keyOf(point)).second) points.push_back(point);
    return static_cast<double>(points.size()) <= affordable();
  });
  if (!areFew) return false;
  for (std::size_t done = 0; done < points.size(); done += listedAtOnce) {
    // The first settings may have been far cheaper than the rest.
    if (static_cast<double>(points.size() - done) > 3 * affordable()) return false;
    const auto first = points.begin() + static_cast<std::ptrdiff_t>(done);
    enter({first, first + static_cast<std::ptrdiff_t>(std::min(listedAtOnce, points.size() - done))});
  }
  allTried_ = count;
  return true;
}

double Ascent::gainExpected(const Point& from, const Point& to) const {
  double gain = 0;
  for (std::size_t i = 0; i < slopes_.size(); ++i) gain += slopes_[i] * static_cast<double>(to[i] - from[i]);
  return gain;
}

// Broyden's update: the least change to the slopes that explains this move.
void Ascent::learn(const Entry& from, const Entry& to) {
  if (!from.hasScore() || !to.hasScore() || &from == &to) return;
  const double surprise = Contest::leadOf(to, from).value - gainExpected(from.point, to.point);
  double length = 0;
  for (std::size_t i = 0; i < slopes_.size(); ++i)
    length += std::pow(static_cast<double>(to.point[i] - from.point[i]), 2);
  for (std::size_t i = 0; i < slopes_.size(); ++i) {
    if (wish_.domains[i].isOrdered())
      slopes_[i] += surprise * static_cast<double>(to.point[i] - from.point[i]) / length;
  }
}

// The likeliest moves are tried first, which matters when each setting takes a tenth of a second.
Contest::Entry* Ascent::firstBetter(Entry* here, std::vector<Point> points, std::size_t mostTries) {
  for (std::size_t tries = 0; !points.empty() && tries < mostTries && !isOver(); tries += triedAtOnce) {
    // A long list is put in order afresh only now and then.
    if (tries % (triedAtOnce * (1 + points.size() / 64)) == 0) {
      std::vector<std::pair<double, Point>> ranked;
      for (Point& point : points)
        ranked.emplace_back(coarsened(gainExpected(here->point, point)), std::move(point));
      std::ranges::sort(ranked);
      for (std::size_t i = 0; i < points.size(); ++i) points[i] = std::move(ranked[i].second);
      workOfLooking_ += workOfACandidate / 8 * static_cast<double>(points.size());
    }
    const auto rest = points.end() - static_cast<std::ptrdiff_t>(std::min(triedAtOnce, points.size()));
    const Contest::Entries tried = enter({rest, points.end()});
    points.erase(rest, points.end());
    workOfLooking_ += workOfACandidate * triedAtOnce;
    Entry* best = here;
    for (Entry* entry : tried) {
      if (contest_.beats(*entry, *best, topRung_)) best = entry;
      learn(*here, *entry);
    }
    if (best != here) return best;
  }
  return nullptr;
}

Contest::Entry* Ascent::climb(Entry* here) {
  // Among samples, one setting may beat a second that beats a third that beats the first.
  std::set<const Entry*> passed{here};
  std::optional<Point> onward;
  const int coarsest = moves_.coarsest();
  for (int coarseness = coarsest; !isOver();) {
    Entry* next = onward ? firstBetter(here, {*onward}) : nullptr;
    // Where ranges are short, long strides are only a short cut, and few are worth trying.
    const std::size_t tries = coarseness > 0 && coarsest < 3 ? 2 * slopes_.size() : SIZE_MAX;
    if (next == nullptr) next = firstBetter(here, moves_.near(here->point, coarseness), tries);
    if (next == nullptr && coarseness == 0) {
      offer(*here);
      if (here == leader_)
        next = firstBetter(here, moves_.far(here->point),
                           here->trial->isSampled() ? 8 * slopes_.size() : SIZE_MAX);
    }
    onward.reset();
    if (next != nullptr && passed.insert(next).second) {
      onward = moves_.onward(here->point, next->point);
      here = next;
    } else if (coarseness-- == 0) {
      break;
    }
  }
  offer(*here);
  return here;
}

void Ascent::search() {
  mostWork_ =
      work() + std::clamp(settingsToSearch * evaluator_.workOfATrial(), leastWorkToSearch, mostWorkToSearch);
  const bool isCurve = wish_.aim.measure.kind == Measure::Kind::Distance;
  if (isCurve) mostWork_ += 2 * leastWorkToSearch;
  const auto bestOfFresh = [&](std::size_t count) {
    std::vector<Point> points;
    while (points.size() < count) points.push_back(freshPoint());
    Entry* best = nullptr;
    for (Entry* entry : enter(points)) {
      if (best == nullptr || Contest::isAhead(*entry, *best)) best = entry;
    }
    return best;
  };
  offer(*bestOfFresh(std::min<std::size_t>(startsForADomain * slopes_.size(), 32)));
  Entry* base = climb(leader_);
  const std::size_t patience = isCurve ? fruitlessClimbsToACurve : fruitlessClimbs;
  for (std::size_t round = 1, fruitless = 0; fruitless < patience && !isOver(); ++round) {
    const Entry* before = leader_;
    // Jumps from a peak find those beside it. Every third start is from nowhere in particular.
    Entry* start = round % 3 == 1
                       ? bestOfFresh(startsInARound)
                       : enter({moves_.wander((round % 3 == 0 ? leader_ : base)->point, 2 + round % 2)})[0];
    Entry* peak = climb(start);
    if (round % 3 == 1 || !Contest::isAhead(*base, *peak)) base = peak;
    if (leader_ != before && leader_ != peak) climb(leader_);
    fruitless = leader_ == before ? fruitless + 1 : 0;
  }
}

void Ascent::run() {
  const Trial& first = *enter({firstPoint()})[0]->trial;
  startedExactly_ = !first.isSampled();
  if (!screen_.allows(leader_->point)) return;
  // Where the exact engine gave up, that is no part of what the others will cost.
  if (first.canSharpen()) enter({freshPoint(), freshPoint()});
  const std::uint64_t plays = first.affordable(stepsOfACloseCall, mostPlaysOfACloseCall);
  topRung_ = contest_.rungFor(std::max(fewestPlaysOfACloseCall, plays / 2));
  findSortedLists();
  if (tryAll()) return;
  if (evaluator_.workOfATrial() > dearestExactSetting && evaluator_.mayChooseMethod())
    evaluator_.onlySimulate();
  search();
}

bool Ascent::hasTriedAllNear(const Point& point) {
  return std::ranges::all_of(moves_.near(point, 0),
                             [&](const Point& each) { return contest_.find(each) != nullptr; });
}

}  // namespace oddsworth::balance

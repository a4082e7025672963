#include "engines/game/shared_moves.hpp"

#include <algorithm>

namespace oddsworth::game {
namespace {

// A form's credit is what sharing has saved it, less what looking for ranges has cost.
constexpr std::int64_t firstCredit = 8192;
constexpr std::int64_t creditForAState = 1;
constexpr std::int64_t creditForSharing = 16;
constexpr std::int64_t costOfSearching = 16;
constexpr std::int64_t costOfAdding = 128;
constexpr std::size_t mostSearched = 128;

bool isOutside(Bounds bounds, Slot value) { return value < bounds.low || value > bounds.high; }

bool isInRange(const Vector<Bounds>& range, const Slot* flat) {
  for (const Bounds bounds : range) {
    if (isOutside(bounds, *flat++)) return false;
  }
  return true;
}

// For a state that is outside a range: a pinned column with its value if one differs, and otherwise a column
// with the side that it is on.
std::pair<std::uint32_t, Slot> wayOutOf(const Vector<Bounds>& range, const Slot* flat) {
  std::pair<std::uint32_t, Slot> way;
  for (auto column = static_cast<std::uint32_t>(range.size()); column-- > 0;) {
    if (!isOutside(range[column], flat[column])) continue;
    if (range[column].low == range[column].high) return {column, flat[column]};
    way = {column, flat[column] < range[column].low ? 0 : 1};
  }
  return way;
}

}  // namespace

SharedMoves::Known& SharedMoves::knownOf(std::uint32_t form) {
  if (form >= known_.size()) known_.resize(form + 1, {{}, nullptr, firstCredit});
  return known_[form];
}

void SharedMoves::trust(std::uint32_t form) {
  Known& known = knownOf(form);
  known.credit = std::max(known.credit, costOfAdding);
}

SharedMoves::Fan* SharedMoves::find(std::uint32_t form, const Slot* flat) {
  Known& known = knownOf(form);
  const auto holds = [&](const Fan* fan) { return isInRange(fan->range_, flat); };
  const auto share = [&](Fan* fan) {
    known.credit += creditForSharing;
    return known.last = fan;
  };
  if (known.last != nullptr && holds(known.last)) return share(known.last);
  missing_ = {0, 0, form};
  for (auto found = branches_.find(missing_); found != branches_.end(); found = branches_.find(missing_)) {
    const Twig& twig = found->second;
    if (holds(twig.fan)) return share(twig.fan);
    const auto [column, value] = wayOutOf(twig.fan->range_, flat);
    missing_ = {twig.number, column, value};
  }
  known.credit += creditForAState;
  if (known.credit < costOfAdding) return nullptr;
  known.credit -= costOfSearching;
  for (std::size_t i = known.fans.size(); i > 0 && i + mostSearched > known.fans.size(); --i) {
    if (!holds(known.fans[i - 1])) continue;
    plant(form, *known.fans[i - 1]);
    return share(known.last);
  }
  return nullptr;
}

void SharedMoves::plant(std::uint32_t form, Fan& fan) {
  branches_.try_emplace(missing_, Twig{&fan, static_cast<std::uint32_t>(branches_.size() + 1)});
  known_[form].last = &fan;
}

bool SharedMoves::mayAdd(std::uint32_t form) {
  if (known_[form].credit < costOfAdding - costOfSearching) return false;
  known_[form].credit -= costOfAdding;
  return true;
}

std::vector<std::uint32_t> SharedMoves::dropRepeats(Arrivals& arrivals, const std::vector<Bounds>& range) {
  boost::unordered_flat_map<std::vector<Slot>, std::uint32_t> numbers;
  std::vector<std::uint32_t> kept;
  std::vector<Slot> key;
  for (RangeStepper::Arrival& arrival : arrivals) {
    key.resize(2 + 2 * arrival.terms.size());
    Slot* next = key.data();
    *next++ = arrival.form;
    *next++ = fromReal(arrival.earned);
    for (Term& term : arrival.terms) {
      if (term.column >= 0 && range[term.column].low == range[term.column].high)
        term = Term::known(range[term.column].low + term.offset);
      *next++ = term.column;
      *next++ = term.offset;
    }
    const auto [entry, isNew] = numbers.try_emplace(key, static_cast<std::uint32_t>(numbers.size()));
    if (isNew) std::swap(arrivals[entry->second], arrival);
    kept.push_back(entry->second);
  }
  arrivals.resize(numbers.size());
  return kept;
}

SharedMoves::Fan& SharedMoves::add(std::uint32_t form, Move move, const std::vector<Bounds>& range,
                                   const Arrivals& arrivals) {
  Fan& fan = fans_.emplace_back();
  fan.move = move;
  fan.range_.assign(range.begin(), range.end());
  for (const RangeStepper::Arrival& arrival : arrivals) {
    auto bundle = std::ranges::find_if(fan.bundles_, [&](const Fan::Bundle& each) {
      return each.form == arrival.form &&
             std::ranges::equal(each.columns, arrival.terms, {}, &Fan::Column::source, &Term::column);
    });
    if (bundle == fan.bundles_.end()) {
      bundle = fan.bundles_.insert(bundle, {arrival.form, {}});
      for (const Term& term : arrival.terms)
        bundle->columns.push_back({term.column, {term.offset, term.offset}});
    }
    fan.edges_.push_back(
        {static_cast<std::uint32_t>(bundle - fan.bundles_.begin()), 0, fan.offsets_.size(), arrival.earned});
    for (std::size_t i = 0; i < arrival.terms.size(); ++i) {
      const Slot offset = fan.offsets_.emplace_back(arrival.terms[i].offset);
      Bounds& offsets = bundle->columns[i].offsets;
      offsets = {std::min(offsets.low, offset), std::max(offsets.high, offset)};
    }
  }
  known_[form].fans.push_back(&fan);
  plant(form, fan);
  return fan;
}

// False unless every edge leads into a box as it stands.
bool SharedMoves::findCorners(Fan& fan, const Slot* flat) {
  if (corners_.size() < fan.bundles_.size()) corners_.resize(fan.bundles_.size());
  for (std::size_t number = 0; number < fan.bundles_.size(); ++number) {
    Fan::Bundle& bundle = fan.bundles_[number];
    corners_[number] = {nullptr, 0};
    if (bundle.form == States::noForm) continue;
    Form& form = states_.form(bundle.form);
    if (!form.isBox) return false;
    std::uint64_t corner = 0;
    const Axis* axis = form.axes.data();
    for (const Fan::Column& column : bundle.columns) {
      const Slot from = column.source < 0 ? 0 : flat[column.source];
      const std::uint64_t place = axis->placeOf(from + column.offsets.low);
      if (std::max(place, axis->placeOf(from + column.offsets.high)) >= axis->extent) return false;
      corner += place * axis++->stride;
    }
    corners_[number] = {&form, static_cast<std::uint32_t>(corner)};
    if (std::exchange(bundle.layouts, form.layouts) == form.layouts) continue;
    for (Fan::Edge& edge : fan.edges_) {
      if (edge.bundle != number) continue;
      edge.distance = 0;
      for (std::size_t i = 0; i < bundle.columns.size(); ++i) {
        const Slot place = fan.offsets_[edge.offsets + i] - bundle.columns[i].offsets.low;
        edge.distance += static_cast<std::uint32_t>(place) * form.axes[i].stride;
      }
    }
  }
  return true;
}

void SharedMoves::follow(Fan& fan, const Slot* flat, Subgame& subgame, double sign) {
  const bool hasCorners = findCorners(fan, flat);
  for (const Fan::Edge& edge : fan.edges_) {
    const Fan::Bundle& bundle = fan.bundles_[edge.bundle];
    std::uint32_t target = Subgame::ended;
    if (bundle.form != States::noForm && hasCorners) {
      const auto [form, corner] = corners_[edge.bundle];
      target = states_.addCell(bundle.form, *form, corner + edge.distance);
    } else if (bundle.form != States::noForm) {
      Slot* next = flat_.data();
      fan.visitTerms(static_cast<std::size_t>(&edge - fan.edges_.data()),
                     [&](Term term) { *next++ = (term.column < 0 ? 0 : flat[term.column]) + term.offset; });
      target = states_.addFlat(bundle.form, flat_.data());
    }
    subgame.addEdge(target, edge.earned * sign);
  }
}

}  // namespace oddsworth::game

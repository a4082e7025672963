#include "engines/exact/tallies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engines/exact/tails.hpp"
#include "engines/records/equal_reals.hpp"
#include "engines/records/rounding.hpp"
#include "ir/core/walker.hpp"
#include "support/base/pace.hpp"
#include "support/values/arithmetic.hpp"
#include "support/values/interner.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::exact {
namespace {

using math::approximate;
using math::isPossible;

constexpr std::uint64_t workInARow = 4;
// Putting one in its lowest terms may take as long as thousands of rows.
constexpr std::uint64_t workInAFraction = 1024;

constexpr std::size_t rowsInABatch = 1024;

// Most of the time to fill a large table goes on being given its memory, a page at a time.
template <class Item>
void reserveMany(std::vector<Item>& items, std::size_t count) {
  items.reserve(count);
  if (count * sizeof(Item) >= math::largeBlock) math::useLargePages(items.data(), count * sizeof(Item));
}

// The rows of a long table mostly share a few chances, and finding a fraction takes many divisions.
class Roundings {
 public:
  explicit Roundings(std::size_t rows) : known_(std::min(std::bit_ceil(rows), mostKnown)) {}

  double of(double figure) {
    auto& [given, rounded] =
        known_[static_cast<std::size_t>(mixHash(0, fromReal(figure)) >> 32) & (known_.size() - 1)];
    if (std::exchange(given, figure) != figure) rounded = records::withoutRounding(figure);
    return rounded;
  }

 private:
  static constexpr std::size_t mostKnown = 1 << 13;
  std::vector<std::pair<double, double>> known_;
};

template <class W>
void mergeRows(std::vector<std::pair<Value, W>>& rows) {
  records::spellAlike(rows);
  const auto before = [](const auto& a, const auto& b) { return compare(a.first, b.first) < 0; };
  if (!std::is_sorted(rows.begin(), rows.end(), before)) std::stable_sort(rows.begin(), rows.end(), before);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (kept != 0 && rows[kept - 1].first == rows[i].first) {
      rows[kept - 1].second += rows[i].second;
    } else if (kept++ != i) {
      rows[kept - 1] = std::move(rows[i]);
    }
  }
  rows.resize(kept);
}

bool isBool(const Value& value) { return value.kind() == Value::Kind::Bool; }

struct Moments {
  double mean = 0;
  double sd = 0;
  // The share of each by which the tail that was cut might move it.
  double meanDrift = 0;
  double sdDrift = 0;
};

// Nothing unless every row is a number.
template <class W>
std::optional<Moments> momentsOf(const std::vector<std::pair<Value, W>>& rows, const W& unresolved) {
  if (rows.empty() || !std::ranges::all_of(rows, [](const auto& row) { return row.first.isNumber(); }))
    return std::nullopt;
  long double weight = 0;
  long double sum = 0;
  long double size = 0;
  for (const auto& [value, chance] : rows) {
    const long double p = approximate(chance);
    weight += p;
    sum += p * value.number();
    size += p * std::abs(value.number());
  }
  const long double mean = sum / weight;
  long double squares = 0;
  long double furthest = 0;
  for (const auto& [value, chance] : rows) {
    const long double distance = std::abs(value.number() - mean);
    squares += approximate(chance) * distance * distance;
    // A row that is too rare for a double lies far beyond the cut, and so says nothing of what is there.
    if (approximate(chance) > 0) furthest = std::max(furthest, distance);
  }
  Moments found{static_cast<double>(mean), static_cast<double>(std::sqrt(squares / weight))};
  // A yes or a no has no far values, and values that `==` cannot tell apart have no spread.
  if (squares == 0 || isBool(rows[0].first) || furthest <= realTolerance * std::abs(mean)) return found;
  found.meanDrift = static_cast<double>(approximate(unresolved) * furthest / size);
  found.sdDrift = static_cast<double>(approximate(unresolved) * furthest * furthest / squares);
  return found;
}

// The mean of a Bool is its chance, so rounding must not tell the two apart.
void alignWithMean(Output& output) {
  if (output.unresolved != 0 || !std::ranges::all_of(output.rows, isBool, &Row::value)) return;
  long double weight = 0;
  for (const Row& row : output.rows) weight += row.p;
  for (Row& row : output.rows) {
    if (row.fraction.empty()) row.p = records::withoutRounding(static_cast<double>(row.p / weight));
    if (row.value.integer() != 0) output.mean = row.p;
  }
}

}  // namespace

template <class W>
auto Tallies<W>::labelOf(records::Heading heading) -> Label& {
  const auto [entry, added] = labels_.try_emplace(heading.label, Label{heading});
  if (!added && records::comesBefore(heading, entry->second.heading))
    entry->second.heading = std::move(heading);
  return entry->second;
}

template <class W>
void Tallies<W>::add(Outcomes<W>& play, const std::vector<std::size_t>& sites) {
  for (auto& records : play.records) {
    const ir::OutputSite& site = rules_->outputs[records.site];
    const std::size_t named = records::labelSlots(site);
    // Slots sort far faster than values, and Ints then need no second sort.
    std::vector<std::pair<Slot, std::size_t>> order(records.size());
    const bool isInt = site.type->slots == std::vector{Kind::Int};
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {isInt ? records.row(i)[named] : 0, i};
    if (site.type->form == ir::Type::Form::List) {
      std::sort(order.begin(), order.end(), [&](const auto& a, const auto& b) {
        return compareSlots(Kind::List, records.row(a.second)[named], records.row(b.second)[named],
                            Reals::Strict) < 0;
      });
    } else if (!std::is_sorted(order.begin(), order.end())) {
      sortAndCount(order.begin(), order.end());
    }
    Label* label = nullptr;
    // Added up one by one, a million chances would lose several digits.
    W batch = math::impossible<W>();
    try {
      for (const auto& [first, i] : order) {
        countWork(1);
        const Slot* slots = records.row(i);
        if (label == nullptr || named != 0)
          label = &labelOf(records::headingOf(*rules_, records.site, slots));
        if (named == 0 && label->rows.empty()) reserveMany(label->rows, order.size());
        const bool isMany = named == 0 && order.size() > rowsInABatch;
        (isMany ? batch : label->recorded) += records.weights[i];
        label->rows.emplace_back(ir::describe(*site.type, slots + named), std::move(records.weights[i]));
        if (isMany && (label->rows.size() % rowsInABatch == 0 || i == order.back().second))
          label->recorded += std::exchange(batch, math::impossible<W>());
      }
    } catch (const Fault& tooLarge) {
      throw ir::PlacedFault{tooLarge, site.span};
    }
  }
  for (const std::size_t site : sites) {
    if (rules_->outputs[site].labelTypes.empty()) labelOf(records::headingOf(*rules_, site, nullptr));
  }
  for (auto& [text, label] : labels_) label.unresolved = play.unresolved;
}

template <class W>
void Tallies<W>::add(Tallies&& other) {
  for (auto& [text, more] : other.labels_) {
    Label& label = labelOf(more.heading);
    label.recorded += more.recorded;
    label.unresolved += more.unresolved;
    if (label.rows.empty()) label.rows.swap(more.rows);
    label.rows.insert(label.rows.end(), std::make_move_iterator(more.rows.begin()),
                      std::make_move_iterator(more.rows.end()));
  }
}

template <class W>
Rarity Tallies<W>::rarity() const {
  Rarity found;
  for (const auto& [text, label] : labels_) {
    if (!isPossible(label.recorded)) {
      found.anyUnrecorded = true;
    } else if (label.heading.values.empty() || !isPossible(label.unresolved)) {
      found.rarest = std::min(found.rarest, approximate(label.recorded));
    } else {
      found.rarestNamed = std::min(found.rarestNamed, approximate(label.recorded));
    }
  }
  return found;
}

template <class W>
std::optional<double> Tallies<W>::drift() const {
  std::optional<double> most;
  for (const auto& [text, label] : labels_) {
    if (label.rows.empty() || isBool(label.rows[0].first) || isTooRare(label)) continue;
    if (const auto moments = momentsOf(label.rows, label.unresolved))
      most = std::max({most.value_or(0), moments->meanDrift, moments->sdDrift});
  }
  return most;
}

template <class W>
bool Tallies<W>::agreesWith(const Tallies& other) const {
  return std::ranges::all_of(labels_, [&](const auto& entry) {
    const auto theirs = other.labels_.find(entry.first);
    if (theirs == other.labels_.end() || isTooRare(entry.second)) return true;
    const auto a = momentsOf(entry.second.rows, entry.second.unresolved);
    const auto b = momentsOf(theirs->second.rows, theirs->second.unresolved);
    if (!a || !b) return !a && !b;
    const double allowed = driftWorthFollowing * std::max(std::abs(a->mean), a->sd);
    return std::abs(a->mean - b->mean) <= allowed && std::abs(a->sd - b->sd) <= allowed;
  });
}

template <class W>
bool Tallies<W>::isTooRare(const Label& label) {
  return isPossible(label.recorded) &&
         approximate(label.unresolved) > 2 * mostUnresolved * approximate(label.recorded);
}

template <class W>
std::vector<records::Heading> Tallies<W>::takeUnsettled() {
  std::vector<records::Heading> taken;
  std::erase_if(labels_, [&](const auto& entry) {
    const bool unsettled = isTooRare(entry.second);
    if (unsettled) taken.push_back(entry.second.heading);
    return unsettled;
  });
  return taken;
}

template <class W>
std::vector<std::string> Tallies<W>::labels() const {
  std::vector<std::string> texts;
  for (const auto& [text, label] : labels_) texts.push_back(text);
  std::sort(texts.begin(), texts.end(), [&](const std::string& a, const std::string& b) {
    return records::comesBefore(labels_.at(a).heading, labels_.at(b).heading);
  });
  return texts;
}

template <class W>
Output Tallies<W>::outputOf(Label& label) const {
  Output output{label.heading.label, Method::Exact, approximate(label.unresolved)};
  if (label.rows.empty()) return output;
  if (const std::optional<Moments> moments = momentsOf(label.rows, label.unresolved)) {
    output.mean = records::withoutRounding(moments->mean);
    output.sd = moments->sd;
    output.bounded = moments->meanDrift <= mostDrift;
    output.sdBounded = output.bounded && moments->sdDrift <= mostDrift;
  }
  mergeRows(label.rows);
  W whole = label.recorded;
  whole += label.unresolved;
  output.perPlay = records::withoutRounding(approximate(whole));
  // Rounding errors should not make a certain output look conditional.
  if (const double times = std::round(output.perPlay);
      std::abs(output.perPlay - times) < realTolerance * times) {
    if constexpr (!math::isFraction<W>) whole = std::abs(whole - times) < 1e-14 * times ? times : whole;
    output.perPlay = times;
  }
  W share = math::certain<W>();
  if constexpr (math::isFraction<W>) {
    const W written = whole.text() == "1" ? share : whole;
    share = share / written;
  }
  const bool isComplete = math::isFraction<W> && !isPossible(label.unresolved);
  bool allWhole = true;
  W mean = math::impossible<W>();
  Roundings roundings(label.rows.size());
  reserveMany(output.rows, label.rows.size());
  for (auto& [value, weight] : label.rows) {
    countArranging(math::isFraction<W> ? workInAFraction : workInARow);
    Row& row = output.rows.emplace_back(Row{std::move(value)});
    if constexpr (math::isFraction<W>) {
      const W p = weight * share;
      row.p = approximate(p);
      row.fraction = p.text();
      allWhole = allWhole && (isBool(row.value) || row.value.kind() == Value::Kind::Int);
      if (isComplete && allWhole) mean.addProduct(p, W(row.value.integer(), 1));
    } else {
      row.p = roundings.of(std::min(1.0, weight / whole));
    }
    row.tiny = row.p < std::numeric_limits<double>::min();
    if (row.tiny) row.p = 0;
  }
  if constexpr (math::isFraction<W>) {
    if (isComplete && allWhole) output.meanFraction = mean.text();
  }
  records::sortRows(*rules_, output.rows);
  output.min = output.rows.front().value;
  output.max = output.rows.back().value;
  if (output.rows.size() == 1 && output.sd && *output.sd <= realTolerance * std::abs(*output.mean))
    output.sd = 0;
  alignWithMean(output);
  return output;
}

template <class W>
std::vector<records::Tallied> Tallies<W>::outputs(std::vector<Diagnostic>& notes) {
  std::vector<records::Tallied> made;
  for (auto& [text, label] : labels_) {
    made.push_back({label.heading, outputOf(label)});
    const Span span = rules_->outputs[label.heading.site].span;
    if (const Output& output = made.back().output; !output.sdBounded) {
      const char* figure = output.bounded ? "sd" : "mean";
      notes.push_back(rules_->sources.diagnose(
          Cause::Unsettled, span,
          fmt::format(
              "the {} of \"{}\" has not settled: its rarest values are so large that they still move it",
              figure, text),
          fmt::format("the chances are right, but the true {} may be far higher, or infinite", figure)));
    }
  }
  return made;
}

template class Tallies<double>;
template class Tallies<math::Fraction>;

}  // namespace oddsworth::exact

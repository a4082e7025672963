#include "questions/balance/domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "questions/measures/labels.hpp"
#include "support/base/collections.hpp"

namespace oddsworth::balance {

using Form = ir::Type::Form;

namespace {

// Each pair of them is a way to go from every setting.
constexpr std::size_t mostDomains = 100;

/// Values around its own for a number that was given no range, as text for `--vary`. Empty for other knobs.
std::string rangeAround(const ir::KnobSite& site) {
  constexpr double mostValues = 10'000;
  if (site.type->form != Form::Int && site.type->form != Form::Real) return {};
  const double now = ir::describe(*site.type, site.initial.data()).number();
  if (site.type->form == Form::Real) {
    if (now == 0) return "-1..1";
    return fmt::format("{:g}..{:g}", std::min(now / 10, now * 4), std::max(now / 10, now * 4));
  }
  const double reach = std::max(10.0, 4 * std::abs(now));
  const double step = std::pow(10.0, std::max(0.0, std::ceil(std::log10(reach / mostValues))));
  return fmt::format("{:.0f}..{:.0f}{}", now > 0 ? 0 : -reach, reach,
                     step > 1 ? fmt::format(" step {:.0f}", step) : "");
}

}  // namespace

Domain::Domain(const ir::Rules& rules, std::size_t knob, std::vector<std::vector<Slot>> values,
               const std::vector<Slot>& now, std::optional<std::size_t> item)
    : knob_(knob),
      item_(item),
      type_(item ? rules.knobs[knob].type->parts[0] : rules.knobs[knob].type),
      values_(std::move(values)),
      now_(ir::describe(*type_, now.data())) {
  if (isOrdered()) {
    std::ranges::sort(values_, [&](const auto& a, const auto& b) {
      return type_->form == Form::Int ? a[0] < b[0] : toReal(a[0]) < toReal(b[0]);
    });
    values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  }
  size_ = static_cast<Notch>(values_.size());
}

void Domain::makeContinuous(int digits) {
  const double low = toReal(values_.front()[0]);
  const double high = toReal(values_.back()[0]);
  const double perOne = std::pow(10.0, digits - std::floor(std::log10(high - low)));
  // Otherwise doubles cannot tell the notches apart, and the listed values have to do.
  if (!(perOne > 0 && std::max(std::abs(low), std::abs(high)) * perOne < 0x1p52)) return;
  notchesPerOne_ = perOne;
  firstNotch_ = std::ceil(low * perOne - 1e-6);
  size_ = static_cast<Notch>(std::floor(high * perOne + 1e-6) - firstNotch_) + 1;
  visibleStep_ = static_cast<Notch>(std::pow(10.0, digits - 1) / 2);
}

bool Domain::refine() {
  constexpr auto finer = static_cast<double>(finerNotches);
  const double farthest = std::max(std::abs(firstNotch_), std::abs(firstNotch_ + static_cast<double>(size_)));
  if (!isContinuous() || farthest * finer >= 0x1p52) return false;
  notchesPerOne_ *= finer;
  firstNotch_ *= finer;
  size_ = (size_ - 1) * finerNotches + 1;
  visibleStep_ *= finerNotches;
  firstSpacing_ *= finerNotches;
  return true;
}

std::vector<Slot> Domain::at(Notch notch) const {
  std::vector<Slot> slots;
  addSlots(notch, slots);
  return slots;
}

void Domain::addSlots(Notch notch, std::vector<Slot>& slots) const {
  if (isContinuous())
    return slots.push_back(fromReal((firstNotch_ + static_cast<double>(notch)) / notchesPerOne_ + 0.0));
  for (const Slot slot : values_[static_cast<std::size_t>(notch)]) slots.push_back(slot);
}

Domain::Notch Domain::home() const {
  if (isContinuous()) {
    return std::llround(
        std::clamp(now_.number() * notchesPerOne_ - firstNotch_, 0.0, static_cast<double>(size_ - 1)));
  }
  return std::ranges::min(spread(size_), {}, [&](Notch notch) { return distance(notch); });
}

double Domain::distance(Notch notch) const {
  if (!isOrdered() || size_ == 1) return ir::describe(*type_, at(notch).data()) == now_ ? 0 : 1;
  return std::abs(numberAt(notch) - now_.number()) / (numberAt(size_ - 1) - numberAt(0));
}

std::vector<Domain::Notch> Domain::spread(Notch most) const {
  const Notch count = isOrdered() ? std::min(most, size_) : size_;
  std::vector<Notch> notches{0};
  for (Notch i = 1; i < count; ++i) notches.push_back(i * (size_ - 1) / (count - 1));
  return notches;
}

ir::KnobValues settingAt(const Point& point, const std::vector<Domain>& domains, ir::KnobValues base,
                         Interner* lists) {
  std::vector<Slot> slots;
  for (std::size_t i = 0; i < domains.size(); ++i) {
    const Domain& domain = domains[i];
    domain.addSlots(point[i], slots);
    if (i + 1 < domains.size() && domains[i + 1].knob() == domain.knob()) continue;
    std::vector<Slot>& value = base[domain.knob()];
    if (domain.item())
      slots = {fromList(lists->intern(toList(value[0])->layout, slots.data(), *domain.item() + 1))};
    value = std::exchange(slots, {});
  }
  return base;
}

double distanceOf(const Point& point, const std::vector<Domain>& domains) {
  double distance = 0;
  for (std::size_t i = 0; i < domains.size(); ++i) distance += domains[i].distance(point[i]);
  return distance;
}

std::optional<double> sizeOf(const std::vector<Domain>& domains) {
  double count = 1;
  for (const Domain& domain : domains) {
    if (domain.isContinuous()) return std::nullopt;
    count *= static_cast<double>(domain.size());
  }
  return count;
}

Point withSorted(Point point, const std::vector<Domain>& domains, std::size_t knob) {
  const auto first = point.begin() + (std::ranges::find(domains, knob, &Domain::knob) - domains.begin());
  std::sort(first, first + std::ranges::count(domains, knob, &Domain::knob));
  return point;
}

std::vector<std::size_t> knobsOf(const std::vector<Domain>& domains) {
  std::vector<std::size_t> knobs;
  for (const Domain& domain : domains) addOnce(knobs, domain.knob());
  return knobs;
}

Point nthPoint(std::uint64_t number, const std::vector<Domain>& domains) {
  Point point(domains.size());
  auto rest = static_cast<Domain::Notch>(number);
  for (std::size_t i = domains.size(); i-- > 0; rest /= domains[i].size())
    point[i] = rest % domains[i].size();
  return point;
}

std::vector<Point> gridOf(const std::vector<std::vector<Domain::Notch>>& lines) {
  std::vector<Point> grid{{}};
  for (const std::vector<Domain::Notch>& line : lines) {
    for (const Point& start : std::exchange(grid, {})) {
      for (const Domain::Notch notch : line) grid.emplace_back(start).push_back(notch);
    }
  }
  return grid;
}

bool takesAnyBetween(const ir::KnobSite& site, const std::string& text) {
  return site.type->form == Form::Real && text.find(',') == std::string::npos &&
         text.find("step") == std::string::npos;
}

std::vector<Diagnostic> notesOnHeldKnobs(const ir::Rules& rules, const Options& options, odds::Lists lists) {
  const std::vector<KnobText> explored = odds::knobsToExplore(rules, options, lists);
  bool hasLists = false;
  std::vector<std::string> rangeless;
  std::vector<std::string> others;
  for (const ir::KnobSite& site : rules.knobs) {
    if (odds::isNamed(options.set, site.name) || odds::isNamed(explored, site.name)) continue;
    const bool wantsRange = rules.sources.isUsers(site.span) && site.range.size() + site.itemRange.size() < 2;
    hasLists = hasLists || (!wantsRange && site.itemRange.size() > 1);
    (wantsRange ? rangeless : others).push_back(site.name);
  }
  std::vector<Diagnostic> notes;
  if (!rangeless.empty()) {
    notes.push_back(diagnose(
        Cause::LeftOut,
        fmt::format("{} stayed as set: a knob is only varied if it has a range", odds::listed(rangeless)),
        Remedy{"list the values to try, as in {}", "vary", "...", rangeless[0]}));
  }
  if (!others.empty()) {
    notes.push_back(
        diagnose(Cause::LeftOut,
                 fmt::format("{} stayed as set: a Text{} or a module's knob is only varied if you name it",
                             odds::listed(others), hasLists ? ", a list" : ""),
                 Remedy{"name one with {}", "vary", "", others[0]}));
  }
  return notes;
}

Tunable tunableOf(const ir::Program& program, std::vector<KnobText> vary, const Options& options,
                  const ir::KnobValues& base, Interner& interner) {
  const ir::Rules& rules = *program.rules;
  Tunable made;
  if (vary.empty()) {
    vary = odds::knobsToExplore(rules, options, odds::Lists::ByItem);
    made.notes = notesOnHeldKnobs(rules, options, odds::Lists::ByItem);
  }
  if (vary.empty()) {
    refuse(Cause::NothingToAsk, "there is no knob to tune",
           rules.knobs.empty() ? Hint("make the number to find a knob, as in `knob armor = 14 in 10..20`")
                               : Remedy{"name one, as in {}", "vary", "", rules.knobs[0].name});
  }
  for (KnobText& given : vary) {
    const ir::KnobSite& site = rules.knobs[odds::findKnob(rules, given.knob)];
    if (!given.text.empty() || site.range.size() > 1) continue;
    given.text = rangeAround(site);
    if (given.text.empty()) continue;
    made.hasGuessedARange = true;
    made.notes.push_back(diagnose(Cause::Assumed,
                                  fmt::format("`{}` has no range, so {} was searched", site.name, given.text),
                                  Remedy{"choose another with {}", "vary", "LOW..HIGH", site.name}));
  }
  auto given = vary.begin();
  for (const odds::Axis& axis : odds::namedAxes(program, vary, options, interner, odds::Lists::ByItem)) {
    const std::string& text = given++->text;
    if (!axis.isOfItems) {
      const Domain& domain = made.domains.emplace_back(rules, axis.knob, axis.values, base[axis.knob]);
      if (domain.size() > 1 && takesAnyBetween(rules.knobs[axis.knob], text))
        made.continuous.push_back(made.domains.size() - 1);
      continue;
    }
    const List& now = *toList(base[axis.knob][0]);
    for (std::size_t i = 0; i < now.length && made.domains.size() <= mostDomains; ++i)
      made.domains.emplace_back(rules, axis.knob, axis.values, std::vector(now.item(i), now.item(i + 1)), i);
    if (made.domains.size() <= mostDomains) continue;
    throw Error(
        Error::Kind::Limit,
        diagnose(Cause::TooLarge, fmt::format("`{}` has too many items to tune", rules.knobs[axis.knob].name),
                 fmt::format("the limit is {}, with the knobs before it", mostDomains)));
  }
  return made;
}

}  // namespace oddsworth::balance

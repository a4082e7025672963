#include "questions/odds/knob_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "language/compiler/compile.hpp"
#include "language/compiler/knob_range.hpp"
#include "questions/measures/labels.hpp"
#include "support/base/collections.hpp"
#include "support/base/commas.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth::odds {
namespace {

/// Every list as long as `like` whose items have these values, with the last item changing fastest.
Axis withWholeLists(const Axis& items, const List& like, const std::string& name, Interner& interner) {
  if (std::pow(static_cast<double>(items.values.size()), like.length) > compiler::mostKnobValues) {
    throw Error(Error::Kind::Limit,
                diagnose(Cause::TooLarge,
                         fmt::format("{} values for each item of `{}` make more than {} lists",
                                     items.values.size(), name, withCommas(compiler::mostKnobValues)),
                         Hint(Remedy{"write out those to try, as in {}", "vary", "[1,2,3],[2,2,2]", name})
                             .then(", or ", Remedy{.text = "search among them with {}", .command = "tune"})));
  }
  std::vector<std::vector<Slot>> lists{{}};
  for (std::size_t i = 0; i < like.length; ++i) {
    for (const std::vector<Slot>& start : std::exchange(lists, {})) {
      for (const std::vector<Slot>& value : items.values) append(lists.emplace_back(start), value);
    }
  }
  for (std::vector<Slot>& list : lists)
    list = {fromList(interner.intern(like.layout, list.data(), like.length))};
  return {items.knob, std::move(lists)};
}

}  // namespace

std::size_t findKnob(const ir::Rules& rules, const std::string& name) {
  std::vector<std::string> names;
  for (const ir::KnobSite& knob : rules.knobs) {
    if (knob.name == name) return names.size();
    names.push_back(knob.name);
  }
  std::string hint = didYouMean(name, names);
  if (names.empty()) {
    hint = fmt::format("these rules have no knobs; a line such as `knob {} = 3` makes one", name);
  } else if (hint.empty()) {
    hint = (names.size() == 1 ? "the only knob is " : "the knobs are ") + listed(names);
  }
  if (name.find('.') != std::string::npos) {
    hint = "a name with a dot is a cell of a table, and these rules load none; " + hint;
  } else if (!rules.tables.empty() && didYouMean(name, names).empty()) {
    hint += "\nany cell of a table is a knob too: write its row, a dot and its column";
  }
  refuse(Cause::UnknownKnob, fmt::format("there is no knob called `{}`", name), hint);
}

ir::KnobValues setKnobs(const ir::Program& program, const std::vector<KnobText>& set, Interner& interner) {
  ir::KnobValues values;
  for (const ir::KnobSite& knob : program.rules->knobs) values.push_back(knob.initial);
  for (const KnobText& given : set) {
    const std::size_t knob = findKnob(*program.rules, given.knob);
    values[knob] = compiler::readKnobValue(program, knob, given.text, interner);
  }
  return values;
}

std::vector<Setting> describeKnobs(const ir::Rules& rules, const ir::KnobValues& knobs) {
  std::vector<Setting> settings;
  for (std::size_t i = 0; i < knobs.size(); ++i) {
    settings.push_back({rules.knobs[i].name, ir::describe(*rules.knobs[i].type, knobs[i].data())});
  }
  return settings;
}

bool isNamed(const std::vector<KnobText>& given, const std::string& knob) {
  return std::ranges::count(given, knob, &KnobText::knob) > 0;
}

std::vector<Axis> namedAxes(const ir::Program& program, const std::vector<KnobText>& vary,
                            const Options& options, Interner& interner, Lists lists) {
  std::vector<Axis> axes;
  for (const KnobText& given : vary) {
    const std::size_t knob = findKnob(*program.rules, given.knob);
    const ir::KnobSite& site = program.rules->knobs[knob];
    const auto reject = [&](std::string_view problem, const Hint& hint) {
      refuse(Cause::BadOption, fmt::format("`{}` {}", site.name, problem), hint);
    };
    if (isNamed(options.set, site.name)) reject("is both set and varied", "leave out one of the two");
    if (std::ranges::any_of(axes, [&](const Axis& axis) { return axis.knob == knob; })) {
      reject("is varied twice", "list all its values at once, with commas between them");
    }
    const bool isOfItems = compiler::givesItems(site, given.text);
    axes.push_back({knob,
                    !given.text.empty() ? compiler::readKnobValues(program, knob, given.text, interner)
                    : isOfItems         ? site.itemRange
                                        : site.range,
                    isOfItems});
    if (isOfItems && toList(site.initial[0])->length == 0)
      reject("is empty, so it has no items to vary",
             Remedy{"write out whole lists, as in {}", "vary", "[1],[1,2]", site.name});
    if (axes.back().values.empty()) {
      reject("has no values to try",
             Hint(Remedy{"give a range or a list, as in {}", "vary", "1..5", site.name})
                 .then(" or ", Remedy{"{}", "vary", "2,4,8", site.name}));
    }
    if (isOfItems && lists == Lists::Whole)
      axes.back() = withWholeLists(axes.back(), *toList(site.initial[0]), site.name, interner);
  }
  return axes;
}

std::vector<KnobText> knobsToExplore(const ir::Rules& rules, const Options& options, Lists lists) {
  std::vector<KnobText> knobs;
  for (const ir::KnobSite& site : rules.knobs) {
    const bool hasRange = site.range.size() > 1 || (lists == Lists::ByItem && site.itemRange.size() > 1);
    if (hasRange && site.type->form != ir::Type::Form::Text && rules.sources.isUsers(site.span) &&
        !isNamed(options.set, site.name)) {
      knobs.push_back({site.name});
    }
  }
  return knobs;
}

}  // namespace oddsworth::odds

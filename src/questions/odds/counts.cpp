#include "questions/odds/counts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "language/compiler/knob_range.hpp"
#include "questions/odds/knob_values.hpp"
#include "support/base/ascii.hpp"
#include "support/base/decimal.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::odds {
namespace {

/// Where `1..20` or `2..20 step 2` stands in a text.
struct RangeInText {
  std::size_t begin = 0;
  std::size_t end = 0;
  Slot low = 0;
  Slot high = 0;
  std::optional<Slot> step;
};

/// A text that is in quotes, or has no words beside its ranges, is taken as it is.
std::vector<RangeInText> rangesIn(std::string_view text) {
  const auto numberAt = [&](std::size_t& at) {
    const std::size_t start = at;
    while (at < text.size() && isDigit(text[at])) ++at;
    return wholeNumberIn(text.substr(start, at - start));
  };
  std::vector<RangeInText> ranges;
  if (text.find('"') != std::string_view::npos ||
      text.find_first_not_of("0123456789., ") == std::string_view::npos)
    return ranges;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const std::optional<Slot> low = numberAt(at);
    if (at == begin) ++at;
    if (!low || !text.substr(at).starts_with("..")) continue;
    const std::optional<Slot> high = numberAt(at += 2);
    if (!high) continue;
    constexpr std::string_view word = " step ";
    std::size_t further = at + word.size();
    const std::optional<Slot> step = text.substr(at).starts_with(word) ? numberAt(further) : std::nullopt;
    if (step) at = further;
    ranges.push_back({begin, at, *low, *high, step});
  }
  return ranges;
}

/// The first few words, up to any mark, number or little word such as `vs`.
std::string nounAtStartOf(std::string_view rest) {
  constexpr int mostWords = 3;
  const auto isLetter = [](char c) { return (lowered(c) >= 'a' && lowered(c) <= 'z') || (c & 0x80) != 0; };
  std::string noun;
  for (int words = 0; words < mostWords && rest.starts_with(' '); ++words) {
    rest.remove_prefix(1);
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, isLetter));
    rest.remove_prefix(word.size());
    if (word.size() <= 2 && !noun.empty()) break;
    if (word.size() > 1) noun.append(noun.empty() ? "" : " ").append(word);
  }
  return noun.empty() ? "number" : noun;
}

std::string unusedName(const std::string& noun, const ir::Rules& rules, const ir::AddedKnobs& added) {
  std::string name = noun;
  for (int number = 2; std::ranges::count(rules.knobs, name, &ir::KnobSite::name) > 0 ||
                       std::ranges::count(added.counts, name, &ir::AddedKnobs::Count::name) > 0;
       ++number) {
    name = fmt::format("{} {}", noun, number);
  }
  return name;
}

std::string textAsSet(const ir::KnobSite& site, const std::vector<KnobText>& set) {
  const auto given =
      std::find_if(set.rbegin(), set.rend(), [&](const auto& each) { return each.knob == site.name; });
  return given != set.rend() ? given->text : textOf(*toList(site.initial[0]));
}

/// Returns the counts, to be varied.
std::vector<KnobText> addCountsOf(const ir::Rules& rules, std::size_t knob, const std::string& text,
                                  ir::AddedKnobs& added) {
  std::vector<KnobText> counts;
  std::size_t done = 0;
  for (const RangeInText& range : rangesIn(text)) {
    ir::AddedKnobs::Count count{unusedName(nounAtStartOf(text.substr(range.end)), rules, added), knob,
                                text.substr(done, range.begin - done)};
    try {
      for (const std::vector<Slot>& value : compiler::knobRange(Kind::Int, range.low, range.high, range.step))
        count.values.push_back(value[0]);
    } catch (const Fault& fault) {
      refuse(Cause::BadKnobValue,
             fmt::format("the knob `{}` cannot be `{}`: {}", rules.knobs[knob].name, text, fault.message),
             fault.hint);
    }
    done = range.end;
    counts.push_back({count.name});
    added.counts.push_back(std::move(count));
  }
  if (!counts.empty()) added.counts.back().after = text.substr(done);
  return counts;
}

}  // namespace

void addCounts(const ir::Rules& rules, std::vector<KnobText>& vary, std::vector<KnobText>& set,
               ir::AddedKnobs& added) {
  for (std::size_t knob = 0; knob < rules.knobs.size(); ++knob) {
    const ir::KnobSite& site = rules.knobs[knob];
    if (site.type->form != ir::Type::Form::Text) continue;
    auto varied = std::ranges::find(vary, site.name, &KnobText::knob);
    const bool isVaried = varied != vary.end();
    const bool isSet = isNamed(set, site.name);
    // The rules may read a range in their own text, so that is only varied if the knob is named.
    if (isVaried == isSet) continue;
    const std::string text = isVaried && !varied->text.empty() ? varied->text : textAsSet(site, set);
    const std::vector<KnobText> counts = addCountsOf(rules, knob, text, added);
    if (counts.empty()) continue;
    if (!isSet) set.push_back({site.name, text});
    if (isVaried) varied = vary.erase(varied);
    for (const KnobText& count : counts) {
      if (!isNamed(vary, count.knob) && !isNamed(set, count.knob)) varied = vary.insert(varied, count) + 1;
    }
  }
}

std::optional<Diagnostic> blameARange(const ir::Rules& rules, const std::vector<KnobText>& set) {
  for (const ir::KnobSite& site : rules.knobs) {
    if (site.type->form != ir::Type::Form::Text) continue;
    const std::string text = textAsSet(site, set);
    const std::vector<RangeInText> ranges = rangesIn(text);
    if (ranges.empty()) continue;
    const auto byCommand = [&](std::string advice, std::string command) {
      if (isNamed(set, site.name)) return Remedy{.text = std::move(advice), .command = std::move(command)};
      return Remedy{std::move(advice), "vary", "", site.name, std::move(command)};
    };
    return diagnose(Cause::BadKnobValue,
                    fmt::format("`{}` holds the range `{}`, which this question does not vary", site.name,
                                text.substr(ranges[0].begin, ranges[0].end - ranges[0].begin)),
                    Hint("write one number there")
                        .then(", or ", byCommand("try each with {}", "sweep"))
                        .then(", or ", byCommand("find the right one with {}", "tune")));
  }
  return std::nullopt;
}

}  // namespace oddsworth::odds

#include "study/measure_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <locale>
#include <optional>
#include <sstream>
#include <utility>

#include "base/suggest.hpp"
#include "study/goal.hpp"
#include "study/labels.hpp"
#include "syntax/characters.hpp"

namespace oddsworth::study {
namespace {

using Form = ir::Type::Form;
using Kind = Measure::Kind;
using Test = Measure::Test;
constexpr auto nowhere = std::string_view::npos;

// Longer signs come first, so that `<=` is not read as `<`.
constexpr std::array<std::pair<std::string_view, Test>, 7> signs{{{"==", Test::Equal},
                                                                  {"!=", Test::NotEqual},
                                                                  {"<=", Test::AtMost},
                                                                  {">=", Test::AtLeast},
                                                                  {"<", Test::Less},
                                                                  {">", Test::Greater},
                                                                  {"=", Test::Equal}}};

constexpr std::array<std::pair<std::string_view, Kind>, 5> functions{{{"mean", Kind::Mean},
                                                                      {"median", Kind::Percentile},
                                                                      {"percentile", Kind::Percentile},
                                                                      {"sd", Kind::Sd},
                                                                      {"per_play", Kind::PerPlay}}};

[[noreturn]] void fail(std::string message, std::string hint = {}) {
  throw Error(Error::Kind::Fault, Diagnostic{std::move(message), std::move(hint)});
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == nowhere ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

/// The place of the quote that closes the one at `open`.
std::size_t closingQuote(std::string_view text, std::size_t open) {
  for (std::size_t at = open + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '"') return at;
  }
  return nowhere;
}

bool isQuoted(std::string_view text) {
  return text.starts_with('"') && closingQuote(text, 0) == text.size() - 1;
}

std::string unquoted(std::string_view text) {
  text = trimmed(text);
  if (!isQuoted(text)) return std::string(text);
  std::string plain;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    const bool escaped = text[at] == '\\';
    if (escaped) ++at;
    plain += escaped && text[at] == 'n' ? '\n' : text[at];
  }
  return plain;
}

/// Splits at the commas that are outside brackets and quotes.
std::vector<std::string_view> itemsOf(std::string_view text) {
  std::vector<std::string_view> items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') at = std::min(closingQuote(text, at), text.size() - 1);
    if (text[at] == '(' || text[at] == '[') ++depth;
    if (text[at] == ')' || text[at] == ']') --depth;
    if (text[at] != ',' || depth != 0) continue;
    items.push_back(trimmed(text.substr(start, at - start)));
    start = at + 1;
  }
  if (const std::string_view last = trimmed(text.substr(start)); !last.empty()) items.push_back(last);
  return items;
}

std::optional<Value> numberFrom(std::string_view text) {
  std::string digits = syntax::withPlainSigns(text);
  std::erase(digits, '_');
  if (digits.ends_with(" %")) digits.erase(digits.size() - 2, 1);
  const bool percent = digits.ends_with('%');
  if (percent) digits.pop_back();
  std::int64_t whole = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), whole);
  if (!percent && problem == std::errc() && end == digits.data() + digits.size()) return Value::ofInt(whole);
  std::istringstream stream(digits);
  stream.imbue(std::locale::classic());
  double real = 0;
  if (!(stream >> real) || !stream.eof() || !std::isfinite(real)) return std::nullopt;
  return Value::ofReal(percent ? real / 100 : real);
}

bool isNumber(const ir::Type& type) {
  return type.form == Form::Pool ? type.parts[0]->form == Form::Int || type.parts[0]->form == Form::Real
                                 : type.form <= Form::Real;
}

std::optional<Value> valueFrom(const ir::Type& type, std::string_view text);

std::optional<Value> compoundFrom(const ir::Type& type, std::string_view text) {
  if (type.form == Form::Struct && text.starts_with(type.name)) text.remove_prefix(type.name.size());
  if (!(text.starts_with('(') && text.ends_with(')')) && !(text.starts_with('[') && text.ends_with(']'))) {
    return std::nullopt;
  }
  const std::vector<std::string_view> written = itemsOf(text.substr(1, text.size() - 2));
  const bool isList = type.form == Form::List || type.form == Form::Pool;
  if (!isList && written.size() != type.parts.size()) return std::nullopt;
  std::vector<Value> items;
  for (std::string_view item : written) {
    const std::size_t place = isList ? 0 : items.size();
    if (type.form == Form::Struct && item.starts_with(type.members[place] + ":")) {
      item = trimmed(item.substr(type.members[place].size() + 1));
    }
    std::optional<Value> value = valueFrom(*type.parts[place], item);
    if (!value) return std::nullopt;
    items.push_back(std::move(*value));
  }
  if (type.form == Form::Pool) {
    std::sort(items.begin(), items.end(), [](const Value& a, const Value& b) { return compare(a, b) > 0; });
  }
  if (type.form == Form::Struct) return Value::ofStruct(type.name, type.members, std::move(items));
  return isList ? Value::ofList(std::move(items)) : Value::ofTuple(std::move(items));
}

std::optional<Value> valueFrom(const ir::Type& type, std::string_view text) {
  if (type.form == Form::Bool && (text == "true" || text == "false")) return Value::ofBool(text == "true");
  if (isNumber(type)) return numberFrom(text);
  if (type.form == Form::Text) return Value::ofText(unquoted(text));
  if (type.form == Form::Dice) return Value::ofDice(unquoted(text));
  if (type.form != Form::Enum) return compoundFrom(type, text);
  if (text.starts_with(type.name + ".")) text.remove_prefix(type.name.size() + 1);
  const auto member = std::find(type.members.begin(), type.members.end(), unquoted(text));
  if (member == type.members.end()) return std::nullopt;
  return Value::ofEnum(*member, member - type.members.begin());
}

class MeasureParser {
 public:
  MeasureParser(const ir::Rules& rules, std::string_view text) : rules_(rules), text_(trimmed(text)) {
    measure_.text = text_;
  }

  Measure parse() {
    if (isGoal(rules_, text_)) return {measure_.text, measure_.text, Kind::Goal};
    const bool whole = std::any_of(rules_.outputs.begin(), rules_.outputs.end(), [&](const auto& site) {
      return site.labelTypes.empty() && site.pieces[0] == text_;
    });
    if (whole) {
      measure_.label = text_;
    } else if (!readFunction() && !readChance()) {
      measure_.label = unquoted(text_);
    }
    const Sites sites = sitesGiving(rules_, measure_.label);
    if (sites.empty()) failOnLabel();
    const ir::Type& type = *rules_.outputs[sites[0]].type;
    if (measure_.kind == Kind::Chance) {
      readBound(sites);
    } else if (measure_.kind != Kind::PerPlay && !isNumber(type)) {
      fail(fmt::format("`{}` is not a number, so `{}` cannot be measured", measure_.label, text_),
           fmt::format("ask for the chance of one outcome: `\"{}\" == {}`", measure_.label,
                       type.form == Form::Enum ? type.members[0] : "..."));
    }
    return measure_;
  }

 private:
  bool readFunction() {
    const std::size_t open = text_.find('(');
    if (open == nowhere || !text_.ends_with(')')) return false;
    const std::string_view name = trimmed(text_.substr(0, open));
    const auto function = std::find_if(functions.begin(), functions.end(),
                                       [&](const auto& each) { return each.first == name; });
    if (function == functions.end()) return false;
    measure_.kind = function->second;
    std::string_view inside = text_.substr(open + 1, text_.size() - open - 2);
    if (name == "percentile") {
      const std::size_t comma = inside.rfind(',');
      std::string_view share = comma == nowhere ? "" : trimmed(inside.substr(comma + 1));
      if (share.ends_with('%')) share.remove_suffix(1);
      const std::optional<Value> percent = numberFrom(share);
      if (!percent || percent->number() < 0 || percent->number() > 100) {
        fail("`percentile` needs a label and a number from 0 to 100", "write `percentile(\"damage\", 90)`");
      }
      measure_.percent = percent->number();
      inside = inside.substr(0, comma);
    }
    measure_.label = unquoted(inside);
    return true;
  }

  // A label may have signs of its own, so the split is the last that leaves a label on its left.
  bool readChance() {
    bool split = false;
    bool known = false;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '"') at = std::min(closingQuote(text_, at), text_.size() - 1);
      const syntax::Character next = syntax::firstCharacter(text_.substr(at));
      const bool isStart = (text_[at] & 0xC0) != 0x80;
      const std::string_view plain = isStart ? syntax::plainSpelling(next.code) : "";
      const auto sign = std::find_if(signs.begin(), signs.end(), [&](const auto& each) {
        return plain == each.first || text_.substr(at).starts_with(each.first);
      });
      if (sign == signs.end()) continue;
      std::string label = unquoted(text_.substr(0, at));
      const bool isLabel = !sitesGiving(rules_, label).empty();
      at += (plain.empty() ? sign->first.size() : next.bytes) - 1;
      if (known && !isLabel) continue;
      split = true;
      known = isLabel;
      measure_.label = std::move(label);
      measure_.test = sign->second;
      bound_ = trimmed(text_.substr(at + 1));
    }
    if (!split || (!known && !sitesGiving(rules_, text_).empty())) return false;
    measure_.kind = Kind::Chance;
    return true;
  }

  void readBound(const Sites& sites) {
    if (bound_.empty()) fail(fmt::format("`{}` has nothing to compare with", text_));
    for (const std::size_t site : sites) {
      const std::optional<Value> value = valueFrom(*rules_.outputs[site].type, bound_);
      if (!value) continue;
      measure_.value = *value;
      if (value->kind() == Value::Kind::Text && !isQuoted(bound_)) checkText(value->text());
      return;
    }
    const ir::Type& type = *rules_.outputs[sites[0]].type;
    std::string hint = "write the value as it is shown in the results";
    if (isNumber(type)) hint = type.form == Form::Bool ? "it is `true` or `false`" : "it is a number";
    if (type.form == Form::Enum) hint = didYouMean(bound_, type.members);
    if (hint.empty()) hint = "its values are " + listed(type.members);
    fail(fmt::format("`{}` is not a value of `{}`", bound_, measure_.label), hint);
  }

  // Text can be put together during a play, so only a near miss of one in the rules is taken for a slip.
  void checkText(const std::string& text) const {
    if (std::find(rules_.texts.begin(), rules_.texts.end(), text) != rules_.texts.end()) return;
    if (const std::string hint = didYouMean(text, rules_.texts); !hint.empty()) {
      fail(fmt::format("the rules never say `{}`", text), hint + " If not, put it in double quotes");
    }
  }

  [[noreturn]] void failOnLabel() const {
    if (text_ == "goal") {
      fail("these rules have no `goal` to measure",
           "say what the player wants with a line such as `maximize score`");
    }
    if (const std::size_t open = text_.find('('); open != nowhere && measure_.label == text_) {
      std::vector<std::string> names;
      for (const auto& function : functions) names.emplace_back(function.first);
      const std::string hint = didYouMean(text_.substr(0, open), names);
      if (!hint.empty()) fail(fmt::format("there is no measure called `{}`", text_.substr(0, open)), hint);
    }
    throw unknownLabel(measure_.label, knownLabels(rules_));
  }

  const ir::Rules& rules_;
  std::string_view text_;
  std::string_view bound_;
  Measure measure_;
};

}  // namespace

Measure parseMeasure(const ir::Rules& rules, std::string_view text) {
  const std::string decoded = syntax::decode(text);
  // Curly quotes stand for straight ones, unless they are part of the label.
  const bool areLabels = std::any_of(rules.outputs.begin(), rules.outputs.end(), [&](const auto& site) {
    return std::any_of(site.pieces.begin(), site.pieces.end(), [&](const std::string& piece) {
      return decoded.find(piece) != nowhere && syntax::withPlainQuotes(piece) != piece;
    });
  });
  const std::string typed = areLabels ? decoded : syntax::withPlainQuotes(decoded);
  return MeasureParser(rules, typed).parse();
}

}  // namespace oddsworth::study

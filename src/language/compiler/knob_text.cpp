// Knob values as they are typed on a command line.

#include <fmt/core.h>

#include <algorithm>

#include "ir/core/dice.hpp"
#include "language/compiler/knob_range.hpp"
#include "language/compiler/source_files.hpp"
#include "language/compiler/types.hpp"
#include "language/syntax/characters.hpp"
#include "support/base/ascii.hpp"
#include "support/base/collections.hpp"
#include "support/base/commas.hpp"
#include "support/base/digit_dice.hpp"
#include "support/base/suggest.hpp"
#include "support/base/wording.hpp"
#include "support/values/arithmetic.hpp"
#include "support/values/lists.hpp"

namespace oddsworth::compiler {
namespace {

using Slots = std::vector<Slot>;
using syntax::Operator;

// Longer than any number or notation, and short enough that following its tree is safe.
constexpr std::size_t longestExpression = 1000;

bool sameWord(std::string_view a, std::string_view b) { return lowered(a) == lowered(b); }

bool isWrapped(std::string_view text, char first, char last) {
  return text.size() > 1 && text.front() == first && text.back() == last;
}

std::optional<double> realOf(const Node& node) {
  if (node.is(Form::Int) || node.is(Form::Real) || node.is(Form::Percent)) return node.real;
  if (!node.is(Form::Binary) || node.op != Operator::Divide) return std::nullopt;
  const std::optional<double> top = realOf(*node.left());
  const std::optional<double> bottom = realOf(*node.right());
  if (!top || !bottom) return std::nullopt;
  return toReal(divideReals(*top, *bottom));
}

std::optional<Slot> intOf(const Node& node) {
  if (node.is(Form::Int)) return node.integer;
  if (!node.is(Form::Real) || node.real != std::floor(node.real) || std::abs(node.real) > 0x1p53)
    return std::nullopt;
  return static_cast<Slot>(node.real);
}

bool addTerms(const Node& node, Slot sign, Slots& terms, Slot& bonus) {
  if (node.is(Form::Int)) {
    bonus = addInts(bonus, sign * node.integer);
    return true;
  }
  if (node.is(Form::Negate)) return addTerms(*node.operand(), -sign, terms, bonus);
  if (node.is(Form::Binary) && (node.op == Operator::Add || node.op == Operator::Subtract)) {
    return addTerms(*node.left(), sign, terms, bonus) &&
           addTerms(*node.right(), node.op == Operator::Add ? sign : -sign, terms, bonus);
  }
  if (node.is(Form::Binary) && node.op == Operator::Multiply && node.left()->is(Form::Dice) &&
      node.right()->is(Form::Int)) {
    if (node.right()->integer < 1 || !addTerms(*node.left(), sign, terms, bonus)) return false;
    terms.back() = node.right()->integer;
    return true;
  }
  if (!node.is(Form::Dice) || !node.items.empty() ||
      !(node.sides()->is(Form::Int) || node.sides()->is(Form::Fate)))
    return false;
  if (node.count() != nullptr && (!node.count()->is(Form::Int) || node.count()->integer < 0)) return false;
  terms.push_back(sign * (node.count() != nullptr ? node.count()->integer : 1));
  terms.push_back(node.sides()->is(Form::Fate) ? ir::fateSides : node.sides()->integer);
  terms.push_back(1);
  return true;
}

void refuseDigitDice(const syntax::Tree& tree, std::string_view source) {
  for (const Node& node : tree.nodes) {
    if (!node.is(Form::Dice) || node.sides() == nullptr || source[node.sides()->span.begin] == '(') continue;
    const Slot sides = node.sides()->integer;
    if (!looksLikeDigitDice(sides)) continue;
    throw Fault{
        fmt::format("`d{}` {}", sides, digitDiceDoubt),
        fmt::format("for {} sides, write `d{}`; a Dice cannot hold tens and units, so roll `{}` in the rules",
                    sides, spellSides(sides), spellDigitDice(sides))};
  }
}

Slots readExpression(Type type, std::string_view text, Interner& interner) {
  if (text.starts_with('+')) text.remove_prefix(1);
  // The language wants `0.5`, but nothing else could be meant here.
  const std::string source =
      text.starts_with('.') ? "0" + std::string(text) : std::string(text.substr(0, longestExpression + 1));
  const syntax::Tree tree = syntax::parse(source, {1, 0, static_cast<std::uint32_t>(source.size())});
  if (source.size() <= longestExpression && tree.errors.empty() && tree.statements.size() == 1) {
    const Node& node = *tree.statements[0];
    Slots terms;
    Slot bonus = 0;
    if (type->form == Shape::Int && intOf(node)) return {*intOf(node)};
    if (type->form == Shape::Real && realOf(node)) return {checkedReal(*realOf(node))};
    const bool wrapped = node.is(Form::Call) && node.name == "dice" && node.items.size() == 1;
    if (type->form == Shape::Dice && addTerms(wrapped ? *node.items[0]->value() : node, 1, terms, bonus)) {
      const Layout* term = Layout::of({Kind::Int, Kind::Int, Kind::Int});
      return {fromList(interner.intern(term, terms.data(), terms.size() / 3)), bonus};
    }
  }
  if (type->form == Shape::Dice) refuseDigitDice(tree, source);
  if (const std::size_t dash = text.find('-', 1); type->form == Shape::Int && dash != std::string_view::npos)
    throw Fault{
        {}, fmt::format("a range has two dots, as in `{}..{}`", text.substr(0, dash), text.substr(dash + 1))};
  throw Fault{{},
              type->form == Shape::Int
                  ? "write a whole number, such as `3`; the type of a knob comes from its first value"
              : type->form == Shape::Real ? "write a number, such as `0.25`, `25%` or `1/4`"
                                          : "write plain dice and whole numbers, such as `2d6+3`"};
}

Slot readMember(Type type, std::string_view text) {
  if (text.starts_with(type->name + ".")) text.remove_prefix(type->name.size() + 1);
  const std::vector<std::string>& members = type->members;
  const auto alike = [&](const std::string& member) { return sameWord(member, text); };
  auto found = std::find(members.begin(), members.end(), text);
  if (found == members.end() && std::count_if(members.begin(), members.end(), alike) == 1) {
    found = std::find_if(members.begin(), members.end(), alike);
  }
  if (found != members.end()) return found - members.begin();
  std::string hint = didYouMean(text, members);
  if (hint.empty()) hint = "its values are " + inBackquotes(members);
  throw Fault{{}, hint};
}

/// At the marks that are outside quotes, and for lists, outside square brackets too.
std::vector<std::string_view> splitAt(char mark, std::string_view text, bool hasLists = false) {
  std::vector<std::string_view> parts;
  bool quoted = false;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const char letter = i < text.size() ? text[i] : mark;
    if (letter == '"') quoted = !quoted;
    if (hasLists && !quoted) depth += letter == '[' ? 1 : letter == ']' ? -1 : 0;
    if (i < text.size() && (quoted || depth > 0 || letter != mark)) continue;
    parts.push_back(trimmed(text.substr(start, i - start)));
    start = i + 1;
  }
  return parts;
}

Slots readValue(Type type, std::string_view text, Interner& interner);

/// `[1, 2, 3]`, `1,2,3`, or as a sheet's cell has it, `knife; pistol`.
Slots readList(Type type, std::string_view text, Interner& interner) {
  // The studio sends it as it does a Text.
  if (text.starts_with("\"[") && text.ends_with("]\"")) text = text.substr(1, text.size() - 2);
  if (isWrapped(text, '[', ']')) text = trimmed(text.substr(1, text.size() - 2));
  Slots slots;
  std::size_t count = 0;
  for (const std::string_view item : splitAt(splitAt(';', text).size() > 1 ? ';' : ',', text)) {
    if (item.empty()) continue;
    append(slots, readValue(itemOf(type), item, interner));
    ++count;
  }
  return {fromList(interner.intern(layoutOf(type), slots.data(), count))};
}

Slots readValue(Type type, std::string_view text, Interner& interner) {
  if (isList(type)) return readList(type, trimmed(text), interner);
  if (type->form == Shape::Text) {
    Heap heap;
    if (isWrapped(text, '"', '"')) text = text.substr(1, text.size() - 2);
    return {fromList(interner.intern(makeText(heap, text)))};
  }
  text = trimmed(text);
  if (type->form == Shape::Enum) return {readMember(type, text)};
  if (type->form != Shape::Bool) return readExpression(type, text, interner);
  for (const auto& [yes, no] : {std::pair{"true", "false"}, {"yes", "no"}, {"on", "off"}, {"1", "0"}}) {
    if (sameWord(text, yes) || sameWord(text, no)) return {sameWord(text, yes) ? 1 : 0};
  }
  throw Fault{{}, "write `true` or `false`"};
}

std::vector<Slots> readRange(Type type, std::string_view text, Interner& interner) {
  const std::size_t dots = text.find("..");
  const std::size_t word = text.find(" step ", dots);
  const auto number = [&](std::string_view part) {
    const Slots value = readValue(type, part, interner);
    if (type->form == Shape::Dice && toList(value[0])->length > 0)
      throw Fault{"a range cannot hold dice", "list them, as in `1d6,2d6,3d6`"};
    return value.back();
  };
  const Slot low = number(text.substr(0, dots));
  const Slot high = number(text.substr(dots + 2, word == std::string_view::npos ? word : word - dots - 2));
  const bool stepped = word != std::string_view::npos && type->form != Shape::Enum;
  std::vector<Slots> values = knobRange(
      type->slots.back(), low, high, stepped ? std::optional(number(text.substr(word + 6))) : std::nullopt);
  // A whole number is a Dice that has only its bonus.
  if (type->form == Shape::Dice) {
    const Slot noDice = readValue(type, "0", interner)[0];
    for (Slots& value : values) value.insert(value.begin(), noDice);
  }
  return values;
}

std::string asTyped(Type type, std::string_view text) {
  if ((isList(type) ? itemOf(type) : type)->form != Shape::Text) return syntax::withPlainSigns(text);
  // Quotes inside a text are part of it.
  const std::string decoded = syntax::decode(text);
  const bool isQuoted = syntax::isCurlyQuote(firstLetter(decoded).code);
  return isQuoted ? syntax::withPlainQuotes(decoded) : decoded;
}

// Only a cell that was empty is a knob that may be none.
bool isNone(const ir::KnobSite& knob, std::string_view text) { return isMaybe(knob.type) && text == "none"; }

Slots filled(const ir::KnobSite& knob, Slots value) {
  if (isMaybe(knob.type)) value.insert(value.begin(), 1);
  return value;
}

[[noreturn]] void refuse(const ir::KnobSite& knob, std::string_view text, const Fault& fault) {
  refuse(Cause::BadKnobValue,
         fault.message.empty()
             ? fmt::format("the knob `{}` is {}, so it cannot be `{}`", knob.name,
                           phrase(withoutNone(knob.type)), text)
             : fmt::format("the knob `{}` cannot be `{}`: {}", knob.name, text, fault.message),
         fault.hint);
}

}  // namespace

Slots readKnobValue(const ir::Program& program, std::size_t knob, std::string_view text, Interner& interner) {
  const ir::KnobSite& site = program.rules->knobs[knob];
  const Type type = withoutNone(site.type);
  const std::string decoded = asTyped(type, text);
  if (isNone(site, decoded)) return site.initial;
  try {
    return filled(site, readValue(type, decoded, interner));
  } catch (const Fault& fault) {
    refuse(site, decoded, fault);
  }
}

bool givesItems(const ir::KnobSite& knob, std::string_view text) {
  if (!isList(knob.type) || text.find_first_of("[;") != std::string_view::npos) return false;
  return text.empty() ? knob.range.empty() : itemOf(knob.type)->form != Shape::Text;
}

std::vector<Slots> readKnobValues(const ir::Program& program, std::size_t knob, std::string_view text,
                                  Interner& interner) {
  const ir::KnobSite& site = program.rules->knobs[knob];
  const Type type = givesItems(site, text) ? itemOf(site.type) : withoutNone(site.type);
  const std::string decoded = asTyped(type, text);
  std::string_view all = trimmed(decoded);
  if (isWrapped(all, '[', ']') && (!isList(type) || trimmed(all.substr(1)).starts_with('[')))
    all = all.substr(1, all.size() - 2);
  std::vector<Slots> values;
  for (const std::string_view part : splitAt(',', all, isList(type))) {
    try {
      const bool isRange = !isOneOf(type->form, {Shape::Text, Shape::Bool, Shape::List}) &&
                           part.find("..") != std::string_view::npos;
      if (isRange) {
        for (Slots& value : readRange(type, part, interner)) values.push_back(filled(site, std::move(value)));
      } else {
        values.push_back(isNone(site, part) ? site.initial : filled(site, readValue(type, part, interner)));
      }
      if (values.size() > mostKnobValues)
        throw Fault{fmt::format("that makes too many values ({})", withCommas(values.size())),
                    "the limit is " + withCommas(mostKnobValues)};
    } catch (const Fault& fault) {
      refuse(site, part, fault);
    }
  }
  return values;
}

}  // namespace oddsworth::compiler

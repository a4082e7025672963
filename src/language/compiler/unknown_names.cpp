// The error for a name that means nothing, with the best guess at what was meant.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "language/compiler/compiler.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth::compiler {
namespace {

constexpr auto foreignFunctions = std::to_array<syntax::Borrowed>({
    {"len length", "write `x.size()`"},
    {"is_empty", "write `x.size() == 0`"},
    {"range", "write `1..6`, which includes both ends"},
    {"print", "write `output x` for odds, or `log \"...\"` for a line in a trace"},
    {"append push", "write `list.add(x)`"},
    {"pop", "write `list.remove_at(list.size())`, or `deck.draw()` for a pool"},
    {"sort", "write `list = list.sorted()`"},
    {"reverse", "write `list = list.reversed()`"},
    {"enumerate", "write `for i in list.indices()`"},
    {"int", "write `floor(x)`, `round(x)`, or `to_int(text)`"},
    {"float", "an Int becomes a Real by itself; write `x * 1.0` to force it, or `to_real(text)`"},
    {"str", "write `\"{x}\"`"},
    {"format toFixed", "put the value in braces, with a format if you like: \"{x:.2}\""},
    {"pow", "write `a ^ b`"},
    {"random", "write `d6`, `chance(30%)` or `uniform(0, 1)`"},
    {"randint RANDBETWEEN", "write `d6`, or `d(3..8)`"},
    {"choice", "write `d(list)` to pick at random, or `choose(list)` for a decision"},
    {"explode", "write `d6!`"},
    {"reroll", "write `2d6r1`, `2d6ro1`, or `p.map(x => if x == 1 { d6 } else { x })`"},
    {"items entries", "write `for (key, value) in dictionary`"},
    {"has has_key", "write `key in dictionary`"},
    {"dict", "write `[\"wood\": 2]`, or `[:]` for an empty dictionary"},
    {"unique", "write `x.distinct()`"},
    {"take", "write `list[1..3]`, `pool.highest(3)` or `deck.draw(3)`"},
    {"slice", "write `list[2..4]`"},
    {"find", "write `list.filter(test).first()`, or `list.index_of(test)` for its place"},
    {"median", "every output shows its median; for the middle of three dice, write `3d20.at(2)`"},
    {"product", "multiply in a loop: `var product = 1; for die in 3d6 { product *= die }`"},
    {"IF", "write `if test { a } else { b }`"},
    {"average AVERAGE", "every output shows its mean; for a list, write `x.sum() / x.size()`"},
});

constexpr auto foreignTypes = std::to_array<syntax::Borrowed>({
    {"Float float Double", "write `Real`"},
    {"Number", "write `Int` or `Real`"},
    {"Integer", "write `Int`"},
    {"String string str", "write `Text`"},
    {"Boolean", "write `Bool`"},
    {"List list", "write `[Int]`"},
    {"Dict dict Dictionary Map", "write `[Text: Int]`"},
    {"Maybe Optional Option", "say what it may hold: `Maybe[Int]`"},
    {"Pool", "say what it holds: `Pool[Int]`"},
});

// For `nd6` and `dsides`, where a name has been run into a die.
std::string diceHint(std::string_view name, const std::vector<std::string>& known) {
  const auto isKnown = [&](std::string_view part) {
    return std::find(known.begin(), known.end(), part) != known.end();
  };
  const auto isDigits = [](std::string_view part) {
    return !part.empty() && part.find_first_not_of("0123456789") == std::string_view::npos;
  };
  for (std::size_t at = name.find('d'); at != std::string_view::npos; at = name.find('d', at + 1)) {
    const std::string_view count = name.substr(0, at);
    const std::string_view sides = name.substr(at + 1);
    if (!(count.empty() || isKnown(count)) || !(isDigits(sides) || sides == "F" || isKnown(sides))) continue;
    return fmt::format("for dice, write `{}d{}`", count.empty() ? "" : fmt::format("({})", count),
                       isKnown(sides) ? fmt::format("({})", sides) : std::string(sides));
  }
  return {};
}

}  // namespace

Operand Compiler::unknownName(const Node& node) {
  if (&node == label_) {
    reporter_.error(Cause::UnknownName, node.span, fmt::format("there is no Text called `{}`", node.name),
                    fmt::format("a label goes in quotes: `as \"{}\"`", node.name));
    return unknown();
  }
  const Declared declared = findDeclaration(node.name, node.span);
  if (declared.node != nullptr && declared.node->is(Form::Struct)) {
    reporter_.error(Cause::WrongType, node.span, fmt::format("`{}` is a struct, not a value", node.name),
                    fmt::format("make one with `{}({}: ...)`", node.name, declared.node->items[0]->name));
    return unknown();
  }
  if (declared.node != nullptr && declared.node->is(Form::Position)) {
    reporter_.error(Cause::WrongType, node.span, fmt::format("`{}` is a type, not a value", node.name),
                    fmt::format("`{}.indices()` lists them all", declared.node->pattern()->name));
    return unknown();
  }
  std::vector<std::string> known{"true", "false"};
  for (const Binding* binding = scope_.names; binding != nullptr; binding = binding->outer)
    if (binding->checked == nullptr) known.emplace_back(binding->name);
  for (const std::vector<const File*>& level : scope_.file->levels) {
    for (const File* file : level) {
      for (const auto& entry : file->variables) known.emplace_back(entry.first);
      for (const auto& entry : file->members) known.emplace_back(entry.first);
      for (const auto& entry : file->declarations) known.emplace_back(entry.first);
    }
  }
  reporter_.spend(known.size(), node.span);
  if (declared.node != nullptr) {
    reporter_.error(
        Cause::WrongType, node.span, fmt::format("`{}` is a function, not a value", node.name),
        fmt::format("call it with brackets: `{}({})`", node.name, declared.node->items.empty() ? "" : "..."));
    return unknown();
  }
  std::string hint = diceHint(node.name, known);
  if (hint.empty()) hint = didYouMean(node.name, known);
  if (node.name == "_") hint = "`_` stands for a value that is ignored, so it cannot be read";
  if (node.name == "None" || node.name == "null" || node.name == "nil") hint = "write `none`";
  if (node.name == "pass") hint = "a block may simply be empty: `{ }`";
  for (const auto& [key, other] : variables_) {
    if (!hint.empty()) break;
    if (other.name != node.name || other.span.file != node.span.file || other.span.begin > node.span.begin)
      continue;
    hint = fmt::format("the `{}` on line {} ends with its block; declare it before the block with `var`",
                       node.name, rules_->sources.line(other.span));
  }
  if (hint.empty() && &node == loneName_.node) hint = fmt::format(fmt::runtime(loneName_.hint), node.name);
  if (hint.empty())
    hint = fmt::format("give it a value first, with `let {0} = ...` or `var {0} = ...`", node.name);
  reporter_.error(Cause::UnknownName, node.span, fmt::format("there is nothing called `{}`", node.name),
                  std::move(hint));
  return unknown();
}

Operand Compiler::unknownFunction(Call& call) {
  std::vector<std::string> known;
  for (const std::vector<const File*>& level : scope_.file->levels) {
    for (const File* file : level) {
      for (const auto& entry : file->declarations) known.emplace_back(entry.first);
    }
  }
  for (const std::vector<std::string>& more : {intrinsicNames(), files_.libraryNames()}) {
    known.insert(known.end(), more.begin(), more.end());
  }
  reporter_.spend(known.size(), call.span);
  std::string hint = syntax::hintFor(call.name, foreignFunctions);
  if (call.isMethod) {
    const std::vector<std::string>& fields = evaluate(call.arguments[0]).type->members;
    if (std::find(fields.begin(), fields.end(), call.name) != fields.end()) {
      hint = fmt::format("it is a field, so leave out the brackets: `.{}`", call.name);
    }
  } else if (const Variable* found = findVariable(call.name)) {
    hint = fmt::format(
        fmt::runtime(isList(found->type)         ? "`{0}` is a list; reach an item with `{0}[1]`"
                     : isDictionary(found->type) ? "`{0}` is a dictionary; reach a value with `{0}[key]`"
                                                 : "`{0}` is {1}; to multiply, write `{0} * (...)`"),
        call.name, phrase(found->type));
  }
  if (hint.empty()) hint = didYouMean(call.name, known);
  reporter_.error(Cause::UnknownName, call.nameSpan,
                  fmt::format("there is no function called `{}`", call.name), std::move(hint));
  return abandon(call);
}

Type Compiler::unknownType(const Node& node, const std::vector<std::string>& known) {
  std::string hint = syntax::hintFor(node.name, foreignTypes);
  if (hint.empty()) hint = didYouMean(node.name, known);
  if (hint.empty())
    hint = "the types are Int, Real, Bool, Text, Dice, `[Int]`, `Pool[Int]`, tuples, structs and enums";
  reporter_.error(Cause::UnknownName, node.span,
                  fmt::format("there is no type called `{}`", sourceOf(node.span)), std::move(hint));
  return types_.unknown;
}

}  // namespace oddsworth::compiler

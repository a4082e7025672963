// From a call as it is written to the function that it means, and its arguments.

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "language/compiler/compiler.hpp"
#include "support/base/suggest.hpp"
#include "support/base/wording.hpp"

namespace oddsworth::compiler {
namespace {

std::vector<std::string> namesOf(const std::vector<Formal>& formals) {
  std::vector<std::string> names;
  for (const Formal& formal : formals) names.emplace_back(formal.name);
  return names;
}

std::string usage(std::string_view function, const std::vector<Formal>& formals) {
  return fmt::format("it is `{}({})`", function, separated(formals, ", ", &Formal::name));
}

}  // namespace

Call Compiler::callOf(const Node& node, Type expected) {
  Call call{node.name, node.span, node.nameSpan, {}, node.isMethod(), expected};
  for (const Node* item : node.items)
    call.arguments.push_back({item->name, item->value()->span, item->value()});
  return call;
}

Operand Compiler::callByName(Call& call) {
  if (const Binding* local = findLocal(call.name, true)) {
    if (local->callable == nullptr) return abandon(call);
    if (!inPrelude()) return apply(*local->callable, call);
    return applyForLibrary(*local->callable, call, reporter_.callers.back().name);
  }
  if (const Declared declared = findDeclaration(call.name, call.nameSpan); declared.node != nullptr) {
    if (declared.node->is(Form::Function)) return callOneOf(declared, *scope_.file, call);
    if (declared.node->is(Form::Position)) {
      const std::optional<Bound> bound = bindArguments(call, {{"position"}});
      return bound ? evaluateAs(*(*bound)[0], declaredType(declared), "a position") : abandon(call);
    }
    if (declared.node->is(Form::Struct)) return construct(declared, call);
    reporter_.error(Cause::WrongType, call.nameSpan,
                    fmt::format("`{}` is an enum, not a function", call.name),
                    fmt::format("write `{0}.{1}`, or `{0}[1]` to go by position", call.name,
                                declared.node->items[0]->name));
    return abandon(call);
  }
  if (call.name[0] == '_' && !scope_.file->builtIn) return unknownFunction(call);
  if (const Intrinsic* intrinsic = findIntrinsic(call.name))
    return asPositions(call, callIntrinsic(*intrinsic, call));
  const std::vector<const Node*>& overloads = files_.library(call.name);
  if (overloads.empty()) return unknownFunction(call);
  return call.name == "filter" ? filter(overloads, call) : asPositions(call, callLibrary(overloads, call));
}

bool Compiler::callsIntrinsic(const Node& node, std::string_view name) {
  return node.is(Form::Call) && node.name == name && findLocal(name, true) == nullptr &&
         findDeclaration(name, node.nameSpan).node == nullptr;
}

// Gives up on a call, but still looks for faults in its arguments.
Operand Compiler::abandon(Call& call) {
  for (Argument& argument : call.arguments) {
    if (!argument.isPending() || argument.node->is(Form::Test) || argument.node->is(Form::Range)) continue;
    if (asCallable(*argument.node) == nullptr) evaluate(argument, types_.unknown);
  }
  noteEffects({.speaks = true});
  return unknown();
}

Operand Compiler::abandon(Call& call, std::string_view wanted, const Argument& wrong) {
  wrongSort(call.name, wanted, wrong);
  return abandon(call);
}

std::optional<Bound> Compiler::bindArguments(Call& call, const std::vector<Formal>& formals) {
  const auto complain = [&](Span span, std::string message, std::string hint = {}) {
    reporter_.error(Cause::WrongType, span, std::move(message),
                    hint.empty() ? usage(call.name, formals) : std::move(hint));
    return std::nullopt;
  };
  reporter_.spend(formals.size() * call.arguments.size() / 8, call.span);
  Bound bound(formals.size());
  bool named = false;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    Argument& argument = call.arguments[i];
    std::size_t place = i;
    if (!argument.name.empty()) {
      named = true;
      const auto isIt = [&](const Formal& formal) { return formal.name == argument.name; };
      place = static_cast<std::size_t>(std::find_if(formals.begin(), formals.end(), isIt) - formals.begin());
      if (place == formals.size()) {
        return complain(argument.span,
                        fmt::format("`{}` takes nothing called `{}`", call.name, argument.name),
                        didYouMean(argument.name, namesOf(formals)));
      }
      if (bound[place] != nullptr)
        return complain(argument.span, fmt::format("`{}` is given twice", argument.name));
    } else if (named) {
      return complain(argument.span, "an argument without a name cannot follow one with a name");
    } else if (i >= formals.size()) {
      return complain(
          argument.span,
          fmt::format("`{}` takes {}, but is given {}", call.name, counted(formals.size(), "argument"),
                      call.arguments.size()),
          call.name == "round"
              ? "to keep two decimal places, write `round(x * 100) / 100`, or \"{x:.2}\" in a text"
              : "");
    }
    bound[place] = &argument;
  }
  for (std::size_t i = 0; i < formals.size(); ++i) {
    if (bound[i] != nullptr || formals[i].isOptional) continue;
    const bool meansSize = call.name == "count" && formals[i].name == "test";
    return complain(call.span, fmt::format("`{}` needs a value for `{}`", call.name, formals[i].name),
                    meansSize ? "write `.count(6)` or `.count(>= 5)`, or `.size()` to count everything" : "");
  }
  return bound;
}

const Operand& Compiler::evaluate(Argument& argument, Type expected) {
  if (!argument.value)
    argument.value = argument.place ? load(*argument.place) : value(*argument.node, expected);
  return *argument.value;
}

const Operand& Compiler::evaluatePresent(Argument& argument, Type expected) {
  return *(argument.value = present(evaluate(argument, expected), argument.span));
}

Operand Compiler::evaluateAs(Argument& argument, Type type, std::string_view subject) {
  argument.value = argument.isPending() ? valueAs(*argument.node, type, subject)
                                        : fit(evaluate(argument), type, argument.span, subject);
  return *argument.value;
}

bool Compiler::takePlace(Argument& argument, std::string_view function) {
  if (argument.isPending()) {
    const std::size_t deeds = frame_->deedCount;
    argument.place = changeable(*argument.node, fmt::format("let `{}` change", function));
    frame_->deedCount = deeds;
    // The library has no use for a none. A function of the designer's may want to set one.
    if (argument.place && findDeclaration(function, argument.span).node == nullptr) {
      enterPresent(*argument.place, argument.span);
      if (argument.place->root == nullptr) argument.place.reset();
    }
  } else if (!argument.place) {
    reporter_.error(argument.span,
                    fmt::format("`{}` changes its argument, so it cannot be passed as a function", function));
  }
  if (!argument.place) argument.value = unknown();
  return argument.place.has_value();
}

Operand Compiler::callFunction(Declared function, Call& call) {
  std::vector<Formal> formals;
  for (const Node* parameter : function.node->items)
    formals.push_back(
        {parameter->name, parameter->byDefault() != nullptr || isOptional(*parameter, function)});
  const std::optional<Bound> bound = bindArguments(call, formals);
  if (!bound) return abandon(call);
  for (Argument& argument : call.arguments) {
    const auto place = std::find(bound->begin(), bound->end(), &argument) - bound->begin();
    takeArgument(argument, *function.node->items[static_cast<std::size_t>(place)], function, *bound);
  }
  return invoke({function.node, function.file}, *bound, call);
}

void Compiler::takeArgument(Argument& argument, const Node& parameter, Declared function,
                            const Bound& bound) {
  const std::string_view name = function.node->name;
  if (parameter.isInOut() && !takePlace(argument, name)) return;
  if (parameter.type == nullptr) {
    if (argument.isPending()) argument.callable = asCallable(*argument.node);
    if (argument.isPending()) evaluate(argument);
    return;
  }
  if (function.file == &files_.prelude() && takeLibraryArgument(argument, *parameter.type, name, bound))
    return;
  const Type type = [&] {
    const Scoped scope(scope_, {function.file});
    return annotation(*parameter.type);
  }();
  const std::string subject = fmt::format("the `{}` of `{}`", parameter.name, name);
  if (!parameter.isInOut()) return static_cast<void>(evaluateAs(argument, type, subject));
  if (argument.place->type == types_.maybeOf(type) && !isMaybe(type)) {
    enterPresent(*argument.place, argument.span);
    if (argument.place->root == nullptr) {
      argument.value = unknown();
      return argument.place.reset();
    }
  }
  settle(*argument.place, type);
  if (areAlike(argument.place->type, type)) argument.place->type = type;
  if (argument.place->type == type || type == types_.unknown) return;
  argument.value = refuse(
      argument.span,
      fmt::format("{} must be {}, but this is {}", subject, phrase(type), phrase(argument.place->type)),
      "nothing is converted through `inout`; give the variable that type where it is declared");
  argument.place.reset();
}

// The functions of this name that a file can call, from the nearest level to the farthest.
// Whatever a designer declares hides all that lies beyond it.
std::vector<std::vector<Compiler::Declared>> Compiler::namesakes(std::string_view name,
                                                                 const File& from) const {
  std::vector<std::vector<Declared>> found;
  for (const std::vector<const File*>& level : from.levels) {
    std::vector<Declared> here;
    for (const File* file : level) {
      const auto first = file->declarations.find(name);
      if (first == file->declarations.end() || !canShareName(*first->second)) continue;
      here.push_back({first->second, file});
      for (auto [more, end] = file->overloads.equal_range(name); more != end; ++more)
        here.push_back({more->second, file});
    }
    if (here.empty()) continue;
    found.push_back(std::move(here));
    if (!level[0]->builtIn) break;
  }
  return found;
}

// Where several functions share a name, the first argument picks.
Operand Compiler::callOneOf(Declared nearest, const File& from, Call& call) {
  if (!canShareName(*nearest.node) || call.arguments.empty()) return callFunction(nearest, call);
  const std::vector<std::vector<Declared>> levels = namesakes(call.name, from);
  if (levels.size() == 1 && levels[0].size() == 1) return callFunction(nearest, call);

  const auto firstType = [&](Declared function) {
    const Scoped scope(scope_, {function.file});
    return annotation(*function.node->items[0]->type);
  };
  // Dice that one of them would keep unrolled must not be rolled to find out their type.
  Type expected = firstType(nearest);
  Argument& first = call.arguments[0];
  const bool isDice = first.isPending() && first.node->is(Form::Dice);
  if (expected == types_.dice) expected = nullptr;
  for (const Declared& function : levels[0]) {
    if (isDice && firstType(function) == types_.dice) expected = types_.dice;
  }
  if (first.name.empty() && first.callable == nullptr && isUnknown(evaluate(first, expected)))
    return abandon(call);
  const auto suits = [&](Declared function, bool exactly) {
    if (first.name.empty()) {
      return first.value && (exactly ? areAlike(first.value->type, firstType(function))
                                     : types_.converts(withoutNone(first.value->type), firstType(function)));
    }
    return std::ranges::any_of(
        call.arguments, [&](const Argument& given) { return given.name == function.node->items[0]->name; });
  };
  for (const std::vector<Declared>& level : levels) {
    for (const bool exactly : {true, false}) {
      std::vector<Declared> fitting;
      std::ranges::copy_if(level, std::back_inserter(fitting),
                           [&](Declared one) { return suits(one, exactly); });
      if (fitting.empty()) continue;
      if (fitting[0].file != fitting.back().file) {
        reporter_.error(
            Cause::DuplicateName, call.nameSpan,
            fmt::format("both `{}` and `{}` declare `{}`", rules_->sources.name(fitting[0].file->number),
                        rules_->sources.name(fitting.back().file->number), call.name),
            "rename one of them, or declare your own");
      }
      return callFunction(fitting[0], call);
    }
  }
  return callFunction(nearest, call);
}

}  // namespace oddsworth::compiler

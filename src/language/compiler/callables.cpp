// Functions and tests that are given as arguments.

#include <fmt/core.h>

#include "language/compiler/compiler.hpp"
#include "support/base/wording.hpp"

namespace oddsworth::compiler {

const Callable* Compiler::newCallable(const Node& node, Callable::Sort sort,
                                      std::vector<Callable::Condition> conditions, bool needsAll) {
  // A named function captures no local variables, so one callable serves every copy of the caller.
  const bool isName = sort == Callable::Sort::Named;
  Callable& kept = callables_[{isName ? nullptr : &frame_->instance, &node}];
  kept = {sort, &node, scope_.file, isName ? nullptr : scope_.names, std::move(conditions), needsAll};
  return &kept;
}

// Null if the expression is an ordinary value.
const Callable* Compiler::asCallable(const Node& node) {
  if (node.is(Form::Lambda)) return newCallable(node, Callable::Sort::Lambda);
  if (node.is(Form::Test))
    return newCallable(node, Callable::Sort::Test, {{node.op, hold(node.operand(), value(*node.operand()))}});
  if (!node.is(Form::Name)) return nullptr;
  if (const Binding* local = findLocal(node.name)) return local->callable;
  for (const std::vector<const File*>& level : scope_.file->levels) {
    for (const File* file : level) {
      if (file->variables.contains(node.name) || file->members.contains(node.name)) return nullptr;
    }
    for (const File* file : level) {
      const auto found = file->declarations.find(node.name);
      if (found == file->declarations.end()) continue;
      return found->second->is(Form::Function) ? newCallable(node, Callable::Sort::Named) : nullptr;
    }
  }
  const bool builtIn =
      node.name[0] != '_' && (findIntrinsic(node.name) != nullptr || !files_.library(node.name).empty());
  return builtIn ? newCallable(node, Callable::Sort::Named) : nullptr;
}

const Callable* Compiler::asTest(Argument& argument, Type item) {
  if (argument.callable != nullptr) return argument.callable;
  const Node& node = *argument.node;
  std::vector<Callable::Condition> conditions;
  if (argument.isPending() && node.is(Form::Range)) {
    if (node.low() != nullptr)
      conditions.push_back({Operator::GreaterEqual, hold(node.low(), value(*node.low(), item))});
    if (node.high() != nullptr)
      conditions.push_back({Operator::LessEqual, hold(node.high(), value(*node.high(), item))});
  } else if (const Callable* function = argument.isPending() ? asCallable(node) : nullptr) {
    return function;
  } else {
    Operand sought = evaluate(argument, item);
    if (isUnknown(sought)) return nullptr;
    if (item != nullptr && types_.isScalar(item) && isPool(sought.type)) sought = summed(sought);
    conditions.push_back({Operator::None, hold(&node, sought)});
  }
  return newCallable(node, Callable::Sort::Test, std::move(conditions));
}

Operand Compiler::apply(const Callable& callable, Call& call) {
  if (callable.sort == Callable::Sort::Named) return applyNamed(callable, call);
  for (Argument& argument : call.arguments) {
    if (!argument.name.empty())
      reporter_.error(argument.span, fmt::format("`{}` takes its arguments without names", call.name));
    if (isUnknown(evaluate(argument))) return abandon(call);
  }
  const std::size_t wanted = callable.sort == Callable::Sort::Lambda ? callable.node->items.size()
                             : callable.sort == Callable::Sort::Test ? 1
                                                                     : 0;
  if (wanted > 1 && call.arguments.size() == 1) {
    const Operand whole = *call.arguments[0].value;
    if (whole.type->form == Shape::Tuple && whole.type->parts.size() == wanted) {
      call.arguments.clear();
      for (std::size_t i = 0; i < wanted; ++i) call.arguments.push_back(ready(whole.part(i)));
    }
  }
  if (call.arguments.size() != wanted) {
    return refuse(callable.node->span,
                  fmt::format("this function takes {}, but is given {}", counted(wanted, "argument"),
                              call.arguments.size() == 1 ? phrase(call.arguments[0].value->type)
                                                         : std::to_string(call.arguments.size())));
  }
  if (callable.sort == Callable::Sort::Test) return applyTest(callable, *call.arguments[0].value);
  Bound bound;
  for (Argument& argument : call.arguments) bound.push_back(&argument);
  return invoke({callable.node, callable.file, &callable}, bound, call);
}

// The name is looked up in the file that wrote it, but the arguments belong to the scope of the call.
Operand Compiler::applyNamed(const Callable& named, Call& call) {
  call.name = named.node->name;
  const Declared declared = [&] {
    const Scoped scope(scope_, {named.file});
    return findDeclaration(call.name, named.node->span);
  }();
  if (declared.node != nullptr) return callOneOf(declared, *named.file, call);
  const Intrinsic* intrinsic = findIntrinsic(call.name);
  return intrinsic != nullptr ? callIntrinsic(*intrinsic, call)
                              : callLibrary(files_.library(call.name), call);
}

Operand Compiler::applyTest(const Callable& test, const Operand& item) {
  const Span span = test.node->span;
  const Operand subject = test.conditions.size() > 1 ? summed(item) : item;
  std::optional<Id> all;
  for (const auto& [op, held] : test.conditions) {
    const Operand operand = load({held->type, held});
    Id one = 0;
    if (op == Operator::None) {
      const bool isOneOf = isList(operand.type) && types_.widest(subject.type, operand.type) == nullptr;
      one = isOneOf ? contains(operand, subject, span) : same(subject, operand, span);
    } else if (op == Operator::Equal || op == Operator::NotEqual) {
      one = same(subject, operand, span);
      if (op == Operator::NotEqual) one = frame_->intOp(Op::Not, {one});
    } else {
      one = compare(op, subject, operand, span);
    }
    all = all ? frame_->intOp(test.needsAll ? Op::And : Op::Or, {*all, one}) : one;
  }
  return {types_.boolean, {*all}};
}

Operand Compiler::applyTo(const Callable& callable, const Operand& item, std::string_view function) {
  Call call{function, frame_->span, frame_->span, {ready(item)}};
  call.arguments[0].node = callable.node;
  return applyForLibrary(callable, call, function);
}

Operand Compiler::applyForLibrary(const Callable& callable, Call& call, std::string_view function) {
  const Scoped span(frame_->span,
                    rules_->sources.isUsers(callable.node->span) ? callable.node->span : frame_->span);
  const auto sealed =
      seal(callable.sort == Callable::Sort::Deferred ? "a `default:`"
                                                     : fmt::format("a function given to `{}`", function));
  const Operand result = apply(callable, call);
  if (result.type != types_.nothing || !frame_->reachable)
    return result.type == types_.nothing ? unknown() : result;
  return refuse(callable.node->span, fmt::format("a function given to `{}` must give a value", function),
                "to do something for each item, write a `for` loop");
}

}  // namespace oddsworth::compiler

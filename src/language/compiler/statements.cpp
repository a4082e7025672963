#include <fmt/core.h>

#include "language/compiler/compiler.hpp"
#include "oddsworth/result.hpp"

namespace oddsworth::compiler {

void Compiler::statement(const Node& node) try {
  const Scoped span(frame_->span, node.span);
  if ((node.isDeclaration() || node.is(Form::Knob) || node.is(Form::Use)) && !scope_.isTop) {
    const std::string_view text = rules_->sources.text(node.span);
    reporter_.error(
        node.nameSpan,
        fmt::format("`{}` can only stand at the top level", text.substr(0, text.find_first_of(" \t\""))),
        "move it outside all braces");
    if (node.is(Form::Knob))
      introduce(variable(&node, Role::Let, node.name, node.nameSpan, types_.unknown), unknown().ids);
    if (node.is(Form::Function)) {
      introduce(variable(&node, Role::Parameter, node.name, node.nameSpan, types_.unknown), unknown().ids);
    }
    return;
  }
  switch (node.form) {
    case Form::Let: return let(node);
    case Form::Assign: return assign(node);
    case Form::While: return whileLoop(node);
    case Form::For: return forLoop(node);
    case Form::Break:
    case Form::Continue: return leaveLoop(node);
    case Form::Return: return leaveFunction(node);
    case Form::Output: return output(*node.value(), value(*node.value()), node.label(), node.moment());
    case Form::Assert: return assertion(node);
    case Form::Goal: return goal(node);
    case Form::Knob: return knob(node);
    case Form::Expect: return expectation(node);
    case Form::Use: return runFile(*scope_.file->used.at(&node));
    case Form::Log: {
      noteEffects({.speaks = true});
      const Scoped loud(quiet_, false);
      return show(Event::Kind::Log, [&] {
        const auto sealed = seal("`log`", false);
        return told(*node.value());
      });
    }
    case Form::Function:
    case Form::Enum: return;
    case Form::Struct:
      if (node.base() != nullptr) checkBase(node);
      return static_cast<void>(declaredType({&node, scope_.file}));
    default: return discard(node);
  }
} catch (const TypeTooLarge&) {
  refuseLargeType(node.nameSpan);
}

void Compiler::discard(const Node& node) {
  const std::size_t deeds = frame_->deedCount;
  const Operand result = expression(node, nullptr, Want::Unused);
  if (result.type != types_.nothing && !isUnknown(result) && frame_->deedCount == deeds)
    reportIdle(&node, node.span);
}

void Compiler::reportIdle(const Node* node, Span span) {
  std::string hint =
      fmt::format("to see its odds, write `output {0}`; to keep it, `let name = {0}`", quote(span));
  if (rules_->sources.text(span).starts_with('-')) {
    hint = "to continue the line before, put the `-` at its end";
  } else if (node != nullptr && node->is(Form::Call) && node->isMethod() &&
             node->items[0]->value()->is(Form::Name)) {
    const std::string owner = quote(node->items[0]->span);
    hint = fmt::format("`{}` gives a new value and leaves `{}` as it was; write `{} = {}`", node->name, owner,
                       owner, quote(span));
  } else if (node != nullptr && node->op == Operator::Equal) {
    hint = "`==` compares; write `=` to change a variable";
  }
  reporter_.error(span, "this changes nothing, and nobody uses its value", std::move(hint));
}

void Compiler::let(const Node& node) {
  const std::string subject = node.type != nullptr ? fmt::format("`{}`", quote(node.pattern()->span)) : "";
  Operand given =
      node.type != nullptr ? valueAs(*node.value(), annotation(*node.type), subject) : value(*node.value());
  if (node.pattern()->is(Form::Tuple)) given = present(given, node.value()->span);
  nameRolls(*node.value(), *node.pattern());
  bind(*node.pattern(), given, node.isVar() ? Role::Var : Role::Let, &node);
}

void Compiler::assign(const Node& node) {
  ++frame_->deedCount;
  // `=` adds a key that is missing, and `+=` and `-=` count from 0.
  const auto target = [&](const Node& written) {
    std::optional<Place> place = changeable(written, "change");
    const bool isEntry = place && written.is(Form::Index) && !place->steps.empty() &&
                         place->steps.back().isKey() && place->steps.back().span == written.span;
    const bool mayBeNew = isOneOf(node.op, {Operator::None, Operator::Add, Operator::Subtract});
    if (isEntry && mayBeNew)
      place->steps.back().mayBeNew = node.op == Operator::None || !isMaybe(place->type);
    return place;
  };
  if (node.left()->is(Form::Tuple) && node.op == Operator::None) {
    std::vector<std::optional<Place>> places;
    for (const Node* item : node.left()->items) places.push_back(target(*item));
    const Operand given = present(value(*node.right()), node.right()->span);
    if (isUnknown(given)) return;
    if (given.type->form != Shape::Tuple || given.type->parts.size() != places.size()) {
      refuse(node.right()->span,
             fmt::format("expected a tuple of {} items, but this is {}", places.size(), phrase(given.type)));
      return;
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i]) put(*places[i], given.part(i), *node.left()->items[i], node);
    }
    return;
  }
  std::optional<Place> place = target(*node.left());
  if (!place) {
    value(*node.right(), types_.unknown);
    return;
  }
  if (node.op == Operator::None) {
    nameRolls(*node.right(), *node.left());
    return put(*place, value(*node.right(), place->type), *node.left(), node);
  }

  enterPresent(*place, node.left()->span);
  if (place->type == types_.unknown) {
    // This may be the first line to say what an empty dictionary holds.
    const Type given = types_.summed(value(*node.right()).type);
    if (place->root != nullptr) settle(*place, given == types_.boolean ? types_.integer : given);
    return static_cast<void>(unknown());
  }
  if (place->passesAKey() && place->type != types_.dice) return updateEntry(*place, node);
  // `x += 1` does not count as reading `x`, for the note on variables that are never read.
  const bool wasRead = place->root->wasRead;
  const Operand old = load(*place);
  place->root->wasRead = wasRead;
  if (old.type == types_.dice && (node.op == Operator::Add || node.op == Operator::Subtract)) {
    return put(*place, notation(*node.right(), old, node.op == Operator::Subtract), *node.left(), node);
  }
  const Operand operand =
      value(*node.right(), isList(old.type) || isDictionary(old.type) ? old.type : nullptr);
  put(*place, arithmetic(node.op, old, operand, node), *node.left(), node);
}

void Compiler::put(Place& place, const Operand& given, const Node& target, const Node& assignment) {
  settle(place, given.type);
  if (isMaybe(place.type) && !isUnknown(given)) trust(sourceOf(target.span), !isMaybe(given.type));
  if (widen(place, given, assignment.span)) return;
  if (place.type == types_.integer && given.type == types_.real) {
    const bool divides = assignment.op == Operator::Divide ||
                         rules_->sources.text(assignment.right()->span).find('/') != std::string_view::npos;
    const std::string asReal = place.path.empty() && place.root->role == Role::Var && !place.root->isAnnotated
                                   ? fmt::format("declare it `var {}: Real`", place.root->name)
                                   : "make it a Real where it is declared";
    refuse(assignment.span, fmt::format("`{}` is an Int, but this would make it a Real", quote(target.span)),
           fmt::format("{}; to keep fractions, {}",
                       !divides                            ? "round with `floor`, `ceil` or `round`"
                       : assignment.op == Operator::Divide ? "write `//=`, which rounds down"
                                                           : "divide with `//`, which rounds down",
                       asReal));
    return;
  }
  if (isPool(place.type) && types_.isScalar(given.type)) {
    refuse(assignment.span,
           fmt::format("`{}` is {}, but this would make it {}", quote(target.span), phrase(place.type),
                       phrase(given.type)),
           types_.isNumberPool(place.type)
               ? "to keep only the total, start it from `.sum()`; to add a die, write `.add(x)`"
               : "put an item in with `.add(x)`");
    return;
  }
  store(place, fit(given, place.type, assignment.right()->span, fmt::format("`{}`", quote(target.span))).ids);
}

// `var hp = 3d8` is a pool until some line gives it an Int, and `var holder = 1` an Int until one gives it
// `none` or a position. Returns whether this is that line.
bool Compiler::widen(Place& place, const Operand& value, Span span) {
  Variable& root = *place.root;
  if (value.type == types_.none && root.role == Role::Var && !root.isAnnotated) {
    const Type wider = rootWith(place, types_.maybeOf(place.type));
    if (wider != root.type) relearn(root, wider);
  }
  if (isPosition(value.type) && root.type == types_.integer && root.role == Role::Var && !root.isAnnotated)
    relearn(root, value.type);
  if (!place.path.empty() || root.role != Role::Var || root.isAnnotated || value.type->form != Shape::Int ||
      !isPool(root.type) || !types_.converts(root.type, types_.integer)) {
    return false;
  }
  relearn(root, types_.integer);
  root.widenedAt = span;
  store(place, frame_->blank(root.type).ids);
  return true;
}

void Compiler::leaveFunction(const Node& node) {
  ++frame_->deedCount;
  if (!mayJump(node, 0)) return;
  if (&frame_->instance == &play_) {
    if (node.value() != nullptr) {
      reporter_.error(node.value()->span, "outside a function, `return` ends the play and takes no value",
                      fmt::format("write `output {}` before it", quote(node.value()->span)));
    }
    return frame_->leave(Op::Exit, ir::functionLabel, {});
  }
  Operand result =
      node.value() != nullptr ? expression(*node.value(), frame_->result, Want::Either) : nothing();
  frame_->returnsValue |= result.type != types_.nothing;
  frame_->depart(frame_->returns, std::move(result),
                 node.value() != nullptr ? node.value()->span : node.span);
}

void Compiler::leaveLoop(const Node& node) {
  ++frame_->deedCount;
  std::deque<Frame::Loop>& loops = frame_->loops;
  if (loops.empty()) {
    reporter_.error(node.span, fmt::format("`{}` can only stand inside a loop", sourceOf(node.span)),
                    "to end a function or the play, write `return`");
    return;
  }
  if (!mayJump(node, loops.size())) return;
  if (node.is(Form::Continue)) return frame_->jump(loops.back(), Op::Again);
  frame_->jump(loops[loops.size() - (loops.back().isInner ? 2 : 1)], Op::Exit);
}

void Compiler::assertion(const Node& node) {
  noteEffects({.speaks = true});
  frame_->when(condition(*node.condition()), false, [&] {
    const std::string claim = fmt::format("`{}` does not hold", sourceOf(node.condition()->span));
    const bool isWorded = node.message() != nullptr;
    const Id message = isWorded ? told(*node.message()) : frame_->text("the assertion " + claim);
    const Id hint = node.hint() != nullptr ? told(*node.hint()) : frame_->text(isWorded ? claim : "");
    frame_->leave(Op::Fail, 0, {message, hint}, ir::Failure::Assertion);
  });
  assume(*node.condition(), true);
}

void Compiler::noteUnreadCopies() {
  for (const Variable* copy : reading_.copies) {
    const Node& from = *copy->value;
    if (copy->unreadChange.file == 0 || types_.isScalar(copy->type)) continue;
    std::string hint;
    if (from.is(Form::Call) && (from.name == "min_by" || from.name == "max_by") && !from.items.empty()) {
      hint = fmt::format("find its place with `let i = {0}.index_{1}(...)`, and change `{0}[i]`",
                         quote(from.items[0]->span), from.name);
    } else if (from.is(Form::Call) && (from.name == "first" || from.name == "last" || from.name == "named") &&
               !from.items.empty()) {
      hint = fmt::format("find its place with `index_of`, and change `{}[i]`", quote(from.items[0]->span));
    } else if (from.is(Form::Index) || from.is(Form::Field) || from.is(Form::Name)) {
      hint = fmt::format("change `{0}` itself, or write the copy back with `{0} = {1}`", quote(from.span),
                         copy->name);
    } else {
      continue;
    }
    reporter_.note(copy->unreadChange,
                   fmt::format("`{}` is a copy, and nothing reads it after this change", copy->name),
                   std::move(hint));
  }
}

// `if hit { var damage = 2d6 }` was meant to change the `damage` outside.
void Compiler::noteUnreadNamesakes() {
  for (const auto& [inner, outer] : reading_.hiding) {
    if (inner->wasRead) continue;
    reporter_.note(
        inner->span,
        fmt::format("this makes a second `{}`, which nothing reads; the one on line {} stays as it was",
                    inner->name, rules_->sources.line(outer)),
        fmt::format("to change that one, declare it with `var` and write only `{} = ...` here", inner->name));
  }
}

}  // namespace oddsworth::compiler

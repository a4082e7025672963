// Declares variables, and binds patterns to values.

#include <fmt/core.h>

#include "language/compiler/compiler.hpp"

namespace oddsworth::compiler {
namespace {

void collectSlotNames(const std::string& name, Type type, std::vector<std::pair<std::string, Type>>& names) {
  if (type->guise == Guise::ByMember || isMaybe(type)) {
    for (std::size_t i = 0; i < (isMaybe(type) ? 1 : type->parts.size()); ++i) {
      const Type flag = isMaybe(type) ? type->parts[0] : type->parts[i]->parts[0];
      names.emplace_back(
          isMaybe(type) ? "(" + name + " != none)" : "(" + type->members[i] + " in " + name + ")", flag);
      collectSlotNames(isMaybe(type) ? name : name + "[" + type->members[i] + "]", heldBy(type), names);
    }
    return;
  }
  if (!hasFields(type) || isDictionary(type))
    return static_cast<void>(names.insert(names.end(), type->slots.size(), {name, type}));
  for (std::size_t i = 0; i < type->parts.size(); ++i) {
    collectSlotNames(
        type->form == Shape::Struct ? name + "." + type->members[i] : fmt::format("{}[{}]", name, i + 1),
        type->parts[i], names);
  }
}

}  // namespace

Variable& Compiler::variable(const void* key, Role role, std::string_view name, Span span, Type type) {
  const auto [entry, added] = variables_.try_emplace({&frame_->instance, key});
  Variable& kept = entry->second;
  Variable fresh{added ? static_cast<std::uint32_t>(variables_.size()) : kept.serial,
                 &frame_->instance,
                 role,
                 name,
                 span,
                 type};
  fresh.learned = kept.learned;
  fresh.widenedAt = kept.widenedAt;
  fresh.lentSlot = kept.lentSlot;
  return kept = std::move(fresh);
}

void Compiler::introduce(Variable& variable, const Ids& ids) {
  // The library's own names would mean nothing to a designer.
  if (!inPrelude()) {
    std::vector<std::pair<std::string, Type>> names;
    collectSlotNames(std::string(variable.name), variable.type, names);
    for (auto& name : names) {
      const auto [entry, added] =
          nameNumbers_.try_emplace(name, static_cast<std::uint32_t>(rules_->names.size()));
      if (added) {
        rules_->names.push_back(std::move(name.first));
        rules_->nameTypes.push_back(name.second);
      }
      variable.labels.push_back(entry->second);
    }
  }
  if (variable.role != Role::Knob) frame_->declare(variable, ids);
  if (variable.lentSlot) declareLoans(variable);
  if (variable.name == "_") return;

  const Variable* earlier = nullptr;
  if (scope_.isTop) {
    variable.home = scope_.file;
    earlier = std::exchange(reading_.globals[{scope_.file, variable.name}], &variable);
  } else {
    std::uint64_t passed = 0;
    for (const Binding* binding = scope_.names; binding != scope_.blockStart;
         binding = binding->outer, ++passed) {
      if (binding->name == variable.name) earlier = binding->variable;
    }
    reporter_.spend(passed / 8, variable.span);
    scope_.names = &reading_.bindings.emplace_back(Binding{variable.name, &variable, nullptr, scope_.names});
  }
  if (earlier == nullptr) return;
  reporter_.error(
      Cause::DuplicateName, variable.span,
      fmt::format("`{}` is already declared on line {}", variable.name, rules_->sources.line(earlier->span)),
      fmt::format("to change it, declare it once with `var` and then write `{} = ...`", variable.name));
}

void Compiler::bind(const Node& pattern, const Operand& value, Role role, const Node* let) {
  if (pattern.is(Form::Tuple)) {
    const bool unpacks = value.type->form == Shape::Tuple && value.type->parts.size() == pattern.items.size();
    if (!unpacks && !isUnknown(value)) {
      reporter_.mismatch(
          pattern.span,
          fmt::format("these {0} names need a tuple of {0} items, but get {1}", pattern.items.size(),
                      phrase(value.type)),
          value.type->form == Shape::Tuple ? "write `_` for an item that you do not need" : "");
    }
    for (std::size_t i = 0; i < pattern.items.size(); ++i) {
      bind(*pattern.items[i], unpacks ? value.part(i) : unknown(), role, let);
    }
    return;
  }
  Variable& made = variable(&pattern, role, pattern.name, pattern.span, value.type);
  made.isAnnotated = let != nullptr && let->type != nullptr;
  if (let != nullptr && let->pattern() == &pattern) made.value = let->value();
  if (let != nullptr && let->position() != nullptr) {
    if (scope_.isTop) {
      made.position = declaredType({let->position(), scope_.file});
    } else {
      reporter_.error(let->position()->span, "only a list at the top level can name its positions",
                      "move it outside all braces");
    }
  }
  // Parts of a tuple often go unused, and a function that nothing calls is not read in full.
  if (let != nullptr && let->pattern() == &pattern && !scope_.isTop && !reading_.isOnlyChecking &&
      rules_->sources.isUsers(pattern.span)) {
    const Variable* outer = findVariable(pattern.name);
    if (outer != nullptr && outer->span.file == pattern.span.file)
      reading_.hiding.emplace_back(&made, outer->span);
  }
  if (role == Role::Var && !isUnknown(value)) {
    made.startsEmpty = types_.isUnsettled(value.type);
    if (const Type wider = made.learned != nullptr ? types_.widest(value.type, made.learned) : nullptr)
      made.type = wider;
    // A dictionary that the prelude fills with `none` learns its type from the variable that it goes into.
    if (types_.isUnsettled(made.type) && !(inPrelude() && isDictionary(made.type))) {
      reporter_.doubt(pattern.span, fmt::format("nothing says what `{}` will hold", pattern.name),
                      fmt::format("give it a type, as in `var {}: {}`", pattern.name,
                                  isPool(made.type)         ? "Pool[Int] = pool()"
                                  : isMaybe(made.type)      ? "Maybe[Int] = none"
                                  : isDictionary(made.type) ? "[Text: Int] = [:]"
                                                            : "[Int] = []"));
    }
    if (made.value != nullptr) reading_.copies.push_back(&made);
  }
  introduce(made, convert(value, made.type).ids);
}

// A nameless variable, through which a test's bounds reach the function that applies the test.
Variable* Compiler::hold(const void* key, const Operand& value) {
  Variable& held = variable(key, Role::Let, {}, frame_->span, value.type);
  frame_->declare(held, value.ids);
  return &held;
}

}  // namespace oddsworth::compiler

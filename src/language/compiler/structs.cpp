// The fields of structs, and the making of one.
//
// `struct Brawler extends Unit { ... }` is a struct like any other, and also gives `Unit` each of its fields.
// A module can so keep a designer's fields in its own records, at no cost during a play.

#include <fmt/core.h>

#include <algorithm>

#include "language/compiler/compiler.hpp"
#include "support/base/suggest.hpp"

namespace oddsworth::compiler {

// Whether two fields are one. A designer's `ammo: Int` only hides a module's field of that name, so that the
// module can gain fields without harm. But `name` has to be filled in, and `state: State` can be no accident.
bool Field::standsFor(const Field& later) const {
  if (node->name != later.node->name) return false;
  const std::string_view type = node->type->name;
  return file == later.file || isRequired() ||
         (type == later.node->type->name && file->declarations.contains(type) &&
          !later.file->declarations.contains(type));
}

// Never the extension itself, which may have taken the name of the struct that it extends.
Compiler::Declared Compiler::baseOf(Declared extension) {
  for (const std::vector<const File*>& level : extension.file->levels) {
    for (const File* file : level) {
      const auto found = file->declarations.find(extension.node->base()->name);
      if (found != file->declarations.end() && found->second != extension.node) return {found->second, file};
    }
  }
  return {};
}

void Compiler::checkBase(const Node& extension) {
  const Node& written = *extension.base();
  const Declared base = baseOf({&extension, scope_.file});
  if (base.node != nullptr && base.node->is(Form::Struct)) return;
  std::vector<std::string> structs;
  for (const std::vector<const File*>& level : scope_.file->levels) {
    for (const File* file : level) {
      for (const auto& [name, node] : file->declarations) {
        if (node->is(Form::Struct) && node != &extension) structs.emplace_back(name);
      }
    }
  }
  std::string hint = didYouMean(written.name, structs);
  if (base.node != nullptr && base.node->is(Form::Position)) {
    const Variable* list = listBehind(declaredType(base));
    if (list != nullptr) hint = fmt::format("write `extends {}`", nameOf(itemOf(list->type)));
  }
  reporter_.error(Cause::UnknownName, written.span,
                  fmt::format("there is no struct called `{}` to extend", written.name),
                  hint.empty() ? "if it belongs to a module, `use` that" : std::move(hint));
}

// Its own first, and then those of each struct that extends it, in the order of the files.
void Compiler::collectFields(Declared declared, std::vector<Field>& fields, std::set<const Node*>& seen) {
  if (!extensions_) {
    extensions_.emplace();
    for (const File* file : files_.inOrder()) {
      for (const Node* node : file->tree.statements) {
        if (node->is(Form::Struct) && node->base() != nullptr)
          extensions_->emplace(baseOf({node, file}).node, Declared{node, file});
      }
    }
  }
  const bool isAdded = !seen.empty();
  if (!seen.insert(declared.node).second) return;
  const Scoped depth(depth_, depth_ + 1);
  if (depth_ > deepestCompile || (isAdded && fields.size() > mostSlots)) throw TypeTooLarge{};
  for (const Node* item : declared.node->items) {
    const Field field{item, declared.file, isAdded};
    if (isAdded) reporter_.spend(fields.size() / 8, item->span);
    if (!isAdded || std::ranges::none_of(fields, [&](const Field& known) { return known.standsFor(field); }))
      fields.push_back(field);
  }
  if (!declared.node->is(Form::Struct)) return;
  for (auto [each, end] = extensions_->equal_range(declared.node); each != end; ++each)
    collectFields(each->second, fields, seen);
}

// Of several fields of one name, a file means the nearest, as it does with any other name.
std::optional<std::size_t> Compiler::findField(Type type, std::string_view name, Span span) {
  const auto known = fields_.find(type);
  if (!isRecord(type) || known == fields_.end()) return std::nullopt;
  const std::vector<Field>& fields = known->second;
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].node->name == name) found.push_back(i);
  }
  if (found.empty()) return std::nullopt;
  if (found.size() == 1) return found[0];
  for (const std::vector<const File*>& level : scope_.file->levels) {
    std::vector<std::size_t> near = found;
    std::erase_if(near, [&](std::size_t i) { return std::ranges::count(level, fields[i].file) == 0; });
    if (near.size() > 1) {
      reporter_.error(Cause::DuplicateName, span,
                      fmt::format("both `{}` and `{}` give `{}` a field called `{}`",
                                  rules_->sources.name(fields[near[0]].file->number),
                                  rules_->sources.name(fields[near[1]].file->number), type->name, name),
                      "rename one of them");
    }
    if (!near.empty()) return near[0];
  }
  return found[0];
}

// A column of Dice often holds plain numbers, and a trace should not call those rolls.
Operand Compiler::rollField(const Operand& dice) {
  Frame::Fork fork = frame_->fork(Op::If, {frame_->isPositive(frame_->intOp(Op::Length, {dice.id()}))}, 2);
  frame_->enterBranch(fork, 0);
  frame_->depart(fork.edges, rollNow(dice), frame_->span);
  frame_->enterBranch(fork, 1);
  frame_->depart(fork.edges, {types_.integer, {dice.ids[1]}}, frame_->span);
  return merge(fork, Want::Value, {});
}

// Blank, if it has none.
Operand Compiler::fieldDefault(const Field& field, Type type) {
  if (field.node->byDefault() == nullptr) return frame_->blank(type);
  const Scoped scope(scope_, {field.file});
  if (!field.isAdded || !field.node->isRolled()) return defaultOf(*field.node, type);
  return rollField(defaultOf(*field.node, types_.dice));
}

// `Unit(brawler, side: 1)` starts from the fields of another struct. If this call does, it loses that
// argument.
void Compiler::takeFields(Type type, Call& call, std::vector<std::optional<Operand>>& values) {
  if (call.arguments.empty() || !call.arguments[0].name.empty() || type->parts[0] == types_.dice) return;
  const Operand given = evaluate(call.arguments[0], type->parts[0]);
  const auto offered = fields_.find(given.type);
  if (!isRecord(given.type) || offered == fields_.end() || types_.converts(given.type, type->parts[0]))
    return;
  const Span span = call.arguments[0].span;
  const std::vector<Field>& fields = fields_.at(type);
  reporter_.spend(fields.size() * offered->second.size() / 8, span);
  bool takesAny = false;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto found =
        std::ranges::find_if(offered->second, [&](const Field& other) { return fields[i].standsFor(other); });
    if (found == offered->second.end()) continue;
    Operand part = given.part(static_cast<std::size_t>(found - offered->second.begin()));
    if (part.type == types_.dice && type->parts[i] == types_.integer) part = rollField(part);
    values[i] =
        fit(part, type->parts[i], span, fmt::format("the `{}` of {}", found->node->name, phrase(given.type)));
    takesAny = true;
  }
  if (!takesAny) return;
  call.arguments.erase(call.arguments.begin());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string_view name = fields[i].node->name;
    const bool isNamed =
        std::ranges::any_of(call.arguments, [&](const Argument& one) { return one.name == name; });
    if (values[i] || isNamed || !fields[i].isRequired()) continue;
    const std::string message =
        fmt::format("{} has no field called `{}`, which {} needs", phrase(given.type), name, phrase(type));
    values[i] =
        convert(refuse(span, message,
                       fmt::format("add `{}: {}` to `{}`", name, nameOf(type->parts[i]), given.type->name)),
                type->parts[i]);
  }
  if (!call.arguments.empty() && call.arguments[0].name.empty()) {
    reporter_.error(call.arguments[0].span, "after a whole struct, each field needs its name",
                    fmt::format("write it as in `{}: ...`", type->members.back()));
  }
}

Operand Compiler::construct(Declared declared, Call& call) {
  const Type type = declaredType(declared);
  if (type == types_.unknown) return abandon(call);
  const std::vector<Field>& fields = fields_.at(type);
  std::vector<std::optional<Operand>> values(fields.size());
  takeFields(type, call, values);
  std::vector<Formal> formals;
  const bool isExtended = fields.back().isAdded;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const std::string_view name = fields[i].node->name;
    const bool isHidden = isExtended && findField(type, name, call.span) != i;
    formals.push_back({isHidden ? "(hidden)" : name, values[i] || !fields[i].isRequired()});
  }
  const std::optional<Bound> bound = bindArguments(call, formals);
  if (!bound) return convert(abandon(call), type);
  for (Argument& argument : call.arguments) {
    const auto i =
        static_cast<std::size_t>(std::find(bound->begin(), bound->end(), &argument) - bound->begin());
    values[i] = evaluateAs(argument, type->parts[i], fmt::format("`{}`", fields[i].node->name));
  }
  Operand made{type, {}};
  for (std::size_t i = 0; i < fields.size(); ++i)
    made.ids =
        joined(std::move(made.ids), (values[i] ? *values[i] : fieldDefault(fields[i], type->parts[i])).ids);
  ir::Catalogue::Card card;
  for (const Id id : made.ids) card.push_back(frame_->constantOf(id));
  catalogue(type, card);
  return made;
}

Operand Compiler::with(Call& call, const Bound& /*bound*/) {
  if (call.arguments.empty()) return refuse(call.span, "`with` needs a struct", "write `unit.with(hp: 3)`");
  Operand made = evaluatePresent(call.arguments[0]);
  if (!isRecord(made.type)) return abandon(call, "a struct", call.arguments[0]);
  const std::vector<std::string>& fields = made.type->members;
  std::set<std::string_view> changed;
  for (auto argument = call.arguments.begin() + 1; argument != call.arguments.end(); ++argument) {
    const std::optional<std::size_t> i = findField(made.type, argument->name, argument->span);
    if (argument->name.empty()) {
      refuse(argument->span, "`with` needs to know which field to change",
             fmt::format("write `.with({}: ...)`", fields[0]));
    } else if (!i) {
      refuse(argument->span, fmt::format("{} has no field called `{}`", phrase(made.type), argument->name),
             didYouMean(argument->name, fields), Cause::UnknownName);
    } else if (!changed.insert(argument->name).second) {
      refuse(argument->span, fmt::format("`{}` is given twice", argument->name));
    } else {
      const Ids ids = evaluateAs(*argument, made.type->parts[*i], fmt::format("`{}`", argument->name)).ids;
      std::copy(ids.begin(), ids.end(), made.ids.begin() + offsetOf(made.type, *i));
    }
  }
  return made;
}

}  // namespace oddsworth::compiler

// Name resolution: what a name stands for as a value or as a type, from the innermost scope outwards.

#include <fmt/core.h>

#include <algorithm>

#include "language/compiler/compiler.hpp"

namespace oddsworth::compiler {

const Binding* Compiler::findLocal(std::string_view name, bool forCall) {
  std::uint64_t passed = 0;
  const Binding* binding = scope_.names;
  for (; binding != nullptr; binding = binding->outer, ++passed) {
    if (binding->name != name) continue;
    const Variable* held = binding->variable;
    // A parameter of unknown type may be a function.
    if (!forCall || held == nullptr || (held->role == Role::Parameter && held->type == types_.unknown)) break;
  }
  reporter_.spend(passed / 8, frame_->span);
  return binding;
}

Variable* Compiler::findVariable(std::string_view name) {
  if (const Binding* local = findLocal(name)) return local->variable;
  for (const std::vector<const File*>& level : scope_.file->levels) {
    Variable* found = nullptr;
    std::size_t owners = 0;
    bool isOther = false;
    for (const File* file : level) {
      isOther |= file->members.contains(name);
      if (!file->variables.contains(name)) continue;
      ++owners;
      const auto global = reading_.globals.find({file, name});
      if (global != reading_.globals.end()) found = global->second;
    }
    if (owners > 0 || isOther) return owners == 1 ? found : nullptr;
  }
  return nullptr;
}

Compiler::Declared Compiler::findDeclaration(std::string_view name, Span span) {
  for (const std::vector<const File*>& level : scope_.file->levels) {
    Declared found;
    for (const File* file : level) {
      const auto entry = file->declarations.find(name);
      if (entry == file->declarations.end()) continue;
      if (found.node != nullptr && !(canShareName(*found.node) && canShareName(*entry->second))) {
        reporter_.error(
            Cause::DuplicateName, span,
            fmt::format("both `{}` and `{}` declare `{}`", rules_->sources.name(found.file->number),
                        rules_->sources.name(file->number), name),
            "rename one of them, or declare your own");
      }
      found = {entry->second, file};
    }
    if (found.node != nullptr) return found;
  }
  return {};
}

Operand Compiler::name(const Node& node, Type expected) {
  if (Variable* found = findVariable(node.name)) {
    Place place{found->type, found};
    if (expected != nullptr && types_.isUnsettled(found->type) && !isMaybe(found->type))
      settle(place, expected);
    return load(place);
  }
  if (findLocal(node.name) != nullptr) {
    return refuse(node.span, fmt::format("`{}` is a function here, not a value", node.name),
                  fmt::format("call it, as in `{}(x)`, or pass it on as an argument", node.name));
  }
  for (const std::vector<const File*>& level : scope_.file->levels) {
    if (std::optional<Operand> found = nameIn(level, node, expected)) return std::move(*found);
  }
  // It is no reserved word, so that rules which have a `none` of their own keep it.
  return node.name == "none" ? frame_->blank(types_.none) : unknownName(node);
}

// An enum, one of its members, or a variable that cannot be used.
std::optional<Operand> Compiler::nameIn(const std::vector<const File*>& level, const Node& node,
                                        Type expected) {
  std::vector<Span> declared;
  std::vector<Operand> members;
  for (const File* file : level) {
    if (const auto found = file->variables.find(node.name); found != file->variables.end()) {
      declared.push_back(found->second);
    }
    for (auto [member, end] = file->members.equal_range(node.name); member != end; ++member) {
      members.push_back(
          {declaredType({member->second.declaration, file}), {frame_->integer(member->second.position)}});
      if (members.back().type == expected) return members.back();
    }
  }
  if (declared.size() > 1) {
    reporter_.error(Cause::DuplicateName, node.span,
                    fmt::format("both `{}` and `{}` declare `{}`", rules_->sources.name(declared[0].file),
                                rules_->sources.name(declared[1].file), node.name),
                    "rename one of them");
    return unknown();
  }
  if (!declared.empty() && members.empty()) {
    const Span call = reporter_.callers.empty() ? Span{} : reporter_.callers[0].span;
    reporter_.error(
        node.span, fmt::format("`{}` is used before it has a value", node.name),
        declared[0].file != node.span.file
            ? "move the `use` of its file further up"
            : fmt::format("it is set on line {}; move that further up", rules_->sources.line(declared[0])),
        {call, "this call comes too early"});
    return unknown();
  }
  for (const File* file : level) {
    const auto found = file->declarations.find(node.name);
    if (found != file->declarations.end() && found->second->is(Form::Enum)) {
      return allMembers(declaredType(findDeclaration(node.name, node.span)));
    }
  }
  if (members.size() == 1) return members[0];
  if (members.empty()) return std::nullopt;
  if (expected != types_.unknown) {
    reporter_.error(
        Cause::DuplicateName, node.span, fmt::format("`{}` belongs to more than one enum", node.name),
        fmt::format("write `{1}.{0}` or `{2}.{0}`", node.name, members[0].type->name, members[1].type->name));
  }
  return unknown();
}

Operand Compiler::allMembers(Type type) {
  Ids members;
  for (std::size_t i = 0; i < type->members.size(); ++i)
    members.push_back(frame_->integer(static_cast<Slot>(i)));
  return {types_.listOf(type), {frame_->listOp(Op::MakeList, members, Layout::ints())}};
}

Type Compiler::enumNamedBy(const Node& node) {
  if (!node.is(Form::Name) || findVariable(node.name) != nullptr) return nullptr;
  const Declared found = findDeclaration(node.name, node.span);
  return found.node != nullptr && found.node->is(Form::Enum) ? declaredType(found) : nullptr;
}

Type Compiler::annotation(const Node& node) {
  if (node.is(Form::Tuple)) {
    std::vector<Type> parts;
    for (const Node* item : node.items) parts.push_back(annotation(*item));
    return types_.compose(Shape::Tuple, parts);
  }
  if (node.is(Form::List) || (node.name == "Pool" && node.itemType() != nullptr)) {
    const Type item = annotation(*node.itemType());
    return item == types_.unknown ? item
                                  : types_.compose(node.is(Form::List) ? Shape::List : Shape::Pool, {item});
  }
  if (node.is(Form::Dictionary)) {
    const Type key = annotation(*node.items[0]->key());
    const Type held = annotation(*node.items[0]->entry());
    return key == types_.unknown || held == types_.unknown ? types_.unknown : types_.dictionaryOf(key, held);
  }
  if (node.name == "Maybe" && node.itemType() != nullptr) {
    const Type held = annotation(*node.itemType());
    return held == types_.unknown ? held : types_.maybeOf(held);
  }
  if (node.name == "Deck" && node.itemType() != nullptr) {
    const Type card = annotation(*node.itemType());
    return card == types_.unknown ? card : types_.deckOf(card);
  }
  std::vector<std::string> known;
  if (node.itemType() == nullptr) {
    const Declared declared = findDeclaration(node.name, node.span);
    if (declared.node != nullptr && !declared.node->is(Form::Function)) return declaredType(declared);
    for (const Type type : {types_.integer, types_.real, types_.boolean, types_.text, types_.dice}) {
      if (type->name == node.name) return type;
      known.push_back(type->name);
    }
    for (const auto& [name, declaration] : scope_.file->declarations) {
      if (!declaration->is(Form::Function)) known.emplace_back(name);
    }
  }
  return unknownType(node, known);
}

Type Compiler::declaredType(Declared declared) {
  const Node& node = *declared.node;
  Type& known = declaredTypes_[&node];
  if (known != nullptr) return known;
  if (node.is(Form::Position)) {
    known = types_.add(
        {Shape::Int, std::string(node.name), {std::string(node.pattern()->name)}, {}, {Kind::Int}});
    positions_[known] = declared;
    return known;
  }
  // A faulty struct is never kept, so that each reading reports it afresh.
  if (!reading_.checkedTypes.insert(&node).second) {
    const auto& path = typesBeingDeclared_;
    if (std::find(path.begin(), path.end(), &node) != path.end()) {
      reporter_.error(node.nameSpan, fmt::format("`{}` cannot contain itself", node.name),
                      "keep them all in one list, and store an index into it");
    }
    return types_.unknown;
  }
  if (typesBeingDeclared_.size() > deepestType) throw TypeTooLarge{};
  ir::Type type{node.is(Form::Enum) ? Shape::Enum : Shape::Struct, std::string(node.name)};
  if (node.is(Form::Enum)) type.slots = {Kind::Int};
  typesBeingDeclared_.push_back(&node);
  std::vector<Field> fields;
  std::set<const Node*> seen;
  collectFields(declared, fields, seen);
  for (const Field& field : fields) {
    const Scoped scope(scope_, {field.file});
    // A field that a later one hides still needs a name of its own in the results.
    for (std::size_t i = 0; field.isAdded && i < type.members.size(); ++i) {
      if (fields[i].node->name == field.node->name) type.members[i].insert(0, "_");
    }
    type.members.emplace_back(field.node->name);
    if (node.is(Form::Enum)) continue;
    type.parts.push_back(field.isAdded && field.node->isRolled() ? types_.integer
                                                                 : annotation(*field.node->type));
  }
  typesBeingDeclared_.pop_back();
  if (std::find(type.parts.begin(), type.parts.end(), types_.unknown) != type.parts.end())
    return types_.unknown;
  std::shared_ptr<ir::Catalogue> cards;
  if (const std::optional<std::size_t> field = namingField(&type))
    type.catalogue = cards = std::make_shared<ir::Catalogue>(*field, offsetOf(&type, *field));
  known = types_.add(std::move(type));
  fields_[known] = std::move(fields);
  if (cards != nullptr) catalogues_[known] = std::move(cards);
  return known;
}

}  // namespace oddsworth::compiler

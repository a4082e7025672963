// After `var units: [Unit] by Combatant = []`, a `Combatant` is an Int that knows which list it is a position
// in, so that `target.hp` can mean `units[target].hp`. Only the compiler knows it from any other Int.

#include <fmt/core.h>

#include <algorithm>

#include "language/compiler/compiler.hpp"

namespace oddsworth::compiler {

// Null until the list has a value.
Variable* Compiler::listBehind(Type position) {
  const Declared declared = positions_.at(position);
  const auto found = reading_.globals.find({declared.file, declared.node->pattern()->name});
  return found != reading_.globals.end() && isList(found->second->type) ? found->second : nullptr;
}

// From the position that `node` asks a field of, to its item.
void Compiler::enterPosition(Place& place, const Node& node, bool toChange) {
  const Id index = load(place).id();
  Variable* list = listBehind(place.type);
  if (list == nullptr) {
    const std::string message = fmt::format("`{}` is used before it has a value", place.type->members[0]);
    place = {types_.unknown, nullptr, refuse(node.span, message, "move it further up").ids};
    return;
  }
  place = {list->type, list};
  if (mayBeLent(place)) {
    const Scoped span(frame_->span, node.span);
    checkNotLent(*list, index);
  }
  if (!toChange) {
    const Scoped blind(seesItems_, false);
    place = {list->type, nullptr, load(place).ids};
  }
  place.steps.push_back({0, index, node.span, list->type});
  place.path.push_back(0);
  place.type = itemOf(list->type);
}

// The library's functions that give positions in a list give those of its own type, if it has one.
Operand Compiler::asPositions(const Call& call, Operand result) {
  const bool givesPositions =
      isOneOf<std::string_view>(call.name, {"indices", "index_of", "index_min_by", "index_max_by"});
  const Node* first = call.arguments.empty() ? nullptr : call.arguments[0].node;
  if (!givesPositions || isUnknown(result) || first == nullptr || !first->is(Form::Name)) return result;
  const Variable* list = findVariable(first->name);
  if (list != nullptr && list->position != nullptr)
    result.type = isList(result.type) ? types_.listOf(list->position) : list->position;
  return result;
}

// The list that such a position is in, if it is one and the items have names.
std::optional<Operand> Compiler::namedItems(Type position) {
  Variable* list = isPosition(position) ? listBehind(position) : nullptr;
  if (list == nullptr || !namingField(itemOf(list->type))) return std::nullopt;
  const Scoped blind(seesItems_, false);
  return load({list->type, list});
}

// What a trace calls a position, or a list of them.
std::optional<Id> Compiler::nameAt(const Operand& value) {
  const std::optional<Operand> items = namedItems(isList(value.type) ? itemOf(value.type) : value.type);
  if (!items) return std::nullopt;
  return library(isList(value.type) ? "_names_at" : "_name_at", {ready(*items), ready(value)}).id();
}

// For a missing field: a plain Int may be meant as a position, and a struct may lack its `extends`.
std::string Compiler::positionHint(Type type, const Node& field) {
  const Node& owner = *field.owner();
  std::map<std::string, std::string> hints;  // By name, so that the one given does not depend on addresses.
  for (const auto& [position, declared] : positions_) {
    const Variable* list = listBehind(position);
    if (list == nullptr) continue;
    const Type item = itemOf(list->type);
    if (type == types_.integer && !isRolled(owner) && findField(item, field.name, field.nameSpan)) {
      hints[position->name] = fmt::format("if it is a position in `{}`, write `{}({}).{}`", list->name,
                                          position->name, quote(owner.span), field.name);
    }
    if (type != item || scope_.file->builtIn) continue;
    for (const auto& [name, node] : scope_.file->declarations) {
      const auto isIt = [&](const Node* each) { return each->name == field.name; };
      if (!node->is(Form::Struct) || node->base() != nullptr || std::ranges::none_of(node->items, isIt))
        continue;
      hints[std::string(name)] = fmt::format(
          "`{0}` has one; write `struct {0} extends {1}` to give it to each {1}", name, item->name);
    }
  }
  return hints.empty() ? "" : hints.begin()->second;
}

}  // namespace oddsworth::compiler

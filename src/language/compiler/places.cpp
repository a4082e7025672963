// Reading and changing variables, and the fields and items inside them.

#include <fmt/core.h>

#include <algorithm>

#include "language/compiler/compiler.hpp"
#include "support/base/suggest.hpp"
#include "support/base/wording.hpp"

namespace oddsworth::compiler {
namespace {

void enterPart(Place& place, std::size_t part) {
  place.offset += offsetOf(place.type, part);
  place.path.push_back(part);
  place.type = place.type->parts[part];
}

Place placeOf(Operand value) { return {value.type, nullptr, std::move(value.ids)}; }

Type replaced(Types& types, Type whole, const std::vector<std::size_t>& path, std::size_t depth, Type part) {
  if (depth == path.size()) return part;
  if (!whole->arguments.empty()) {
    const Type held = replaced(types, heldBy(whole), path, depth + 1, part);
    return isMaybe(whole) ? types.maybeOf(held) : types.dictionaryOf(keyOf(whole), held);
  }
  std::vector<Type> parts = whole->parts;
  parts[path[depth]] = replaced(types, parts[path[depth]], path, depth + 1, part);
  return whole->form == Shape::Struct ? whole : types.compose(whole->form, parts);
}

}  // namespace

// Finding the place first lets `units[i].hp` read one slot, without copying the whole unit.
Place Compiler::locate(const Node& node, bool toChange) {
  if (node.is(Form::Name)) {
    if (Variable* found = findVariable(node.name)) return {found->type, found};
  }
  if (!node.is(Form::Field) && !node.is(Form::Index)) return placeOf(value(node));
  const Scoped depth(depth_, depth_ + 1);
  checkDepth(node.span);
  if (const Type type = node.is(Form::Field) ? enumNamedBy(*node.owner()) : nullptr) {
    const auto member = std::find(type->members.begin(), type->members.end(), node.name);
    if (member != type->members.end())
      return placeOf({type, {frame_->integer(member - type->members.begin())}});
    reporter_.error(Cause::UnknownName, node.nameSpan,
                    fmt::format("`{}` has no member called `{}`", type->name, node.name),
                    didYouMean(node.name, type->members));
    return placeOf(unknown());
  }
  Place place = locate(*node.owner(), toChange);
  enterPresent(place, node.owner()->span);
  if (node.is(Form::Field)) {
    if (isPosition(place.type)) enterPosition(place, node, toChange);
    enterField(place, node);
  } else if (isDictionary(place.type)) {
    enterKey(place, node, toChange);
  } else if (node.index()->is(Form::Range)) {
    return placeOf(stretch(load(place), node));
  } else {
    enterItem(place, node, toChange);
  }
  return place;
}

// `list[2..4]` is a new list, so it cannot be assigned to.
Operand Compiler::stretch(const Operand& list, const Node& node) {
  if (isUnknown(list)) return unknown();
  if (!isList(list.type)) {
    return refuse(node.span,
                  fmt::format("only a list has a range of items, but this is {}", phrase(list.type)),
                  isPool(list.type) ? fmt::format("write `{}.at({})` to count from the highest",
                                                  quote(node.owner()->span), quote(node.index()->span))
                                    : "");
  }
  // In other languages `list[..-1]` counts from the end, and here it would quietly be empty.
  for (const Node* given : {node.index()->low(), node.index()->high()}) {
    if (given == nullptr || !given->is(Form::Int) || given->integer >= 0) continue;
    return refuse(given->span, fmt::format("there is no item {}, because lists count from 1", given->integer),
                  fmt::format("the last item is number `{}.size()`", quote(node.owner()->span)));
  }
  const Scoped span(frame_->span, node.span);
  return library("_stretch",
                 {ready(list), ready(intOr(node.index()->low(), frame_->integer(1), "an index")),
                  ready(intOr(node.index()->high(), frame_->intOp(Op::Length, list.ids), "an index"))});
}

void Compiler::enterField(Place& place, const Node& node) {
  const Type type = place.type;
  if (const std::optional<std::size_t> field = findField(type, node.name, node.nameSpan))
    return enterPart(place, *field);
  if (type != types_.unknown) {
    std::string hint = isRecord(type) ? didYouMean(node.name, type->members) : "";
    if (std::string advice = positionHint(type, node); !advice.empty()) {
      hint = std::move(advice);
    } else if (findDeclaration(node.name, node.span).node != nullptr || findIntrinsic(node.name) != nullptr ||
               !files_.library(node.name).empty()) {
      hint = fmt::format("it is a function, so add brackets: `.{}()`", node.name);
    } else if (node.name == "length" || node.name == "len") {
      hint = "write `.size()`";
    } else if (isDictionary(type)) {
      hint =
          fmt::format(fmt::runtime(keyOf(type) == types_.text ? "a key goes in square brackets: `{}[\"{}\"]`"
                                                              : "a key goes in square brackets: `{}[{}]`"),
                      quote(node.owner()->span), node.name);
    } else if (isDeck(type)) {
      hint = "`.draw()` takes its top card, and `.peek()` looks at it";
    } else if (hasItems(type) && (isRecord(itemOf(type)) || isPosition(itemOf(type)))) {
      hint = fmt::format("pick one item first, or take it from each with `.map(x => x.{})`", node.name);
    } else if (hint.empty() && isRecord(type)) {
      hint = "its fields are " + inBackquotes(type->members);
    }
    refuse(node.nameSpan, fmt::format("{} has no field called `{}`", phrase(type), node.name),
           std::move(hint), Cause::UnknownName);
  }
  place = placeOf(unknown());
}

void Compiler::enterItem(Place& place, const Node& node, bool toChange) {
  const Type type = place.type;
  const Variable* lent = isList(type) && mayBeLent(place) ? place.root : nullptr;
  // The list is read before its index is worked out, in case that changes it.
  if (!toChange && (isList(type) || !place.steps.empty() || !node.index()->is(Form::Int))) {
    const Scoped blind(seesItems_, lent == nullptr);
    place = placeOf(load(place));
  }
  const Operand index = type != types_.unknown ? valueAs(*node.index(), types_.integer, "an index")
                                               : value(*node.index(), types_.unknown);
  if (lent != nullptr) {
    const Scoped span(frame_->span, node.span);
    checkNotLent(*lent, index.id());
  }
  const std::optional<Slot> known = frame_->constantOf(index.id());
  if (isList(type) && node.index()->is(Form::Int) && node.index()->integer < 1) {
    reporter_.error(node.index()->span,
                    fmt::format("there is no item {}, because lists count from 1", node.index()->integer),
                    "the first item is `[1]`, and the last is `.last()`");
  }
  if (isList(type)) {
    place.steps.push_back({std::exchange(place.offset, 0), index.id(), node.span, type});
    place.path.push_back(0);
    place.type = itemOf(type);
    return;
  }
  if (type->form == Shape::Tuple) {
    if (known && *known >= 1 && *known <= static_cast<Slot>(type->parts.size())) {
      return enterPart(place, static_cast<std::size_t>(*known - 1));
    }
    refuse(node.index()->span,
           fmt::format("this tuple's items are reached by a fixed number from 1 to {}", type->parts.size()),
           known ? "" : "use a list when the index varies");
  } else if (isPool(type)) {
    refuse(node.span, "a pool has no order, so it has no numbered items",
           fmt::format("write `{}.ranked()[{}]` to count from the highest", quote(node.owner()->span),
                       quote(node.index()->span)));
  } else if (type != types_.unknown) {
    refuse(node.span, fmt::format("{} has no numbered items", phrase(type)));
  }
  place = placeOf(unknown());
}

std::optional<Place> Compiler::changeable(const Node& node, std::string_view action) {
  Place place = locate(node, true);
  ++frame_->deedCount;
  if (place.type == types_.unknown && (place.root == nullptr || place.path.empty())) return std::nullopt;
  if (place.root == nullptr) {
    reporter_.error(node.span, fmt::format("cannot {} this, because it is not a variable", action),
                    fmt::format("give it a name first: `var name = {}`", quote(node.span)));
    return std::nullopt;
  }
  const Variable& root = *place.root;
  if (root.changes()) return place;
  std::string reason = "it was declared with `let`";
  std::string hint = fmt::format("declare it with `var` on line {}", rules_->sources.line(root.span));
  if (root.role == Role::Knob) {
    reason = "it is a knob";
    hint = fmt::format("copy it into a variable: `var current = {}`", root.name);
  } else if (root.role == Role::Parameter) {
    reason = "it is a parameter";
    hint = fmt::format("declare it `inout {0}` to change the caller's, or make a copy with `var {0} = {0}`",
                       root.name);
  } else if (root.role == Role::LoopItem) {
    reason = "it is a loop's variable";
    hint = "to change a list's items, write `for i in list.indices()` and change `list[i]`";
  }
  reporter_.error(node.span, fmt::format("cannot {} `{}`, because {}", action, root.name, reason),
                  std::move(hint));
  return std::nullopt;
}

Id Compiler::readCell(Cell cell) {
  Variable& variable = *cell.variable;
  variable.wasRead = true;
  variable.unreadChange = {};
  if (variable.role == Role::Knob) {
    noteEffects({.readsKnobs = true});
    if (const std::optional<Id> text = withCounts(variable.index)) return *text;
    const Id id = frame_->emit(Op::Knob, {}, variable.type->slots, ir::SiteNumber(variable.index))[cell.slot];
    frame_->markSteady(id);
    frame_->label(cell, id);
    return id;
  }
  if (!frame_->constantSubject.empty() && variable.owner != &frame_->instance && variable.constant.empty()) {
    return readInConstant(cell);
  }
  return frame_->reads.emplace_back(frame_->read(cell));
}

void Compiler::writeCell(Cell cell, Id id) {
  Variable& variable = *cell.variable;
  ++frame_->deedCount;
  if (!frame_->seals.empty() && frame_->isOuter(cell, frame_->seals.back().cells)) {
    reporter_.error(frame_->span,
                    fmt::format("{} cannot change `{}`", frame_->seals.back().subject, variable.name),
                    "do that in a statement of its own, or in a `for` loop");
  }
  // A line further up may read the change on the loop's next turn, or in a later call.
  const bool repeats = variable.owner != &frame_->instance ||
                       (!frame_->loops.empty() && frame_->isOuter(cell, frame_->loops.back().entry.size()));
  variable.unreadChange = repeats && variable.wasRead ? Span{} : frame_->span;
  frame_->write(cell, id);
}

// The list that each step indexes.
Ids Compiler::listsAlong(const Place& place) {
  const std::uint32_t first = place.steps[0].slot;
  Ids lists{place.root != nullptr ? readCell({place.root, first}) : place.base[first]};
  for (std::size_t i = 1; i < place.steps.size(); ++i) {
    const Scoped span(frame_->span, place.steps[i - 1].span);
    lists.push_back(frame_->primitive(Op::Get, {lists.back(), place.steps[i - 1].index}, Kind::List,
                                      ir::ItemSlot(place.steps[i].slot), layoutOf(place.steps[i - 1].list)));
  }
  return lists;
}

Operand Compiler::load(const Place& place) {
  if (place.passesAKey()) return throughKey(place, nullptr, [&](const Place& plain) { return load(plain); });
  if (!place.steps.empty()) {
    const Id list = listsAlong(place).back();
    const Scoped span(frame_->span, place.steps.back().span);
    return frame_->item(Op::Get, {place.steps.back().list, {list}}, place.steps.back().index, place.type,
                        place.offset);
  }
  if (seesItems_ && mayBeLent(place)) checkNotLent(*place.root, std::nullopt);
  Operand found{place.type, {}};
  for (std::uint32_t slot = place.offset; found.ids.size() < place.type->slots.size(); ++slot) {
    found.ids.push_back(place.root != nullptr ? readCell({place.root, slot}) : place.base[slot]);
  }
  return found;
}

void Compiler::store(const Place& place, const std::vector<std::pair<std::uint32_t, Id>>& slots) {
  if (place.passesAKey()) {
    if (slots.empty()) return;
    Ids whole;
    for (const auto& [slot, id] : slots) whole.push_back(id);
    const bool wasRead = place.root->wasRead;
    throughKey(place, &whole, [&](const Place& plain) {
      place.root->wasRead = wasRead;
      store(plain, slots);
      return nothing();
    });
    return;
  }
  if (place.steps.empty()) {
    if (mayBeLent(place)) checkNotLent(*place.root, std::nullopt);
    for (const auto& [slot, id] : slots) writeCell({place.root, place.offset + slot}, id);
    return;
  }
  if (slots.empty()) return;
  const bool wasRead = place.root->wasRead;
  const Ids lists = listsAlong(place);
  place.root->wasRead = wasRead;
  const auto set = [&](Id list, const Place::Step& step, std::uint32_t slot, Id id) {
    const Scoped span(frame_->span, step.span);
    return frame_->primitive(Op::Set, {list, step.index, id}, Kind::List, ir::ItemSlot(slot),
                             layoutOf(step.list));
  };
  Id changed = lists.back();
  for (const auto& [slot, id] : slots) changed = set(changed, place.steps.back(), place.offset + slot, id);
  for (std::size_t i = lists.size() - 1; i > 0; --i)
    changed = set(lists[i - 1], place.steps[i - 1], place.steps[i].slot, changed);
  writeCell({place.root, place.steps[0].slot}, changed);
}

void Compiler::store(const Place& place, const Ids& ids) {
  std::vector<std::pair<std::uint32_t, Id>> slots;
  for (const Id id : ids) slots.emplace_back(static_cast<std::uint32_t>(slots.size()), id);
  store(place, slots);
}

// Learns from `type` what a variable that started empty is to hold.
void Compiler::settle(Place& place, Type type) {
  Variable& root = *place.root;
  if (!root.startsEmpty) return;
  const Type wider = types_.widest(place.type, type);
  if (wider == nullptr || wider == place.type) return;
  const Type whole = rootWith(place, wider);
  if (whole == root.type) return;
  relearn(root, whole);
  // Only what is inside its lists may change at once, or its slots would no longer be where code expects
  // them.
  if (whole->slots != root.type->slots) return;
  root.type = whole;
  place.type = wider;
}

// The type that the variable would have, if this were the type of the place.
Type Compiler::rootWith(const Place& place, Type part) {
  return replaced(types_, place.root->type, place.path, 0, part);
}

// The variable is to have that type from the next reading on.
void Compiler::relearn(Variable& root, Type type) {
  const Type both = root.learned != nullptr ? types_.widest(root.learned, type) : type;
  // If two lines disagree, the first has its way and the other gets the error.
  if (both == nullptr || both == root.learned) return;
  root.learned = both;
  reporter_.learn();
}

}  // namespace oddsworth::compiler

#include "ir/passes/constant_folder.hpp"

#include "ir/core/evaluate.hpp"

namespace oddsworth::passes {
namespace {

constexpr std::size_t longestSpelledOut = 64;
// A longer list is cheaper to make when it is needed, if it ever is.
constexpr std::uint64_t longestFoldedRange = 10'000;

}  // namespace

std::size_t Folder::ShapeHash::operator()(const Shape& shape) const {
  std::uint64_t hash = mixHash(static_cast<std::uint64_t>(shape.op), Slot{numberIn(shape.attribute)} << 8);
  for (const Id id : shape.arguments) hash = mixHash(hash, id);
  return static_cast<std::size_t>(hash);
}

Id Folder::constant(Kind kind, Slot slot) {
  // Interning a table reads all of it, and the rules may name it a thousand times. A list that is already
  // some interner's keeps its address, so it is known by that.
  if (kind == Kind::List && toList(slot)->references == 0) {
    if (const auto met = constants_.find({static_cast<int>(kind), slot}); met != constants_.end())
      return met->second;
    const Slot own = interner_.intern(kind, slot);
    if (own != slot)
      return constants_.emplace(std::pair(static_cast<int>(kind), slot), constant(kind, own)).first->second;
  }
  slot = interner_.intern(kind, slot);
  const auto [entry, added] = constants_.try_emplace({static_cast<int>(kind), slot});
  if (added) entry->second = function_.constant(kind, slot);
  return entry->second;
}

Id Folder::add(Node node, Kind kind, Nodes& out) {
  std::optional<Id> found = evaluate(node, kind);
  if (!found)
    found = familyOf(node.op) == OpFamily::List ? listIdentity(node, kind, out) : numberIdentity(node, out);
  if (found) return *found;

  Shape shape{node.op, few(node.arguments), node.attribute, node.layout, node.type};
  if (const auto same = inSight_.find(shape); same != inSight_.end()) return same->second;
  const Id result = function_.newValue(kind);
  node.results = {result};
  // Sharing a list that is later changed would force a copy, which costs as much as making it again.
  if (kind != Kind::List || node.op == Op::Ranked) {
    inSight_.emplace(shape, result);
    written_.push_back(result);
  }
  remember(result, std::move(shape));
  out.push_back(std::move(node));
  return result;
}

void Folder::notice(const Node& node) {
  if (node.op == Op::Rolls || node.op == Op::Map || node.op == Op::Draw) {
    remember(node.results.back(), {node.op, few(node.arguments)});
  }
}

void Folder::remember(Id id, Shape shape) {
  if (shapeNumbers_.size() <= id) shapeNumbers_.resize(2 * std::size_t{id} + 1);
  shapeNumbers_[id] = static_cast<std::uint32_t>(shapes_.size());
  shapes_.push_back(std::move(shape));
}

void Folder::forget(std::size_t mark) {
  for (; written_.size() > mark; written_.pop_back()) inSight_.erase(shapeOf(written_.back()));
}

Id Folder::derive(const Node& from, Op op, Ids arguments, Nodes& out, Kind kind, Attribute attribute) {
  return add({op, from.span, std::move(arguments), {}, {}, 0, attribute}, kind, out);
}

std::optional<Id> Folder::evaluate(const Node& node, Kind kind) {
  const Ids& ids = node.arguments;
  if (!areConstant(function_, ids)) return std::nullopt;
  std::vector<Slot> slots;
  for (const Id id : ids) slots.push_back(function_.values[id].constant);
  if (node.op == Op::Range && slots[1] > slots[0] &&
      static_cast<std::uint64_t>(slots[1]) - static_cast<std::uint64_t>(slots[0]) > longestFoldedRange) {
    return std::nullopt;
  }
  try {
    const Slot result =
        ir::evaluate(node, ids.empty() ? kind : function_.kind(ids.back()), slots.data(), heap_);
    const Id id = constant(kind, result);
    if (kind == Kind::List) heap_.release(toList(result));
    return id;
  } catch (const Fault&) {
    // It is an error only if a play gets here.
    return std::nullopt;
  }
}

std::optional<Id> Folder::numberIdentity(const Node& node, Nodes& out) {
  if (node.op == Op::Format) return std::nullopt;
  const Id a = node.arguments.front();
  const Id b = node.arguments.back();
  const auto neutral = [&](Slot slot, bool eitherSide) -> std::optional<Id> {
    if (known(b) == slot) return a;
    if (eitherSide && known(a) == slot) return b;
    return std::nullopt;
  };
  switch (node.op) {
    case Op::Add:
    case Op::RealAdd: return neutral(0, true);
    case Op::Subtract:
    case Op::RealSubtract: return neutral(0, false);
    case Op::And:
    case Op::Multiply: return known(a) == 0 ? a : known(b) == 0 ? b : neutral(1, true);
    case Op::FloorDivide: return neutral(1, false);
    case Op::RealMultiply: return neutral(fromReal(1), true);
    case Op::RealDivide: return neutral(fromReal(1), false);
    case Op::Or: return known(a) == 1 ? a : known(b) == 1 ? b : neutral(0, true);
    case Op::Not: {
      const Shape& inner = shapeOf(a);
      const FewIds& x = inner.arguments;
      if (inner.op == Op::Not) return x[0];
      if (inner.op == Op::Equal) return derive(node, Op::NotEqual, {x[0], x[1]}, out);
      if (inner.op == Op::NotEqual) return derive(node, Op::Equal, {x[0], x[1]}, out);
      if (inner.op == Op::Less) return derive(node, Op::LessEqual, {x[1], x[0]}, out);
      if (inner.op == Op::LessEqual) return derive(node, Op::Less, {x[1], x[0]}, out);
      return std::nullopt;
    }
    case Op::Select: {
      const Id first = node.arguments[1];
      if (known(a) || first == b) return known(a) == 0 ? b : first;
      if (function_.kind(b) != Kind::Int) return std::nullopt;
      if (known(first) == 1 && known(b) == 0) return a;
      if (known(first) == 0 && known(b) == 1) return derive(node, Op::Not, {a}, out);
      if (const Shape& test = shapeOf(a); test.op == Op::Less || test.op == Op::LessEqual) {
        if (test.arguments[0] == first && test.arguments[1] == b)
          return derive(node, Op::Min, {first, b}, out);
        if (test.arguments[0] == b && test.arguments[1] == first)
          return derive(node, Op::Max, {first, b}, out);
      }
      return std::nullopt;
    }
    default: return std::nullopt;
  }
}

std::optional<Folder::Shape> Folder::spelledOut(Id list) {
  Shape shape = shapeOf(list);
  if (const auto slot = known(list); slot && toList(*slot)->slotCount() <= longestSpelledOut) {
    const List& items = *toList(*slot);
    shape = {Op::MakeList, {}, {}, items.layout};
    for (std::size_t i = 0; i < items.slotCount(); ++i) {
      shape.arguments.push_back(constant(items.layout->kinds[i % items.stride], items.slots()[i]));
    }
  }
  if (shape.op != Op::MakeList || shape.layout->stride == 0) return std::nullopt;
  return shape;
}

std::optional<Id> Folder::listIdentity(const Node& node, Kind kind, Nodes& out) {
  switch (node.op) {
    case Op::Length: return lengthOf(node, out);
    case Op::Get:
    case Op::Item: return itemOf(node, kind, out);
    case Op::Set:
    case Op::Append: break;
    default: return poolIdentity(node, out);
  }
  if (node.op == Op::Set && isUnchanged(node)) return node.arguments[0];
  std::optional<Shape> list = spelledOut(node.arguments[0]);
  if (!list || list->arguments.size() > longestSpelledOut) return std::nullopt;
  if (node.op == Op::Append) {
    list->arguments.insert(list->arguments.end(), node.arguments.begin() + 1, node.arguments.end());
  } else {
    const Slot index = known(node.arguments[1]).value_or(0);
    const Slot stride = list->layout->stride;
    if (index < 1 || index > static_cast<Slot>(list->arguments.size()) / stride) return std::nullopt;
    list->arguments[static_cast<std::size_t>((index - 1) * stride) + node.slot()] = node.arguments[2];
  }
  const Ids items(list->arguments.begin(), list->arguments.end());
  return add({Op::MakeList, node.span, items, {}, {}, 0, {}, list->layout}, Kind::List, out);
}

// Whether a `Set` puts back what was read from that place, as `inout` does for the fields left alone.
bool Folder::isUnchanged(const Node& set) const {
  const Shape& read = shapeOf(set.arguments[2]);
  if ((read.op != Op::Get && read.op != Op::Item) || read.attribute != set.attribute ||
      read.arguments[1] != set.arguments[1]) {
    return false;
  }
  for (Id list = set.arguments[0]; list != read.arguments[0];) {
    const Shape& change = shapeOf(list);
    if (change.op != Op::Set || change.attribute == set.attribute) return false;
    list = change.arguments[0];
  }
  return true;
}

std::optional<Id> Folder::lengthOf(const Node& node, Nodes& out) {
  const Shape& list = shapeOf(node.arguments[0]);
  const FewIds& from = list.arguments;
  if (list.op == Op::MakeList && list.layout->stride != 0) {
    return constant(Kind::Int, static_cast<Slot>(from.size() / list.layout->stride));
  }
  if (list.op == Op::Ranked) return derive(node, Op::PoolSize, {from[0]}, out);
  if (list.op == Op::Zip) {
    const Id first = derive(node, Op::Length, {from[0]}, out);
    return derive(node, Op::Min, {first, derive(node, Op::Length, {from[1]}, out)}, out);
  }
  if (list.op != Op::Range) return std::nullopt;
  if (known(from[0]) == 1 && shapeOf(from[1]).op == Op::Length) return from[1];
  const Id before = derive(node, Op::Subtract, {from[0], constant(Kind::Int, 1)}, out);
  return derive(node, Op::Max, {constant(Kind::Int, 0), derive(node, Op::Subtract, {from[1], before}, out)},
                out);
}

std::optional<Id> Folder::itemOf(const Node& node, Kind kind, Nodes& out) {
  const Shape& list = shapeOf(node.arguments[0]);
  const FewIds& from = list.arguments;
  const Id index = node.arguments[1];
  if (list.op == Op::MakeList) {
    const Slot at = known(index).value_or(0);
    const Slot stride = list.layout->stride;
    if (at < 1 || at > static_cast<Slot>(from.size()) / stride) return std::nullopt;
    return from[static_cast<std::size_t>((at - 1) * stride) + node.slot()];
  }
  // An inner list is read again, since holding on to it would force a copy at its next change.
  if (list.op == Op::Set && list.attribute == node.attribute && from[1] == index &&
      (kind != Kind::List || known(from[2])))
    return from[2];
  if (node.op != Op::Item) return std::nullopt;
  if (list.op == Op::Range) {
    return derive(node, Op::Add, {index, derive(node, Op::Subtract, {from[0], constant(Kind::Int, 1)}, out)},
                  out);
  }
  if (list.op != Op::Zip) return std::nullopt;
  // Only a list whose making is in sight tells how many of the slots are its own.
  for (std::size_t side = 0; side < 2; ++side) {
    const Shape& made = shapeOf(from[side]);
    const auto fixed = known(from[side]);
    const Layout* layout = fixed                                       ? toList(*fixed)->layout
                           : made.op == Op::Range                      ? Layout::ints()
                           : made.op == Op::Get || made.op == Op::Item ? nullptr
                                                                       : made.layout;
    if (layout == nullptr) continue;
    const std::size_t split = side == 0 ? layout->stride : list.layout->stride - layout->stride;
    const bool first = node.slot() < split;
    return derive(node, Op::Item, {from[first ? 0 : 1], index}, out, kind,
                  ItemSlot(first ? node.slot() : node.slot() - split));
  }
  return std::nullopt;
}

std::optional<Id> Folder::poolIdentity(const Node& node, Nodes& out) {
  const Ids& ids = node.arguments;
  if (node.op == Op::PoolPlus || node.op == Op::Concat) {
    if (isEmptyList(function_, ids[0])) return ids[1];
    if (isEmptyList(function_, ids[1])) return ids[0];
  }
  if (node.op == Op::PoolAdd && known(ids[1]) == 0) return ids[0];
  if (node.op != Op::PoolSize) return std::nullopt;
  const Shape& pool = shapeOf(ids[0]);
  if (pool.op == Op::Rolls || pool.op == Op::Draw) return pool.arguments.back();
  if (pool.op == Op::Map) return derive(node, Op::PoolSize, {pool.arguments[0]}, out);
  if (pool.op != Op::PoolPlus) return std::nullopt;
  const Id first = derive(node, Op::PoolSize, {pool.arguments[0]}, out);
  return derive(node, Op::Add, {first, derive(node, Op::PoolSize, {pool.arguments[1]}, out)}, out);
}

}  // namespace oddsworth::passes

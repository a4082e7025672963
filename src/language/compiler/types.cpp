#include "language/compiler/types.hpp"
#include "support/base/wording.hpp"

#include <algorithm>

namespace oddsworth::compiler {
namespace {

// A dictionary that is keyed by an enum is laid out like a struct, up to this size. Beyond it, finding the
// part for a key that varies would take longer than searching a list.
constexpr std::size_t mostMembersLaidOut = 16;
constexpr std::size_t mostPartsLaidOut = 512;

}  // namespace

const Layout* layoutOf(Type type) {
  if (!hasItems(type)) return Layout::ints();
  Kinds kinds = itemOf(type)->slots;
  if (isPool(type)) kinds.push_back(Kind::Int);
  return Layout::of(kinds);
}

std::uint32_t offsetOf(Type type, std::size_t part) {
  std::size_t offset = 0;
  for (std::size_t i = 0; i < part; ++i) offset += type->parts[i]->slots.size();
  return static_cast<std::uint32_t>(offset);
}

bool areAlike(Type a, Type b) {
  if (a == b) return true;
  if (a->form != b->form || a->guise != b->guise) return false;
  if (a->form == Shape::Int) return isPosition(a) != isPosition(b);
  if (a->form == Shape::Struct)
    return !isRecord(a) && std::ranges::equal(a->arguments, b->arguments, areAlike);
  return !a->parts.empty() && std::ranges::equal(a->parts, b->parts, areAlike);
}

std::string nameOf(Type type) {
  if (isList(type)) return "[" + nameOf(itemOf(type)) + "]";
  if (isPool(type)) return "Pool[" + nameOf(itemOf(type)) + "]";
  return type->form == Shape::Tuple ? "(" + separated(type->parts, ", ", nameOf) + ")" : type->name;
}

std::optional<std::size_t> namingField(Type type) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; isRecord(type) && i < type->parts.size(); ++i) {
    if (type->parts[i]->form == Shape::Text && (!found || type->members[i] == "name")) found = i;
  }
  return found;
}

std::string phrase(Type type) {
  if (hasItems(type)) {
    const std::string holder = isList(type) ? "list" : "pool";
    return itemOf(type)->name == "?" ? "an empty " + holder : "a " + holder + " of " + nameOf(itemOf(type));
  }
  if (isMaybe(type)) return heldBy(type)->name == "?" ? "`none`" : phrase(heldBy(type)) + " or `none`";
  if (isDictionary(type))
    return keyOf(type)->name == "?" ? "an empty dictionary" : "a dictionary " + type->name;
  if (isDeck(type)) return "a deck of " + nameOf(cardOf(type));
  if (type->form == Shape::Tuple) return "a tuple " + nameOf(type);
  if (type->slots.empty()) return "no value";
  const bool vowel = std::string_view("AEIO").find(type->name[0]) != std::string_view::npos;
  return (vowel ? "an " : "a ") + type->name;
}

Types::Types(std::deque<ir::Type>& home)
    : home_(home),
      boolean(add({Shape::Bool, "Bool", {}, {}, {Kind::Int}})),
      integer(add({Shape::Int, "Int", {}, {}, {Kind::Int}})),
      real(add({Shape::Real, "Real", {}, {}, {Kind::Real}})),
      text(add({Shape::Text, "Text", {}, {}, {Kind::List}})),
      dice(add({Shape::Dice, "Dice", {}, {}, {Kind::List, Kind::Int}})),
      nothing(add({Shape::Enum, "nothing", {}, {}, {}})),
      unknown(add({Shape::Enum, "?", {"?"}, {}, {Kind::Int}})),
      none(maybeOf(unknown)) {}

Type Types::add(ir::Type type) {
  Extent extent;
  for (const Type part : type.parts) {
    const Extent inner = extents_[part];
    extent = {std::max(extent.depth, inner.depth + 1), extent.parts + inner.parts};
    if (extent.depth > deepestType || extent.parts > mostSlots) throw TypeTooLarge{};
    if (hasFields(&type)) type.slots.insert(type.slots.end(), part->slots.begin(), part->slots.end());
  }
  const Type added = &home_.emplace_back(std::move(type));
  if (!added->parts.empty()) extents_[added] = extent;
  return added;
}

Type Types::compose(Shape shape, const std::vector<Type>& parts) {
  const bool tuple = shape == Shape::Tuple;
  if (tuple && std::find(parts.begin(), parts.end(), unknown) != parts.end()) return unknown;
  Type& known = composed_[{shape, parts}];
  if (known == nullptr) known = add({shape, {}, {}, parts, tuple ? Kinds{} : Kinds{Kind::List}});
  return known;
}

Type Types::deckOf(Type card) {
  const Type layers = listOf(poolOf(card));
  Type& known = composed_[{Shape::Struct, {layers}}];
  if (known == nullptr)
    known = add({Shape::Struct, "Deck[" + nameOf(card) + "]", {"from the top"}, {layers}});
  return known;
}

Type Types::maybeOf(Type held) {
  if (isMaybe(held)) return held;
  Type& known = guised_[{Guise::Maybe, {held}, {}}];
  if (known != nullptr) return known;
  const std::string name = "Maybe[" + nameOf(held) + "]";
  return known =
             add({Shape::Struct, name, {"is there", "its value"}, {boolean, held}, {}, Guise::Maybe, {held}});
}

Type Types::dictionaryOf(Type key, Type held) {
  Type& known = guised_[{Guise::Dictionary, {key, held}, {}}];
  if (known != nullptr) return known;
  const std::string name = "[" + nameOf(key) + ": " + nameOf(held) + "]";
  const std::size_t members = key->members.size();
  if (key->form == Shape::Enum && key != unknown && held != unknown && members <= mostMembersLaidOut &&
      members * (extents_[held].parts + 2) <= mostPartsLaidOut) {
    const std::vector<Type> parts(members, compose(Shape::Tuple, {boolean, held}));
    return known = add({Shape::Struct, name, key->members, parts, {}, Guise::ByMember, {key, held}});
  }
  const Type entries = listOf(compose(Shape::Tuple, {key, held}));
  return known = add({Shape::Struct, name, {"its entries"}, {entries}, {}, Guise::Dictionary, {key, held}});
}

Type Types::worded(Type type, Guise guise, const std::string& format) {
  Type& known = guised_[{guise, {type}, format}];
  if (known == nullptr)
    known = &home_.emplace_back(ir::Type{Shape::Struct, format, {"in words"}, {type}, type->slots, guise});
  return known;
}

bool Types::isUnsettled(Type type) const {
  return type == unknown || std::ranges::any_of(type->form == Shape::Struct ? type->arguments : type->parts,
                                                [this](Type part) { return isUnsettled(part); });
}

Type Types::widest(Type a, Type b) {
  if (a == b || b == unknown) return a;
  if (a == unknown) return b;
  if (isMaybe(a) || isMaybe(b)) {
    const Type held = widest(withoutNone(a), withoutNone(b));
    return held != nullptr ? maybeOf(held) : nullptr;
  }
  if (isDictionary(a) && isDictionary(b)) {
    const Type key = widest(keyOf(a), keyOf(b));
    const Type held = widest(heldBy(a), heldBy(b));
    return key != nullptr && held != nullptr ? dictionaryOf(key, held) : nullptr;
  }
  if (a->form == b->form && (hasItems(a) || a->form == Shape::Tuple)) {
    if (a->parts.size() != b->parts.size()) return nullptr;
    std::vector<Type> parts;
    for (std::size_t i = 0; i < a->parts.size(); ++i) {
      parts.push_back(widest(a->parts[i], b->parts[i]));
      if (parts.back() == nullptr) return nullptr;
    }
    return compose(a->form, parts);
  }
  if (areAlike(a, b)) return isPosition(a) ? a : b;
  for (const Type number : {integer, real}) {
    if (converts(a, number) && converts(b, number)) return number;
  }
  return nullptr;
}

bool Types::converts(Type from, Type to) const {
  if (from == to || from == unknown || to == unknown) return true;
  if (isMaybe(to)) return converts(withoutNone(from), heldBy(to));
  if (isDictionary(from) && isDictionary(to))
    return converts(keyOf(from), keyOf(to)) && converts(heldBy(from), heldBy(to));
  if (to == real) return from->form == Shape::Int || isNumberPool(from);
  if (to->form == Shape::Int) return areAlike(from, to) || (isNumberPool(from) && itemOf(from) != real);
  if (from->form != to->form || !(hasItems(to) || to->form == Shape::Tuple)) return false;
  return std::equal(from->parts.begin(), from->parts.end(), to->parts.begin(), to->parts.end(),
                    [this](Type a, Type b) { return converts(a, b); });
}

Type Types::summed(Type type) {
  if (isNumberPool(type)) return itemOf(type) == real ? real : integer;
  if (isPosition(type)) return integer;
  if (isMaybe(type)) return maybeOf(summed(heldBy(type)));
  if (isDictionary(type)) return dictionaryOf(keyOf(type), summed(heldBy(type)));
  if (!isList(type) && type->form != Shape::Tuple) return type;
  std::vector<Type> parts;
  for (const Type part : type->parts) parts.push_back(summed(part));
  return compose(type->form, parts);
}

Type Types::total(Type type) {
  if (type == unknown) return unknown;
  if (isNumber(type)) return type == boolean ? integer : summed(type);
  if (!hasFields(type) || type->guise != Guise::Plain) return nullptr;
  std::vector<Type> parts;
  for (const Type part : type->parts) {
    parts.push_back(total(part));
    if (parts.back() == nullptr) return nullptr;
  }
  if (type->form == Shape::Tuple) return compose(Shape::Tuple, parts);
  return parts == type->parts ? type : nullptr;
}

}  // namespace oddsworth::compiler

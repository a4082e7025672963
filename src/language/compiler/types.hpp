#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "ir/core/type.hpp"
#include "support/base/one_of.hpp"

namespace oddsworth::compiler {

/// Types are unique, so they compare by address.
using Type = const ir::Type*;
using Shape = ir::Type::Form;
using Guise = ir::Type::Guise;
using Kinds = std::vector<Kind>;

/// A type outgrew the limits below. Whoever catches this knows the place.
struct TypeTooLarge {};
constexpr std::size_t mostSlots = 4096;
constexpr int deepestType = 32;

inline bool isList(Type type) { return type->form == Shape::List; }
inline bool isPool(Type type) { return type->form == Shape::Pool; }
inline bool hasItems(Type type) { return isList(type) || isPool(type); }
/// One slot, which is written as one word or text.
inline bool isAtom(Type type) {
  return isOneOf(type->form, {Shape::Bool, Shape::Int, Shape::Real, Shape::Text, Shape::Enum});
}
inline bool hasFields(Type type) { return type->form == Shape::Tuple || type->form == Shape::Struct; }
inline Type itemOf(Type type) { return type->parts[0]; }
/// An Int that was declared as a position in a list, whose name is its one member.
inline bool isPosition(Type type) { return type->form == Shape::Int && !type->members.empty(); }
/// Whether the two differ at most in that one has positions where the other has plain Ints.
bool areAlike(Type a, Type b);
/// A deck is a struct that no model could declare, whose one field is a list of pools.
inline bool isDeck(Type type) { return type->form == Shape::Struct && type->name.starts_with("Deck["); }
inline Type cardOf(Type deck) { return itemOf(itemOf(deck->parts[0])); }

inline bool isMaybe(Type type) { return type->guise == Guise::Maybe; }
inline bool isDictionary(Type type) { return isOneOf(type->guise, {Guise::Dictionary, Guise::ByMember}); }
/// A struct whose fields the rules can name.
inline bool isRecord(Type type) { return type->form == Shape::Struct && type->guise == Guise::Plain; }
inline Type keyOf(Type dictionary) { return dictionary->arguments[0]; }
/// A dictionary's values, or what a Maybe holds when it is not none. Any other type is given back.
inline Type heldBy(Type type) { return type->arguments.empty() ? type : type->arguments.back(); }
inline Type withoutNone(Type type) { return isMaybe(type) ? heldBy(type) : type; }

/// Of a list, a pool or a Text.
const Layout* layoutOf(Type type);
/// Where a part of a tuple or struct starts among its slots.
std::uint32_t offsetOf(Type type, std::size_t part);
/// A struct's Text field called `name`, or else its first Text field.
std::optional<std::size_t> namingField(Type type);
/// As it is written in an annotation: `Pool[Int]`.
std::string nameOf(Type type);
/// For a sentence: "an Int", "a list of Text".
std::string phrase(Type type);

class Types {
 public:
  explicit Types(std::deque<ir::Type>& home);

  Type listOf(Type item) { return compose(Shape::List, {item}); }
  Type poolOf(Type item) { return compose(Shape::Pool, {item}); }
  Type deckOf(Type card);
  Type maybeOf(Type held);
  Type dictionaryOf(Type key, Type held);
  /// Of the same slots, but described as a Text. `guise` is `Formatted` or `Brief`.
  Type worded(Type type, Guise guise, const std::string& format = {});
  /// A list, pool or tuple.
  Type compose(Shape shape, const std::vector<Type>& parts);
  /// A new struct or enum.
  Type add(ir::Type type);

  /// An Int, a Real or a Bool.
  bool isScalar(Type type) const { return isOneOf(type->form, {Shape::Bool, Shape::Int, Shape::Real}); }
  bool isNumberPool(Type type) const {
    return isPool(type) && (isScalar(itemOf(type)) || itemOf(type) == unknown);
  }
  bool isNumber(Type type) const { return isScalar(type) || isNumberPool(type); }
  /// Whether the type, or any part of it at any depth, passes the test.
  template <class Test>
  static bool holds(Type type, Test test) {
    return test(type) || std::ranges::any_of(type->parts, [&](Type part) { return holds(part, test); });
  }
  bool isUnsettled(Type type) const;

  /// The narrowest type that both convert to, or null.
  Type widest(Type a, Type b);
  bool converts(Type from, Type to) const;
  /// With each pool of numbers in its lists and tuples replaced by its sum, and each position by its number.
  Type summed(Type type);
  /// The type of a sum of such values, or null if they cannot be added.
  Type total(Type type);

 private:
  std::deque<ir::Type>& home_;
  std::map<std::pair<Shape, std::vector<Type>>, Type> composed_;
  std::map<std::tuple<Guise, std::vector<Type>, std::string>, Type> guised_;
  // Types share their parts, so a few lines can describe one far too large to walk. Its size is kept here.
  struct Extent {
    int depth = 0;
    std::size_t parts = 1;
  };
  std::map<Type, Extent> extents_;

 public:
  const Type boolean, integer, real, text, dice;
  /// The type of a statement, which has no value.
  const Type nothing;
  /// Of something already reported, or not settled yet, such as an item of `[]`. It fits everywhere.
  const Type unknown;
  /// Of `none` itself: a Maybe that has not been told what else it could hold.
  const Type none;
};

}  // namespace oddsworth::compiler

#pragma once

// How loops go through lists, and the tools that the rewrites of rolled lists share. Each of those rewrites
// plans on unchanged code, and then makes all its changes at once.

#include "engines/plan/outlining.hpp"
#include "ir/analysis/definitions.hpp"
#include "ir/analysis/rolled_lists.hpp"

namespace oddsworth::plan {

/// A number that is known to lie between `base + low` and `base + high`.
struct Offset {
  std::optional<Id> base;
  Slot low = 0;
  Slot high = 0;

  bool isExact() const { return low == high; }
};

/// A `For`, and its look-ups at indices near its counter.
struct Walk {
  struct Read {
    const Node* node = nullptr;
    Offset index;
    std::size_t slot = 0;
  };
  const Node* loop = nullptr;
  std::vector<Read> reads;
  Slot back = 0;   ///< The least that is added to the counter.
  Slot ahead = 0;  ///< The most.

  Id counter() const { return loop->regions[0].parameters[0]; }
};

/// How far a number is beyond the size of a list, at most.
struct Excess {
  Slot most = 0;
  bool isExact = true;
};

/// What is known of one function's lists. The function's nodes must stay as they are meanwhile.
class ListFacts {
 public:
  struct Use {
    const Node* node = nullptr;
    std::size_t position = 0;
  };
  struct Uses {
    std::vector<Walk> walks;
    std::vector<Use> others;
  };

  ListFacts(Function& function, const EffectTable& effects, Interner& interner);

  const std::vector<Use>& uses(Id id) const { return uses_[id]; }
  Uses walksThrough(Id list) const;
  /// Null for a node of the function's own region.
  const Node* parent(const Node& node) const { return parents_.at(&node); }
  const Node* target(const Node& jump) const { return labelled_[jump.label]; }
  bool isBefore(Id id, const Node& node) const;

  Offset offsetOf(Id id, int depth = 0) const;
  std::optional<Excess> excessOf(Id number, Id list, int depth = 0) const;
  /// Null unless it is plain from how the list was made.
  const Layout* layoutOf(Id list) const;
  /// If every turn of a `For` ends by adding one item to this result, which starts empty: that addition.
  const Node* steadyAddition(Id result) const;

  /// Whether the loop has one turn for each item, which it reads and does not know the place of.
  bool visitsEachItem(const Walk& walk, Id list) const;
  /// Whether a counted loop's turns may be taken in any order, since nothing can tell from its results.
  bool commutes(const Node& loop) const;
  /// Whether nothing that is done with the list depends on its order.
  bool isUnordered(Id list, const Layout* layout) const;
  static bool isExtendedBy(Use use) {
    return use.node->op == Op::Concat || (use.node->op == Op::Append && use.position == 0);
  }
  /// The values that it is passed on to, if this use does no more than that.
  std::optional<Ids> passedOn(Use use) const;

  Function& function;
  const EffectTable& effects;
  Interner& interner;
  const Origins origins;
  const RolledLists rolled;

 private:
  const Node* loopCountedBy(std::optional<Id> id) const;
  Offset flattened(Offset offset, int depth) const;
  std::optional<Slot> fixedSize(Id pool, int depth) const;
  std::pair<Id, bool> rootOf(Id id, bool isPool) const;
  bool commutes(const Node& loop, std::unordered_set<Id>& assumed) const;
  bool isUnordered(Id list, const Layout* layout, std::unordered_set<Id>& assumed) const;

  std::vector<std::vector<Use>> uses_;
  std::unordered_map<const Node*, const Node*> parents_;
  std::vector<const Node*> labelled_;
};

/// Changes to a function. Those inside a node that is replaced are lost, so none may be needed outside it.
class Edits {
 public:
  explicit Edits(Function& function) : function_(function) {}

  /// Writes what takes its place, which must define the same results.
  Builder replace(const Node& node) { return {function_, replacements_[&node], node.span}; }
  bool isReplaced(const Node& node) const { return replacements_.contains(&node); }
  /// Writes code that goes straight after the value's definition.
  Builder after(Id id, Span span) { return {function_, followers_[id], span}; }
  /// For every use, but for those that are written by `after`.
  void rename(Id from, Id to) { renaming_[from] = to; }

  /// Returns whether there were any.
  bool apply();

 private:
  Function& function_;
  Replacements replacements_;
  std::unordered_map<Id, Nodes> followers_;
  Renaming renaming_;
};

/// Makes one of the rewrites in every function that has a rolled list. Returns whether anything changed.
bool editLists(Program& program, const std::function<void(const ListFacts&, Edits&)>& plan);

/// Defines `results` as `values`.
void define(Builder& build, const Ids& results, const Ids& values);
Id addTo(Builder& build, Id number, Slot more);
/// Fails as a look-up in a list of that size would. Returns the index.
Id checkIndex(Builder& build, Id index, Id size);
/// How many turns a `For` has, if it is not broken off.
Id turnsOf(Builder& build, const Node& loop);
/// The layout of a pool of such items.
const Layout* poolLayout(std::vector<Kind> item);
Id emptyPool(const ListFacts& facts, std::vector<Kind> item);
/// An Int's mirror image, -1 - x, which reverses their order and cannot overflow.
inline Id mirrored(Builder& build, Id number) { return build.op(Op::Subtract, {build.whole(-1), number}); }

/// Pools are only rolled from the highest face down. To go up one, a loop goes down the pool of its faces'
/// mirror images, which is then rolled in its place.
class Mirrors {
 public:
  explicit Mirrors(Edits& edits) : edits_(edits) {}

  Id make(Id pool, const Layout* item, Span span);
  std::optional<Id> find(Id pool) const {
    return made_.contains(pool) ? std::optional(made_.at(pool)) : std::nullopt;
  }

 private:
  Edits& edits_;
  Renaming made_;
};

/// Adds a loop to the code, and returns its results. `turn` writes its region from its parameters, of which
/// the first few have the kinds in `given`, and returns the values for the next turn.
template <class Turn>
Ids addLoop(Builder& build, Op op, const Ids& range, const std::vector<Kind>& given, const Ids& carried,
            Turn turn) {
  Node loop = build.open(op, joined(range, carried), build.valuesLike(carried));
  if (op == Op::Groups) loop.attribute = PoolsRead(range.size());
  const Ids first = build.values(given);
  const Ids state = build.valuesLike(carried);
  loop.regions[0].parameters = joined(first, state);
  Builder inside = build.into(loop.regions[0]);
  inside.jump(Op::Again, loop.label, turn(inside, loop.label, first, state));
  Ids results = loop.results;
  build.add(std::move(loop));
  return results;
}

/// Writes a copy of one turn of a counted loop. Returns what it carries next, and then whether it broke off.
/// `renaming` learns the copy's names.
Node turnOf(Function& function, const Node& loop, const Ids& parameters, Renaming& renaming);
/// A copy of a loop that carries only a list with this steady addition. It gives the item in place of the
/// list.
Node yieldingItems(Function& function, const Node& loop, const Node& addition);
bool onlyAddsUp(const ListFacts& facts, const Node& loop);

// The rewrites, for `takeListsApart`.

/// Turns a `while` that builds a list in a fixed number of turns into a `For`. Returns whether there was any.
bool countWhileLoops(Program& program);
/// Puts look-ups and sizes in the forms that the other rewrites look for.
void simplifyListReads(const ListFacts& facts, Edits& edits);
/// Makes a pool of each rolled list whose order is never read. Unless it is the `lastResort`, it leaves those
/// that may be cheaper to roll as they are read.
void poolUnorderedLists(const ListFacts& facts, Edits& edits, bool lastResort, Techniques& techniques);
/// Rolls a list of like pools as one, if only sums over all their dice are taken.
void joinHands(const ListFacts& facts, Edits& edits, Techniques& techniques);
/// Turns a loop that only adds like rolls to a pool, or maps another, into `Rolls` or `Map`.
void rollLikeDiceTogether(const ListFacts& facts, Edits& edits);
/// Makes the readers of a pool's sorted list read its groups.
void walkRankedLists(const ListFacts& facts, Edits& edits);
/// Moves each loop that rolls a list down to the list's first use.
void delayRolledLists(Program& program);
/// Rolls two lists that are read side by side as one list of pairs.
void zipRolledLists(const ListFacts& facts, Edits& edits);
/// Gives the readers of a list their turns as its items are made.
void rollAsRead(const ListFacts& facts, Edits& edits, Techniques& techniques);
/// Turns a `For` that counts one face of a pool after another into a loop over the pool's groups.
void walkCountedFaces(const ListFacts& facts, Edits& edits);
/// Has a loop over groups keep the counts that it looks up at faces near the one at hand.
void keepNearbyCounts(const ListFacts& facts, Edits& edits, Techniques& techniques);
/// Rolls only the sizes of a pool's sets, for a reader that lists them and never looks at a face.
void rollSetsOnly(const ListFacts& facts, Edits& edits, Techniques& techniques);

}  // namespace oddsworth::plan

#pragma once

// Where lists and pools go, and what the loops through them can tell of their items. The rewrites of
// telling_apart.hpp share this.

#include "engines/plan/accumulators.hpp"
#include "ir/analysis/definitions.hpp"

namespace oddsworth::plan {

/// Every use of every value of one function, whose nodes must stay where they are meanwhile.
struct Flows {
  struct Use {
    const Node* node = nullptr;
    std::size_t position = 0;
  };

  explicit Flows(const Function& given);

  /// Null at the top of the function.
  const Node* parentOf(const Node& node) const { return parents_.at(&node); }
  bool isInside(const Node& node, const Node& outer) const;
  /// The innermost node that may define the value again and again.
  const Node* loopOf(Id id) const;
  /// Whether the value is settled before the loop starts.
  bool isBefore(Id id, const Node& loop) const;
  bool isUnused(Id id) const { return uses[id].empty() && targets[id].empty(); }
  /// Whether it is whichever of its `sources` arrives.
  bool isMerge(Id id) const { return !sources[id].empty(); }
  /// The other argument of a node that has two.
  static Id otherOf(Use use) { return use.node->arguments[1 - use.position]; }

  const Function& function;
  const Origins origins;
  std::vector<std::vector<Use>> uses;  ///< Other than passing it on.
  std::vector<Ids> targets;            ///< Where it is passed on, by a branch or a loop.
  std::vector<Ids> sources;

 private:
  std::unordered_map<const Node*, const Node*> parents_;
};

/// A `For` from 1 to the length of a list.
struct ItemWalk {
  const Node* loop = nullptr;
  Id list = 0;
  std::vector<const Node*> reads{};  ///< Of this turn's item.
  bool usesCounter = false;          ///< For anything but those.
};

std::optional<ItemWalk> walkOf(const Flows& flows, const Node* loop);
/// The one of which this is a read.
std::optional<ItemWalk> walkReading(const Flows& flows, const Node& read);
/// Drops the range check from the reads of walks, and makes a search that returns from its loop break
/// instead. No value changes its id.
void tidyWalks(Program& program, Function& function, const EffectTable& effects);

/// What a loop does with its turns, when their order makes no difference to the odds.
struct Blind {
  std::vector<const Node*> additions;  ///< Each `Append` among them does keep the order.
  /// The versions of a walk's own list, if each turn changes its own item, and the nodes that use them.
  std::unordered_set<Id> versions;
  std::unordered_set<const Node*> inPlace;

  bool appends() const;
};

/// For a walk or a `Groups`. It knows sums, extremes, flags and searches, and does not look at what else
/// reads a walk's counter.
std::optional<Blind> orderBlind(const Flows& flows, const EffectTable& effects, const Node& loop);

/// Whether a blind `Groups` does the same for a group that is split in two.
bool countsAdd(const Flows& flows, const Node& groups, const Blind& blind);

}  // namespace oddsworth::plan

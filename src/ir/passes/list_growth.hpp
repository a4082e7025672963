#pragma once

// What the passes that fuse a list's maker with its readers have in common.

#include <functional>
#include <set>

#include "ir/passes/passes.hpp"

namespace oddsworth::passes {

/// Follows a list through the loop that builds it, to check that it only ever grows at one `Append`.
class Growth {
 public:
  Growth(const Node& loop, std::size_t position) { isPlain_ = followLoop(loop, position); }

  bool isPlain() const { return isPlain_ && appends_ == 1; }
  bool isAppend(const Node& node) const { return node.op == Op::Append && node.results[0] == appended_; }
  /// Whether jumps to this label pass the list on.
  bool isCarriedBy(Label label) const { return carriers_.contains(label); }

 private:
  struct Arrival {
    const Node* jump = nullptr;
    Id list = 0;
  };

  bool allPassItAt(Label label, std::size_t position) {
    const std::vector<Arrival>& arrivals = arrivals_[label];
    return std::all_of(arrivals.begin(), arrivals.end(),
                       [&](const Arrival& each) { return each.jump->arguments[position] == each.list; });
  }

  bool followLoop(const Node& loop, std::size_t position) {
    carriers_.insert(loop.label);
    return follow(loop.regions[0], loop.regions[0].parameters[firstCarriedParameter(loop) + position],
                  true) &&
           allPassItAt(loop.label, position);
  }

  // Returns the list as it is after the node.
  std::optional<Id> follow(const Node& node, Id list, bool mayGrow) {
    if (isJump(node)) arrivals_[node.label].push_back({&node, list});
    if (node.op == Op::Append && node.arguments[0] == list) {
      appends_ += mayGrow ? 1 : 2;
      return appended_ = node.results[0];
    }
    for (std::size_t i = 0; mayGrow && isCounted(node) && i < carriedCount(node); ++i) {
      if (node.arguments[firstCarriedArgument(node) + i] != list) continue;
      return followLoop(node, i) ? std::optional(node.results[i]) : std::nullopt;
    }
    for (const Region& region : node.regions) {
      if (!follow(region, list, mayGrow && isBranching(node))) return std::nullopt;
    }
    if (!isBranching(node)) return list;
    const std::vector<Arrival>& exits = arrivals_[node.label];
    if (std::all_of(exits.begin(), exits.end(), [&](const Arrival& each) { return each.list == list; }))
      return list;
    carriers_.insert(node.label);
    for (std::size_t i = 0; i < node.results.size(); ++i) {
      if (allPassItAt(node.label, i)) return node.results[i];
    }
    return std::nullopt;
  }

  bool follow(const Region& region, Id list, bool mayGrow) {
    for (const Node& node : region.nodes) {
      const std::optional<Id> after = follow(node, list, mayGrow);
      if (!after) return false;
      list = *after;
    }
    return true;
  }

  std::unordered_map<Label, std::vector<Arrival>> arrivals_;
  std::set<Label> carriers_;
  Id appended_ = 0;
  int appends_ = 0;
  bool isPlain_ = false;
};

/// Threads more values through the loop beside the list, and updates them at the `Append`. Once nothing reads
/// the list, pruning removes it.
class Weaver {
 public:
  using Update = std::function<Ids(Builder& build, const Ids& item, const Ids& state)>;

  Weaver(Function& function, const Growth& growth, Update update)
      : function_(function), growth_(growth), update_(std::move(update)) {}

  /// `results` are for the values as they are after the node.
  void weave(Node& node, const Ids& state, const Ids& results) {
    node.results = joined(node.results, results);
    Ids inside = state;
    if (isCounted(node)) {
      node.arguments = joined(node.arguments, state);
      inside = like(results);
      node.regions[0].parameters = joined(node.regions[0].parameters, inside);
    }
    for (Region& region : node.regions) weave(region, inside);
  }

 private:
  Ids like(const Ids& ids) {
    Nodes none;
    return Builder(function_, none, {}).valuesLike(ids);
  }

  void weave(Region& region, Ids state) {
    for (Node& node : std::exchange(region.nodes, {})) {
      if (growth_.isAppend(node)) {
        Builder build(function_, region.nodes, node.span);
        state = update_(build, part(node.arguments, 1), state);
      } else if (isJump(node) && growth_.isCarriedBy(node.label)) {
        node.arguments = joined(node.arguments, state);
      } else if (!node.regions.empty() && growth_.isCarriedBy(node.label)) {
        const Ids after = like(state);
        weave(node, state, after);
        state = after;
      } else {
        for (Region& inner : node.regions) weave(inner, state);
      }
      region.nodes.push_back(std::move(node));
    }
  }

  Function& function_;
  const Growth& growth_;
  Update update_;
};

}  // namespace oddsworth::passes

#include "ir/analysis/rolled_lists.hpp"

namespace oddsworth::ir {
namespace {

class RolledListFinder {
 public:
  RolledListFinder(const Function& function, const EffectTable& effects, RolledLists& found)
      : function_(function), effects_(effects), found_(found) {}

  void run() {
    scan(function_.body, false);
    // Once such a list is unrolled, an output that needs one of its items rolls only that one.
    for (const Id list : readByPlace_) {
      if (const auto maker = makers_.find(list); maker != makers_.end()) found_.loops.erase(maker->second);
    }
  }

 private:
  // Returns whether anything in it reads a rolled list.
  bool scan(const Region& region, bool inOutputLoop) {
    bool anyReads = false;
    for (const Node& node : region.nodes) anyReads = scan(node, inOutputLoop) || anyReads;
    return anyReads;
  }

  bool scan(const Node& node, bool inOutputLoop) {
    const auto firstInside = static_cast<std::uint32_t>(order_.size());
    const bool records = node.op == Op::For && holds(node, Op::Output);
    const bool isGiven =
        std::ranges::any_of(node.arguments, [&](Id id) { return found_.values.contains(id); });
    bool reads = isGiven;
    for (const Region& inner : node.regions) reads = scan(inner, inOutputLoop || records) || reads;
    // What a loop rolls and reads within one turn is no reason to keep the loop.
    reads = reads && (!isCounted(node) || readsEarlier(node, firstInside));

    if (isGiven && (node.op == Op::Get || node.op == Op::Item) &&
        (inOutputLoop || function_.isConstant(node.arguments[1])))
      readByPlace_.push_back(node.arguments[0]);
    if (node.op == Op::MakeList && node.arguments.size() >= fewestSortedAsPool)
      spelledOut_.insert(node.results[0]);
    if (node.op == Op::Rolls || node.op == Op::Draw ||
        (node.op == Op::Sort && spelledOut_.contains(node.arguments[0])) ||
        (isGiven && isOneOf(node.op, {Op::Sort, Op::Reverse, Op::Zip, Op::Ranked, Op::Map, Op::PoolAdd,
                                      Op::Concat, Op::Append, Op::PoolPlus}))) {
      add(node.results.back());
    }
    bool builds = false;
    for (std::size_t i = 0; i < node.results.size(); ++i) {
      if (!isBuiltBy(function_, node, i) || !(reads || effects_.of(function_, node).random)) continue;
      add(node.results[i]);
      if (!reads) makers_[node.results[i]] = &node;
      builds = true;
    }
    if (node.op == Op::For && (reads || builds) && !records) found_.loops.insert(&node);
    return reads;
  }

  bool readsEarlier(const Node& loop, std::uint32_t firstInside) const {
    return anyNode(loop, [&](const Node& node) {
      return std::ranges::any_of(node.arguments,
                                 [&](Id id) { return order_.contains(id) && order_.at(id) < firstInside; });
    });
  }

  void add(Id list) {
    found_.values.insert(list);
    order_.emplace(list, static_cast<std::uint32_t>(order_.size()));
  }

  const Function& function_;
  const EffectTable& effects_;
  RolledLists& found_;
  std::unordered_map<Id, std::uint32_t> order_;
  std::unordered_map<Id, const Node*> makers_;
  std::unordered_set<Id> spelledOut_;
  Ids readByPlace_;
};

}  // namespace

RolledLists::RolledLists(const Function& function, const EffectTable& effects) {
  RolledListFinder(function, effects, *this).run();
}

}  // namespace oddsworth::ir

#include "ir/passes/slicer.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "ir/analysis/effects.hpp"
#include "support/base/pace.hpp"

namespace oddsworth::passes {
namespace {

// Whether its region yields one pool face or one text, which is kept or dropped whole.
bool yieldsWhole(const Node& node) { return isOneOf(node.op, {Op::Rolls, Op::Map, Op::Show}); }

}  // namespace

Slicer::Slicer(const Program& program) : program_(program) {
  for (const Function& function : program.functions) {
    const auto place = static_cast<Place>(entries_.size());
    entries_.push_back({nullptr, static_cast<std::uint32_t>(functions_.size()), place});
    functions_.push_back(place);
    origins_.emplace_back(function.values.size());
    std::vector<Place> labels(function.labels, place);
    index(function.body, place, labels);
    entries_[place].end = static_cast<Place>(entries_.size());
  }
  for (Place place = 0; place < entries_.size(); ++place) {
    const Node* node = entries_[place].node;
    if (node != nullptr && node->op == Op::Call)
      entries_[functions_[node->callee()]].callers.push_back(place);
  }
}

void Slicer::index(const Region& region, Place parent, std::vector<Place>& labels) {
  for (std::uint32_t i = 0; i < region.parameters.size(); ++i)
    origins_.back()[region.parameters[i]] = {parent, i, true};
  Place before = parent;
  for (const Node& node : region.nodes) {
    const auto place = static_cast<Place>(entries_.size());
    if (node.op == Op::Fail) entries_[parent].failures.push_back(place);
    // A region that ends in "unreachable" must keep the node before that, which is the one that never
    // finishes.
    if (isUnreachable(node)) entries_[parent].failures.push_back(before);
    before = place;
    entries_.push_back({&node, entries_[parent].function, parent});
    if (isJump(node)) entries_[labels[node.label]].jumps.push_back(place);
    if (!node.regions.empty()) labels[node.label] = place;
    for (const Region& inner : node.regions) index(inner, place, labels);
    for (std::uint32_t i = 0; i < node.results.size(); ++i)
      origins_.back()[node.results[i]] = {place, i, false};
    entries_[place].end = static_cast<Place>(entries_.size());
  }
}

class Slicer::Marker {
 public:
  explicit Marker(const Slicer& slicer) : slicer_(slicer), rooted_(slicer.functions_.size()) {
    slice.nodes.resize(slicer.entries_.size());
    for (const Function& function : slicer.program_.functions) {
      slice.values.emplace_back(function.values.size());
      slice.results.emplace_back(function.results.size());
    }
    need(0);
  }

  void root(Place place) {
    need(place);
    const std::uint32_t function = entry(place).function;
    if (rooted_[function]) return;
    rooted_[function] = true;
    for (const Place caller : entry(slicer_.functions_[function]).callers) root(caller);
  }

  void finish() {
    while (!places_.empty() || !values_.empty()) {
      if (!places_.empty()) {
        const Place place = places_.back();
        places_.pop_back();
        followNode(place);
      } else {
        const auto [function, id] = values_.back();
        values_.pop_back();
        followValue(slicer_.origins_[function][id]);
      }
    }
  }

  Slice slice;

 private:
  const Entry& entry(Place place) const { return slicer_.entries_[place]; }

  void need(Place place) {
    if (slice.nodes[place]) return;
    slice.nodes[place] = true;
    places_.push_back(place);
  }

  void use(Place user, Id id) {
    const std::uint32_t function = entry(user).function;
    if (slice.values[function][id] || slicer_.program_.functions[function].isConstant(id)) return;
    slice.values[function][id] = true;
    values_.emplace_back(function, id);
  }

  void useArriving(Place target, Op op, std::size_t position) {
    for (const Place jump : entry(target).jumps) {
      if (entry(jump).node->op == op) use(jump, entry(jump).node->arguments[position]);
    }
  }

  void useYields(Place target) {
    for (const Place jump : entry(target).jumps) {
      for (const Id id : entry(jump).node->arguments) use(jump, id);
    }
  }

  void followNode(Place place) {
    const Entry& at = entry(place);
    need(at.parent);
    for (const Place jump : at.jumps) need(jump);
    for (const Place end : at.failures) need(end);
    if (at.node == nullptr || isJump(*at.node)) return;
    const Node& node = *at.node;
    if (node.op == Op::Call) {
      const std::size_t callee = node.callee();
      need(slicer_.functions_[callee]);
      const Ids& parameters = slicer_.program_.functions[callee].body.parameters;
      for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (slice.values[callee][parameters[i]]) use(place, node.arguments[i]);
      }
      return;
    }
    const std::size_t fixed = isLoop(node) ? firstCarriedArgument(node) : node.arguments.size();
    for (std::size_t i = 0; i < fixed; ++i) use(place, node.arguments[i]);
    if (node.op == Op::Show) useYields(place);
    // A choice's results are told apart only by their order, so all of them are kept.
    for (std::size_t i = 0; node.op == Op::Choose && i < node.results.size(); ++i)
      use(place, node.results[i]);
  }

  void followValue(const Origin& origin) {
    need(origin.place);
    const Node* node = entry(origin.place).node;
    if (origin.isParameter) {
      followParameter(origin);
    } else if (node->op == Op::Call) {
      slice.results[node->callee()][origin.position] = true;
      useArriving(slicer_.functions_[node->callee()], Op::Exit, origin.position);
    } else if (yieldsWhole(*node)) {
      useYields(origin.place);
    } else if (!node->regions.empty()) {
      useArriving(origin.place, Op::Exit, origin.position);
      if (isCounted(*node)) {
        use(origin.place, node->regions[0].parameters[firstCarriedParameter(*node) + origin.position]);
      }
    }
  }

  void followParameter(const Origin& origin) {
    const Entry& at = entry(origin.place);
    for (const Place caller : at.callers) {
      if (slice.nodes[caller]) use(caller, entry(caller).node->arguments[origin.position]);
    }
    if (at.node == nullptr || !isLoop(*at.node) || origin.position < firstCarriedParameter(*at.node)) return;
    const std::size_t carried = origin.position - firstCarriedParameter(*at.node);
    use(origin.place, at.node->arguments[firstCarriedArgument(*at.node) + carried]);
    useArriving(origin.place, Op::Again, carried);
  }

  const Slicer& slicer_;
  std::vector<bool> rooted_;
  std::vector<Place> places_;
  std::vector<std::pair<std::uint32_t, Id>> values_;
};

Slicer::Slice Slicer::select(const std::vector<Place>& roots) const {
  countWork(entries_.size());
  Marker marker(*this);
  for (const Place root : roots) marker.root(root);
  marker.finish();
  return std::move(marker.slice);
}

// One code serves both ways to cut: `std::move` takes from a `Source` that may change, and copies a const
// one.
template <class Source>
class Slicer::Cutter {
 public:
  Cutter(const Slicer& slicer, const Slice& slice, Source& source, std::size_t function, Interner& interner)
      : slicer_(slicer),
        slice_(slice),
        used_(slice.values[function]),
        interner_(interner),
        targets_(source.labels),
        place_(slicer.functions_[function] + 1),
        made{source.name, {}, {}, std::move(source.values), source.labels} {
    if (!slice.nodes[place_ - 1]) {
      made.body.nodes.push_back({Op::Exit});
      return;
    }
    targets_[functionLabel].exit = slice.results[function];
    for (std::size_t i = 0; i < source.results.size(); ++i) {
      if (slice.results[function][i]) made.results.push_back(source.results[i]);
    }
    made.body = {source.body.parameters, cut(source.body.nodes)};
    keep(made.body.parameters, usedAmong(made.body.parameters));
  }

 private:
  using Mask = std::vector<bool>;
  struct Target {
    Mask exit;
    Mask again;
    bool whole = false;
    Ids results;  // Of a counted loop, which must yield even those that nothing uses after it.
  };

  static void keep(Ids& ids, const Mask& mask, std::size_t from = 0) {
    std::size_t kept = from;
    for (std::size_t i = 0; i < mask.size(); ++i) {
      if (mask[i]) ids[kept++] = ids[from + i];
    }
    ids.resize(kept);
  }

  Mask usedAmong(const Ids& ids, std::size_t from = 0) const {
    Mask mask(ids.size() - from);
    for (std::size_t i = from; i < ids.size(); ++i) mask[i - from] = used_[ids[i]];
    return mask;
  }

  template <class SourceNodes>
  Nodes cut(SourceNodes& sources) {
    Nodes nodes;
    nodes.reserve(sources.size());
    for (auto& source : sources) {
      if (!slice_.nodes[place_]) {
        place_ = slicer_.entries_[place_].end;
        continue;
      }
      ++place_;
      Node& node = nodes.emplace_back(Node{source.op,
                                           source.span,
                                           std::move(source.arguments),
                                           std::move(source.results),
                                           {},
                                           source.label,
                                           source.attribute,
                                           source.layout,
                                           source.type});
      if (isJump(node)) cutJump(node);
      if (node.op == Op::Call) cutCall(node);
      if (source.regions.empty()) continue;
      node.regions.resize(source.regions.size());
      node.regions[0].parameters = std::move(source.regions[0].parameters);
      cutHead(node);
      for (std::size_t i = 0; i < node.regions.size(); ++i)
        node.regions[i].nodes = cut(source.regions[i].nodes);
    }
    return nodes;
  }

  void cutCall(Node& node) {
    Mask parameters;
    for (const Id id : slicer_.program_.functions[node.callee()].body.parameters) {
      parameters.push_back(slice_.values[node.callee()][id]);
    }
    keep(node.arguments, parameters);
    keep(node.results, slice_.results[node.callee()]);
  }

  // Cuts the arguments, parameters and results of a node with regions.
  void cutHead(Node& node) {
    Target& target = targets_[node.label];
    target.exit = usedAmong(node.results);
    target.whole = node.op == Op::Show || (yieldsWhole(node) && target.exit[0]);
    if (isLoop(node)) {
      const std::size_t first = firstCarriedParameter(node);
      target.again = usedAmong(node.regions[0].parameters, first);
      keep(node.regions[0].parameters, target.again, first);
      keep(node.arguments, target.again, firstCarriedArgument(node));
    }
    if (isCounted(node)) {
      target.exit = target.again;
      target.results = node.results;
    }
    keep(node.results, target.exit);
    if (yieldsWhole(node) && !target.whole) node.op = node.op == Op::Rolls ? Op::SumOf : Op::SumBy;
  }

  void cutJump(Node& node) {
    const Target& target = targets_[node.label];
    if (target.whole) return;
    for (std::size_t i = 0; node.op == Op::Exit && i < target.results.size(); ++i) {
      const Id result = target.results[i];
      if (!target.exit[i] || used_[result]) continue;
      // Any value will do, and always the same one lets more states merge.
      node.arguments[i] = blank(made, interner_, made.kind(result));
    }
    keep(node.arguments, node.op == Op::Exit ? target.exit : target.again);
  }

  const Slicer& slicer_;
  const Slice& slice_;
  const Mask& used_;
  Interner& interner_;
  std::vector<Target> targets_;
  Place place_;

 public:
  Function made;
};

template <class Whole>
Program Slicer::cutFrom(Whole& program, const Slice& slice) const {
  Program made{program.rules, {}, program.folded, program.oracles};
  Interner& interner = addInterner(made);
  for (std::size_t f = 0; f < functions_.size(); ++f) {
    made.functions.push_back(std::move(Cutter(*this, slice, program.functions[f], f, interner).made));
  }
  return made;
}

Program Slicer::cut(const Slice& slice) const { return cutFrom(program_, slice); }

Program Slicer::cut(const Slice& slice, Program&& program) const { return cutFrom(program, slice); }

namespace {

// Reading a struct from a list is a `Get` for each field. One of them is enough to check the index.
void dropRepeatedChecks(Function& function) {
  const std::vector<std::uint32_t> uses = countUses(function);
  visitRegionsInsideOut(function.body, [&](Region& region) {
    Nodes& nodes = region.nodes;
    const auto isUnread = [&](const Node& node) { return node.op == Op::Get && uses[node.results[0]] == 0; };
    if (std::none_of(nodes.begin(), nodes.end(), isUnread)) return;
    std::set<std::pair<Id, Id>> checked;
    std::vector<bool> dropped(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].op != Op::Get) continue;
      const Ids& place = nodes[i].arguments;
      const bool nextChecks = nodes[i + 1].op == Op::Get && nodes[i + 1].arguments == place;
      dropped[i] = isUnread(nodes[i]) && (nextChecks || checked.contains({place[0], place[1]}));
      if (!dropped[i]) checked.emplace(place[0], place[1]);
    }
    std::erase_if(nodes, [&](const Node& node) { return dropped[&node - nodes.data()]; });
  });
}

}  // namespace

Program prune(Program program, DeadRolls rolls) {
  const Slicer slicer(program);
  std::optional<CallGraph> calls;  // Most programs have no call left to ask it about.
  const auto isRecursive = [&](const Node& call) {
    return (calls ? *calls : calls.emplace(program)).isRecursive(call.callee());
  };
  std::vector<Slicer::Place> roots;
  for (Slicer::Place place = 0; place < slicer.entries().size(); ++place) {
    const Slicer::Entry& entry = slicer.entries()[place];
    if (entry.node == nullptr) continue;
    const Node& node = *entry.node;
    const unsigned traits = traitsOf(node.op);
    if ((traits & Records) != 0 || ((traits & Random) != 0 && rolls == DeadRolls::Kept) ||
        mayRefuse(program.functions[entry.function], node) || node.op == Op::Loop || node.op == Op::Choose ||
        (node.op == Op::Call && isRecursive(node))) {
      roots.push_back(place);
    }
  }
  const Slicer::Slice slice = slicer.select(roots);
  Program made = slicer.cut(slice, std::move(program));
  for (Function& function : made.functions) dropRepeatedChecks(function);
  afterPass("prune", made);
  return made;
}

}  // namespace oddsworth::passes

// Finds the parts of the rules that can be worked out by themselves, as variable elimination does in a
// Bayesian network. A group is a roll and what follows from it without reading the changing state, such as a
// round of Risk up to the losses. Groups that meet form a larger one. Each is moved down to where it is first
// needed. The choice is greedy, and need not be the best.

#include <algorithm>
#include <unordered_set>

#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

// The variables that change from turn to turn of a loop, other than one over a pool.
struct Changing {
  std::unordered_set<std::uint32_t> names;
  std::unordered_set<Id> unnamed;  // Such as the count so far inside `count`.
};

// Works on a run of nodes that has no barrier, and so may be put in any order that respects their values.
class Grouper {
 public:
  Grouper(Function& function, const EffectTable& effects, const std::vector<std::uint32_t>& uses,
          const Changing& changing, Nodes nodes)
      : function_(function),
        effects_(effects),
        uses_(uses),
        changing_(changing),
        nodes_(std::move(nodes)),
        owners_(nodes_.size(), none),
        levels_(nodes_.size()),
        written_(nodes_.size()) {}

  void writeTo(Nodes& out) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) place(i);
    for (const auto& [roll, node] : outsideInOrder()) write(node, out);
    for (std::size_t i = 0; i < nodes_.size(); ++i) write(i, out);
  }

 private:
  static constexpr std::size_t none = SIZE_MAX;
  // Each line of a long run joins the group of all before it. Past this depth those share one block, since
  // every later pass pays for a node once for each block that it is in.
  static constexpr std::size_t deepest = 12;

  struct Group {
    std::vector<std::size_t> parts;  // Smaller groups, which come before its own nodes.
    std::vector<std::size_t> nodes;
    Ids inputs;
    std::size_t parent = none;
    std::size_t level = 0;  // What reads a group from outside has a higher level, so no two need each other.
    bool isRead = false;
    std::size_t depth = 0;
  };

  // What one node reads.
  struct Reading {
    std::vector<std::size_t> groups;
    Ids outside;
    std::size_t level = 0;  // Of the outside values.
    bool endsAValue = false;
  };

  // A union-find, with path halving.
  std::size_t groupOf(std::size_t node) {
    std::size_t group = owners_[node];
    while (group != none && above_[group] != group) group = above_[group] = above_[above_[group]];
    return group;
  }

  Reading readingOf(std::size_t node) {
    visitNode(nodes_[node], [&](const Node& inner) {
      for (const Id id : inner.arguments) ++seen_[id];
    });
    Reading reading;
    for (const Id id : free_[node]) {
      const auto maker = makers_.find(id);
      const std::size_t group = maker == makers_.end() ? none : groupOf(maker->second);
      if (group == none) {
        reading.outside.push_back(id);
        if (maker != makers_.end()) reading.level = std::max(reading.level, levels_[maker->second]);
        continue;
      }
      if (std::find(reading.groups.begin(), reading.groups.end(), group) == reading.groups.end()) {
        reading.groups.push_back(group);
      }
      reading.endsAValue |= function_.kind(id) == Kind::List || (id < uses_.size() && seen_[id] == uses_[id]);
    }
    return reading;
  }

  bool mayJoin(const Reading& reading) const {
    const auto isInput = [&](Id id) {
      return std::any_of(reading.groups.begin(), reading.groups.end(),
                         [&](std::size_t group) { return contains(groups_[group].inputs, id); });
    };
    const bool isRead = std::any_of(reading.groups.begin(), reading.groups.end(),
                                    [&](std::size_t group) { return groups_[group].isRead; });
    if (reading.groups.empty() || (isRead && reading.groups.size() > 1)) return false;
    // Each new input makes a summary less likely to be used again. One that changes from turn to turn all but
    // rules that out.
    return std::all_of(reading.outside.begin(), reading.outside.end(), [&](Id id) {
      return isInput(id) || (!isRead && reading.endsAValue && !changing_.unnamed.contains(id) &&
                             !changing_.names.contains(function_.values[id].name));
    });
  }

  std::size_t addGroup(Group group) {
    for (const std::size_t part : group.parts) {
      above_[part] = groups_[part].parent = groups_.size();
      group.depth = std::max(group.depth, groups_[part].depth + 1);
    }
    above_.push_back(groups_.size());
    groups_.push_back(std::move(group));
    return groups_.size() - 1;
  }

  void place(std::size_t node) {
    free_.push_back(freeValues(function_, nodes_[node]));
    const Reading reading = readingOf(node);
    for (const Id id : nodes_[node].results) makers_[id] = node;
    const bool rolls = effects_.of(function_, nodes_[node]).random;
    if (mayJoin(reading)) {
      join(node, reading, rolls);
      return;
    }
    levels_[node] = reading.level;
    for (const std::size_t group : reading.groups) {
      groups_[group].isRead = true;
      levels_[node] = std::max(levels_[node], groups_[group].level + 1);
    }
    if (rolls) owners_[node] = addGroup({{}, {node}, free_[node], none, levels_[node]});
  }

  // The innermost group that has all that the node reads. There, those values die soonest.
  std::size_t smallestGroupFor(std::size_t node, std::size_t whole) {
    std::size_t found = none;
    for (const Id id : free_[node]) {
      const auto maker = makers_.find(id);
      if (maker == makers_.end() || groupOf(maker->second) != whole) return whole;
      // A group's number is higher than those of its parts.
      std::size_t group = owners_[maker->second];
      while (found != none && group != found) {
        std::size_t& lower = group < found ? group : found;
        lower = groups_[lower].parent;
      }
      found = group;
    }
    return found;
  }

  void join(std::size_t node, const Reading& reading, bool rolls) {
    Group whole{reading.groups, {}, reading.outside, none, reading.level};
    std::sort(whole.parts.begin(), whole.parts.end());
    for (const std::size_t part : whole.parts) {
      for (const Id id : groups_[part].inputs) {
        if (!contains(whole.inputs, id)) whole.inputs.push_back(id);
      }
      whole.level = std::max(whole.level, groups_[part].level);
      whole.isRead |= groups_[part].isRead;
    }
    if (rolls) {
      owners_[node] = addGroup({{}, {node}});
      whole.parts.push_back(owners_[node]);
      addGroup(std::move(whole));
      return;
    }
    if (whole.parts.size() == 1 && whole.inputs.size() == groups_[whole.parts[0]].inputs.size()) {
      owners_[node] = smallestGroupFor(node, whole.parts[0]);
    } else {
      owners_[node] = addGroup(std::move(whole));
    }
    groups_[owners_[node]].nodes.push_back(node);
  }

  // The nodes of no group, by the last roll that they wait for. So rolls keep their order, and each is used
  // up before the next is made.
  std::vector<std::pair<std::size_t, std::size_t>> outsideInOrder() {
    std::vector<std::pair<std::size_t, std::size_t>> order;
    std::vector<std::size_t> waitsFor(nodes_.size());
    std::unordered_map<std::size_t, std::size_t> firstOfGroup;
    std::size_t latest = 0;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (owners_[i] != none) {
        latest = waitsFor[i] = firstOfGroup.try_emplace(groupOf(i), i + 1).first->second;
        continue;
      }
      for (const Id id : free_[i]) {
        if (const auto maker = makers_.find(id); maker != makers_.end()) {
          waitsFor[i] = std::max(waitsFor[i], waitsFor[maker->second]);
        }
      }
      order.emplace_back(waitsFor[i] != 0 ? waitsFor[i] : latest, i);
    }
    std::sort(order.begin(), order.end());
    return order;
  }

  void write(std::size_t node, Nodes& out) {
    if (written_[node]) return;
    const std::size_t group = groupOf(node);
    for (const Id id : group == none ? free_[node] : groups_[group].inputs) {
      if (const auto maker = makers_.find(id); maker != makers_.end()) write(maker->second, out);
    }
    out.push_back(group == none ? take(node) : blockOf(group));
  }

  Node take(std::size_t node) {
    written_[node] = true;
    return std::move(nodes_[node]);
  }

  Node blockOf(std::size_t group) {
    Region body;
    std::vector<std::size_t> sharing{group};
    while (groups_[sharing.back()].depth > 0 && groups_[groups_[sharing.back()].parts[0]].depth > deepest)
      sharing.push_back(groups_[sharing.back()].parts[0]);
    for (auto each = sharing.rbegin(); each != sharing.rend(); ++each) {
      const std::vector<std::size_t>& parts = groups_[*each].parts;
      for (std::size_t i = each == sharing.rbegin() ? 0 : 1; i < parts.size(); ++i)
        body.nodes.push_back(blockOf(parts[i]));
      for (const std::size_t node : groups_[*each].nodes) body.nodes.push_back(take(node));
    }
    const UseCounts inside = countUsesIn(body);
    Ids results;
    for (const Node& node : body.nodes) {
      for (const Id id : node.results) {
        const std::uint32_t used = inside.contains(id) ? inside.at(id) : 0;
        if (used < uses_[id] - hidden_[id]) results.push_back(id);
      }
    }
    // The block's results keep the ids that the rest of the function knows, and the inside gets new ones.
    Renaming inner;
    for (const Id id : results) {
      inner[id] = function_.newValue(function_.kind(id), function_.values[id].name);
      hidden_[id] += inside.contains(id) ? inside.at(id) : 0;
    }
    const Span span = body.nodes[0].span;
    const Label label = function_.newLabel();
    body.nodes.push_back({Op::Exit, span, results, {}, {}, label});
    renameArguments(body, inner);
    for (Node& node : body.nodes) {
      for (Id& id : node.results) id = inner.contains(id) ? inner.at(id) : id;
    }
    return {Op::Block, span, {}, results, {std::move(body)}, label, PlanRole::MaySummarise};
  }

  Function& function_;
  const EffectTable& effects_;
  const std::vector<std::uint32_t>& uses_;
  const Changing& changing_;
  Nodes nodes_;
  std::vector<Ids> free_;
  std::vector<std::size_t> owners_;
  std::vector<std::size_t> levels_;
  std::vector<bool> written_;
  std::vector<Group> groups_;
  std::vector<std::size_t> above_;  // By group: one that holds it, or itself if none does.
  std::unordered_map<Id, std::size_t> makers_;
  UseCounts seen_;
  UseCounts hidden_;  // Uses that a smaller block has given a new id.
};

Changing findChanging(const Function& function, const EffectTable& effects) {
  Changing changing;
  visitNodes(function.body, [&](const Node& node) {
    if ((node.op != Op::Loop && node.op != Op::For) || !effects.of(function, node).random) return;
    for (const Id id : part(node.regions[0].parameters, firstCarriedParameter(node))) {
      const std::uint32_t name = function.values[id].name;
      name != 0 ? changing.names.insert(name) : changing.unnamed.insert(id);
    }
  });
  return changing;
}

}  // namespace

void groupRolls(Program& program) {
  const EffectTable effects(program);
  for (Function& function : program.functions) {
    const std::vector<std::uint32_t> uses = countUses(function);
    const Changing changing = findChanging(function, effects);
    visitRegionsInsideOut(function.body, [&](Region& region) {
      Nodes run;
      bool rolls = false;
      for (Node& node : std::exchange(region.nodes, {})) {
        const Effects own = effects.of(function, node);
        const bool isOwnStep =
            node.op == Op::Stop && isOneOf(kindOf(node), {StopKind::Land, StopKind::Split, StopKind::Deal});
        if (!own.isBarrier() && !isOwnStep && (ir::traitsOf(node.op) & ir::Leaves) == 0) {
          rolls = rolls || own.random;
          run.push_back(std::move(node));
          continue;
        }
        if (std::exchange(rolls, false)) {
          Grouper(function, effects, uses, changing, std::exchange(run, {})).writeTo(region.nodes);
        }
        insertNodes(region.nodes, region.nodes.size(), std::exchange(run, {}));
        region.nodes.push_back(std::move(node));
      }
    });
  }
}

}  // namespace oddsworth::plan

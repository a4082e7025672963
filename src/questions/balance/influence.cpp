#include "questions/balance/influence.hpp"
#include "runtime/play/preparer.hpp"

#include <algorithm>
#include <map>

#include "ir/analysis/effects.hpp"
#include "ir/passes/simplify.hpp"

namespace oddsworth::balance {
namespace {

using ir::Node;
using ir::Op;
using Place = passes::Slicer::Place;

bool isSameConstant(oddsworth::Kind kind, Slot a, Slot b) {
  if (kind != oddsworth::Kind::List || a == b) return a == b;
  const List& first = *toList(a);
  const List& second = *toList(b);
  if (first.slotCount() != second.slotCount() || first.stride != second.stride) return false;
  for (std::size_t i = 0; i < first.slotCount(); ++i) {
    if (!isSameConstant(first.layout->kinds[i % first.stride], first.slots()[i], second.slots()[i]))
      return false;
  }
  return true;
}

bool isSameFunction(const ir::Function& a, const ir::Function& b) {
  const auto sameValue = [&](ir::Id x, ir::Id y) {
    if (!a.isConstant(x) || !b.isConstant(y)) return x == y && a.isConstant(x) == b.isConstant(y);
    return a.kind(x) == b.kind(y) && isSameConstant(a.kind(x), a.values[x].constant, b.values[y].constant);
  };
  const auto sameNode = [&](const Node* x, const Node* y) {
    return x->op == y->op && x->attribute == y->attribute && x->label == y->label &&
           x->results == y->results && x->span == y->span &&
           std::equal(x->arguments.begin(), x->arguments.end(), y->arguments.begin(), y->arguments.end(),
                      sameValue);
  };
  const auto nodesOf = [](const ir::Function& function) {
    std::vector<const Node*> nodes;
    ir::visitNodes(function.body, [&](const Node& node) { nodes.push_back(&node); });
    return nodes;
  };
  const std::vector<const Node*> first = nodesOf(a);
  const std::vector<const Node*> second = nodesOf(b);
  return std::equal(first.begin(), first.end(), second.begin(), second.end(), sameNode);
}

}  // namespace

bool areAlike(const ir::Program& a, const ir::Program& b) {
  return std::equal(a.functions.begin(), a.functions.end(), b.functions.begin(), b.functions.end(),
                    isSameFunction);
}

// The passes fold every `Knob`, so those that are to stay are hidden from them meanwhile.
ir::Program withKnobsOpen(const ir::Program& program, const Knobs& fixed, const ir::KnobValues& values) {
  const auto swap = [&](ir::Program& each, Op from, Op to) {
    for (ir::Function& function : each.functions) {
      ir::visitNodes(function.body, [&](Node& node) {
        if (node.op == from && !fixed.contains(node.site())) node.op = to;
      });
    }
  };
  ir::Program made = program;
  swap(made, Op::Knob, Op::OpenKnob);
  runtime::MachinePreparer preparer;
  const passes::RewriteOptions options{.knobs = &values,
                                       .keepsChoices = true,
                                       .preparer = &preparer,
                                       .inlinesLittle = passes::isWholeSystem(program)};
  // The second time leaves no trace of what was folded away, even in the numbers of the values.
  for (int time = 0; time < 2; ++time) made = passes::simplify(made, options, passes::RollOrder::Fixed);
  swap(made, Op::OpenKnob, Op::Knob);
  return made;
}

std::vector<const Node*> Influence::behind(const NodeTest& test) const {
  const std::vector<passes::Slicer::Entry>& entries = slicer_.entries();
  std::vector<Place> roots;
  for (Place place = 0; place < entries.size(); ++place) {
    if (entries[place].node != nullptr && test(*entries[place].node)) roots.push_back(place);
  }
  const passes::Slicer::Slice slice = slicer_.select(roots);
  std::vector<const Node*> nodes;
  for (Place place = 0; place < entries.size(); ++place) {
    if (entries[place].node != nullptr && slice.nodes[place]) nodes.push_back(entries[place].node);
  }
  return nodes;
}

Knobs Influence::knobsBehind(const NodeTest& test) const {
  Knobs knobs;
  for (const Node* node : behind(test)) {
    if (node->op == Op::Knob) knobs.insert(node->site());
  }
  return knobs;
}

Knobs Influence::withGuards(Knobs knobs) const {
  Knobs guarding = knobsBehind(isGuard);
  if (std::ranges::any_of(knobs, [&](std::size_t knob) { return guarding.contains(knob); }))
    knobs.merge(guarding);
  return knobs;
}

std::optional<std::vector<ir::Program>> Influence::conditionsAlone(const NodeTest& test) const {
  std::vector<ir::Program> programs;
  for (Place place = 0; place < slicer_.entries().size(); ++place) {
    const Node* node = slicer_.entries()[place].node;
    if (node == nullptr || !test(*node)) continue;
    std::optional<ir::Program> alone = conditionAlone(place);
    if (!alone) return std::nullopt;
    programs.push_back(std::move(*alone));
  }
  return programs;
}

std::optional<ir::Program> Influence::conditionAlone(Place place) const {
  const std::vector<passes::Slicer::Entry>& entries = slicer_.entries();
  const Node* branch = entries[entries[place].parent].node;
  if (branch == nullptr || branch->op != Op::If) return std::nullopt;
  const ir::Function& function = program_.functions[entries[place].function];
  std::map<ir::Id, Place> origins;
  for (Place earlier = 0; earlier < place; ++earlier) {
    if (entries[earlier].node == nullptr || entries[earlier].function != entries[place].function) continue;
    for (const ir::Id result : entries[earlier].node->results) origins[result] = earlier;
  }

  const ir::EffectTable effects(program_);
  std::set<Place> needed;
  for (ir::Ids wanted = branch->arguments; !wanted.empty();) {
    const ir::Id id = wanted.back();
    wanted.pop_back();
    if (function.isConstant(id)) continue;
    if (!origins.contains(id)) return std::nullopt;
    if (!needed.insert(origins[id]).second) continue;
    const Node& node = *entries[origins[id]].node;
    // An `Item` may rely on a test that is left out to keep its index in range.
    bool standsAlone = !effects.of(function, node).isBarrier();
    ir::visitNode(node,
                  [&](const Node& inner) { standsAlone &= inner.op != Op::Item && !mayHaveATail(inner); });
    if (!standsAlone) return std::nullopt;
    wanted = ir::joined(std::move(wanted), ir::freeValues(function, node));
  }

  ir::Program made{program_.rules,
                   {{.values = function.values, .labels = function.labels}},
                   program_.folded,
                   program_.oracles};
  ir::Function& play = made.functions[0];
  for (const Place each : needed) play.body.nodes.push_back(*entries[each].node);
  ir::Builder builder(play, play.body.nodes, branch->span);
  Node test = builder.open(Op::If, branch->arguments, {});
  const std::size_t side = &branch->regions[0].nodes.back() == entries[place].node ? 0 : 1;
  test.regions[side].nodes.push_back(*entries[place].node);
  builder.into(test.regions[1 - side]).jump(Op::Exit, test.label, {});
  builder.add(std::move(test));
  builder.jump(Op::Exit, ir::functionLabel, {});
  return made;
}

}  // namespace oddsworth::balance

#include "ir/passes/staging.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "ir/passes/simplify.hpp"

namespace oddsworth::passes {
namespace {

// When a value is known, from the earliest.
enum class Known : std::uint8_t { Always, AtSetup, InPlay };

Node handOver(Ids given, Ids taken) {
  return {Op::Decide, {}, std::move(given), std::move(taken), {}, 0, MarkNumber(0)};
}

// For each function, the open knobs that it or its callees read.
std::vector<std::set<std::size_t>> findReaders(const Program& program, const std::vector<std::size_t>& open) {
  std::vector<std::set<std::size_t>> reads(program.functions.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (std::size_t f = reads.size(); f-- > 0;) {
      const std::size_t before = reads[f].size();
      visitNodes(program.functions[f].body, [&](const Node& node) {
        if (node.op == Op::Knob && std::ranges::count(open, node.site()) != 0) reads[f].insert(node.site());
        if (node.op == Op::Call && node.callee() != f)
          reads[f].insert(reads[node.callee()].begin(), reads[node.callee()].end());
      });
      changed |= reads[f].size() != before;
    }
  }
  return reads;
}

}  // namespace

void passKnobsDown(Program& program, const std::vector<std::size_t>& open) {
  const std::vector<std::set<std::size_t>> reads = findReaders(program, open);
  for (std::size_t f = 0; f < reads.size(); ++f) {
    Function& function = program.functions[f];
    std::map<std::size_t, Ids> values;
    Ids taken;
    for (const std::size_t knob : f == 0 ? open : std::vector(reads[f].begin(), reads[f].end())) {
      for (const Kind kind : program.rules->knobs[knob].type->slots)
        taken.push_back(values[knob].emplace_back(function.newValue(kind)));
    }
    const auto isOpen = [&](const Node& node) {
      return node.op == Op::Knob && reads[f].contains(node.site());
    };
    Renaming renaming;
    visitNodes(function.body, [&](Node& node) {
      for (std::size_t i = 0; isOpen(node) && i < node.results.size(); ++i)
        renaming[node.results[i]] = values[node.site()][i];
      if (node.op != Op::Call) return;
      for (const std::size_t knob : reads[node.callee()])
        node.arguments = joined(std::move(node.arguments), values[knob]);
    });
    eraseNodes(function.body, isOpen);
    renameArguments(function.body, renaming);
    if (f == 0) function.body.nodes.insert(function.body.nodes.begin(), handOver({}, taken));
    if (f != 0) function.body.parameters = joined(std::move(function.body.parameters), taken);
  }
}

std::vector<Slot> slotsOfKnobs(const KnobValues& knobs, const std::vector<std::size_t>& open) {
  std::vector<Slot> slots;
  for (const std::size_t knob : open) slots.insert(slots.end(), knobs[knob].begin(), knobs[knob].end());
  return slots;
}

Stages splitStages(const Program& program, const KnobValues& knobs, const std::vector<std::size_t>& open,
                   const RollPlaces* places, Preparer* preparer) {
  Program whole = program;
  passKnobsDown(whole, open);
  whole = rewrite(whole, {.knobs = &knobs, .places = places, .preparer = preparer, .inlinesLittle = true});
  const EffectTable effects(whole);
  Stages stages{whole, whole};
  const Function& source = whole.functions[0];
  Nodes& setup = stages.setup.functions[0].body.nodes = {source.body.nodes[0]};
  Nodes& play = stages.play.functions[0].body.nodes = {};

  std::vector<Known> known(source.values.size());
  for (const Id id : setup[0].results) known[id] = Known::AtSetup;
  Ids inputs;
  // After code that may not come back, a fault might never have been met.
  bool isSurelyReached = true;
  for (const Node& node : std::span(source.body.nodes).subspan(1)) {
    const Effects found = effects.of(source, node);
    const Ids reads = freeValues(source, node);
    const bool mayMove = !found.random && !found.isBarrier() && (traitsOf(node.op) & Leaves) == 0 &&
                         (isSurelyReached || found.isHarmless());
    Known when = mayMove ? Known::Always : Known::InPlay;
    for (const Id id : reads) when = std::max(when, known[id]);
    for (const Id id : node.results) known[id] = when;
    if (when != Known::InPlay) setup.push_back(node);
    if (when == Known::AtSetup) continue;
    play.push_back(node);
    isSurelyReached &= when == Known::Always || !(found.leaves || found.endless);
    for (const Id id : reads) {
      if (known[id] == Known::AtSetup && !contains(inputs, id)) inputs.push_back(id);
    }
  }
  setup.push_back(handOver(inputs, {}));
  setup.push_back({Op::Exit});
  play.insert(play.begin(), handOver({}, inputs));
  stages.setup = simplifyForMachine(stages.setup, {.preparer = preparer, .inlinesLittle = true});
  return stages;
}

}  // namespace oddsworth::passes

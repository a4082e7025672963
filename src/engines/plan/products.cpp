// Two rolls that are only multiplied become one stop. Followed a pair at a time, their products would land
// all over a table that is too large for the cache. The engine can instead make them in rising order.

#include "engines/plan/outlining.hpp"

namespace oddsworth::plan {
namespace {

bool isFactor(const Function& function, const EffectTable& effects, const Node& node) {
  if (!node.has(PlanRole::MaySummarise) || node.results.size() != 1) return false;
  const Effects own = effects.of(function, node);
  return !own.isBarrier() && !own.endless && freeValues(function, node).empty();
}

}  // namespace

void multiplyRolls(Program& program, Techniques& techniques) {
  if (!holdsAny(program, {Op::Multiply})) return;
  const EffectTable effects(program);
  std::vector<Function> factors;
  for (Function& function : program.functions) {
    const std::vector<std::uint32_t> uses = countUses(function);
    visitRegionsInsideOut(function.body, [&](Region& region) {
      Nodes& nodes = region.nodes;
      for (std::size_t i = 0; i + 2 < nodes.size(); ++i) {
        const Node& product = nodes[i + 2];
        if (product.op != Op::Multiply ||
            product.arguments != joined(nodes[i].results, nodes[i + 1].results) ||
            uses[product.arguments[0]] != 1 || uses[product.arguments[1]] != 1 ||
            !isFactor(function, effects, nodes[i]) || !isFactor(function, effects, nodes[i + 1]))
          continue;
        techniques.push_back({product.span, "is multiplied out in rising order"});
        Node stop = stopNode(StopKind::Product, product.span, {}, product.results,
                             program.functions.size() + factors.size());
        for (const Node* factor : {&nodes[i], &nodes[i + 1]})
          factors.push_back(functionOf(function, factor->regions[0].nodes, factor->label, {}, {Kind::Int}));
        nodes[i] = std::move(stop);
        const auto next = nodes.begin() + static_cast<std::ptrdiff_t>(i + 1);
        nodes.erase(next, next + 2);
      }
    });
  }
  std::ranges::move(factors, std::back_inserter(program.functions));
}

}  // namespace oddsworth::plan

#include <algorithm>
#include <unordered_set>

#include "passes/motion.hpp"
#include "passes/origins.hpp"

namespace oddsworth::passes {
namespace {

// In nodes. Most of a larger loop is in branches that few turns take.
constexpr std::size_t largestHoistedFrom = 128;

bool neverFails(Op op) {
  return (op >= Op::Min && op <= Op::Or) || (op >= Op::RealAbs && op <= Op::RealMax) ||
         (op >= Op::RealEqual && op <= Op::ToReal) || op == Op::Select || op == Op::Length;
}

class Hoister {
 public:
  Hoister(const Function& function, const SafeLookUps& safe, Nodes& before)
      : function_(function), safe_(safe), before_(before) {}

  void takeFrom(Region& region) {
    changing_.insert(region.parameters.begin(), region.parameters.end());
    for (Node& node : std::exchange(region.nodes, {})) {
      if (mayLeave(node)) {
        before_.push_back(std::move(node));
        continue;
      }
      if (node.op == Op::If) tests_.insert(node.label);
      // The region of a roll is left whole, so that its faces can be listed.
      if (isBranching(node) || isLoop(node)) {
        for (Region& inner : node.regions) takeFrom(inner);
      }
      changing_.insert(node.results.begin(), node.results.end());
      region.nodes.push_back(std::move(node));
    }
  }

 private:
  bool mayLeave(const Node& node) const {
    if (node.op == Op::Item) {
      const auto proof = safe_.find(node.results[0]);
      if (proof == safe_.end() || tests_.contains(proof->second)) return false;
    } else if (!neverFails(node.op)) {
      return false;
    }
    return function_.kind(node.results[0]) != Kind::List &&
           std::none_of(node.arguments.begin(), node.arguments.end(),
                        [&](Id id) { return changing_.contains(id); });
  }

  const Function& function_;
  const SafeLookUps& safe_;
  Nodes& before_;
  std::unordered_set<Id> changing_;
  std::unordered_set<Label> tests_;
};

// A test from outside a loop without which it finds nothing: `value`, or that `value` is above zero.
struct Hope {
  Id value = 0;
  std::optional<Op> aboveZero;
};

class HopeFinder {
 public:
  explicit HopeFinder(const Function& function) : function_(function), origins_(function) {}

  // Of a loop that gives back what it was given, unless one `If` ends it.
  std::optional<Hope> of(const Node& loop) const {
    const Ids start = part(loop.arguments, firstCarriedArgument(loop));
    const Node* exit = nullptr;
    for (const Node* jump : origins_.jumpsTo(loop.label)) {
      if (jump->op == Op::Exit ? std::exchange(exit, jump) != nullptr : jump->arguments != start)
        return std::nullopt;
    }
    for (const Node& test : loop.regions[0].nodes) {
      if (test.op == Op::If && &test.regions[0].nodes.back() == exit)
        return behind(test.arguments[0], origins_[loop.regions[0].parameters[0]].time);
    }
    return std::nullopt;
  }

 private:
  bool isNeverNegative(Id id) const {
    return origins_.madeBy(id, Op::Hypot) != nullptr || origins_.madeBy(id, Op::RealAbs) != nullptr ||
           origins_.madeBy(id, Op::Abs) != nullptr;
  }

  std::optional<Hope> behind(Id condition, std::uint32_t loopTime) const {
    const auto isOutside = [&](Id id) { return origins_[id].time < loopTime && !function_.isConstant(id); };
    if (isOutside(condition)) return Hope{condition};
    for (const Op op : {Op::Less, Op::RealLess}) {
      const Node* less = origins_.madeBy(condition, op);
      if (less != nullptr && isNeverNegative(less->arguments[0]) && isOutside(less->arguments[1]))
        return Hope{less->arguments[1], op};
    }
    // `a and b` needs both.
    const auto isFalse = [&](Id id) {
      return function_.isConstant(id) && function_.values[id].constant == 0;
    };
    Ids both;
    if (const Node* select = origins_.madeBy(condition, Op::Select)) {
      if (isFalse(select->arguments[2])) both = part(select->arguments, 0, 2);
    } else if (const Node* test = origins_.madeBy(condition, Op::If)) {
      const Ids arrivals = origins_.arrivals(condition).value_or(Ids{});
      const Node& otherwise = test->regions[1].nodes.back();
      if (arrivals.size() == 2 && origins_.jumpsTo(test->label)[1] == &otherwise &&
          origins_.jumpsTo(test->label)[0] == &test->regions[0].nodes.back() && isFalse(arrivals[1]))
        both = {test->arguments[0], arrivals[0]};
    }
    for (const Id each : both) {
      if (const std::optional<Hope> hope = behind(each, loopTime)) return hope;
    }
    return std::nullopt;
  }

  const Function& function_;
  const Origins origins_;
};

}  // namespace

void hoistFromLoops(Function& function, const SafeLookUps& safe) {
  visitRegionsInsideOut(function.body, [&](Region& region) {
    if (std::none_of(region.nodes.begin(), region.nodes.end(), isLoop)) return;
    for (Node& node : std::exchange(region.nodes, {})) {
      if (isLoop(node) && sizeOf(node.regions[0]) <= largestHoistedFrom)
        Hoister(function, safe, region.nodes).takeFrom(node.regions[0]);
      region.nodes.push_back(std::move(node));
    }
  });
}

void skipHopelessSearches(Function& function, const EffectTable& effects) {
  std::unordered_map<Label, Hope> hopes;
  const HopeFinder finder(function);
  visitNodes(function.body, [&](const Node& node) {
    if (node.op != Op::For) return;
    const std::optional<Hope> hope = finder.of(node);
    if (hope && effects.of(function, node) == Effects{}) hopes.emplace(node.label, *hope);
  });
  if (hopes.empty()) return;
  visitRegionsInsideOut(function.body, [&](Region& region) {
    for (Node& node : std::exchange(region.nodes, {})) {
      const auto found = node.op == Op::For ? hopes.find(node.label) : hopes.end();
      if (found == hopes.end()) {
        region.nodes.push_back(std::move(node));
        continue;
      }
      Builder build(function, region.nodes, node.span);
      const auto& [value, aboveZero] = found->second;
      const Id holds = aboveZero ? build.op(*aboveZero, {build.zero(function.kind(value)), value}) : value;
      const Ids results = std::exchange(node.results, build.valuesLike(node.results));
      const auto search = [&](Builder& inside) {
        inside.add(node);
        return node.results;
      };
      build.when(holds, search, part(node.arguments, firstCarriedArgument(node)));
      region.nodes.back().results = results;
    }
  });
}

}  // namespace oddsworth::passes

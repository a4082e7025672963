// A sum of independent normal rolls is normal. So a `normal` is not rolled where it is written, but passed on
// as its mean and variance, through sums, scalings, branches and loops. It is rolled when something else is
// done with it. A value that a play may use twice is rolled at once, since it is not independent of itself.

#include <cmath>

#include "engines/plan/outlining.hpp"
#include "support/values/arithmetic.hpp"

namespace oddsworth::plan {
namespace {

// Finds the Reals that some play uses more than once.
class Reuses {
 public:
  explicit Reuses(const Function& function)
      : function_(function),
        depths_(function.values.size()),
        isUsed_(function.values.size()),
        isReused_(function.values.size()),
        targets_(function.labels) {
    scan(function.body, 0);
  }

  bool has(Id id) const { return isReused_[id]; }

 private:
  struct Target {
    std::size_t usedBefore = 0;
    Ids usedInside;
  };

  void note(Id id) {
    if (!isUsed_[id]) used_.push_back(id);
    isUsed_[id] = true;
  }

  void scan(const Region& region, int depth) {
    const std::size_t usedBefore = used_.size();
    for (const Id id : region.parameters) depths_[id] = depth;
    for (const Node& node : region.nodes) {
      for (const Id id : node.arguments) {
        if (function_.kind(id) != Kind::Real) continue;
        if (isUsed_[id] || depths_[id] < depth) isReused_[id] = true;
        note(id);
      }
      for (const Id id : node.results) depths_[id] = depth;
      Target& target = targets_[node.label];
      if (isJump(node))
        target.usedInside = joined(std::move(target.usedInside), part(used_, target.usedBefore));
      if (node.regions.empty()) continue;
      target.usedBefore = used_.size();
      for (const Region& inner : node.regions)
        scan(inner, depth + ((ir::traitsOf(node.op) & ir::Repeats) != 0 ? 1 : 0));
      for (const Id id : target.usedInside) note(id);
    }
    for (; used_.size() > usedBefore; used_.pop_back()) isUsed_[used_.back()] = false;
  }

  const Function& function_;
  std::vector<int> depths_;  // In loops.
  Ids used_;                 // On the way to the node at hand.
  std::vector<bool> isUsed_;
  std::vector<bool> isReused_;
  std::vector<Target> targets_;
};

// In `if hit { total += damage }`, the total looks as if it were used twice. This makes that
// `total += if hit { damage } else { 0 }`.
void selectChanges(Function& function) {
  const std::vector<std::uint32_t> uses = countUses(function);
  visitRegionsInsideOut(function.body, [&](Region& region) {
    std::unordered_map<Id, std::size_t> sums;
    for (std::size_t i = 0; i < region.nodes.size(); ++i) {
      Node& node = region.nodes[i];
      if ((node.op == Op::RealAdd || node.op == Op::RealSubtract) && uses[node.results[0]] == 1)
        sums[node.results[0]] = i;
      for (std::size_t side = 1; node.op == Op::Select && side <= 2; ++side) {
        if (!sums.contains(node.arguments[side])) continue;
        Node& sum = region.nodes[sums[node.arguments[side]]];
        const Id total = node.arguments[3 - side];
        if (sum.arguments[0] != total) continue;
        // The sum moves down, and its place is taken by something harmless.
        const Id change = function.newValue(Kind::Real);
        const Id zero = function.constant(Kind::Real, 0);
        Node select = std::exchange(node, {sum.op, sum.span, {total, change}, node.results});
        select.arguments[side] = sum.arguments[1];
        select.arguments[3 - side] = zero;
        select.results = {change};
        sum.arguments = {zero, zero};
        insertNodes(region.nodes, i++, {std::move(select)});
        break;
      }
    }
  });
}

class CurveAdder {
 public:
  explicit CurveAdder(Function& function)
      : function_(function), reuses_(function), targets_(function.labels) {
    visitNodes(function.body, [&](const Node& node) {
      if (!isLoop(node) && !isBranching(node) && node.op != Op::SumOf) return;
      targets_[node.label] = {node.results, isLoop(node) ? carriedBy(node) : Ids{}};
    });
  }

  /// Changes nothing unless two rolls meet.
  bool run() {
    for (std::size_t before = SIZE_MAX; std::exchange(before, variances_.size()) != variances_.size();)
      visitNodes(function_.body, [&](const Node& node) { follow(node); });
    if (meet_) rewrite(function_.body);
    return meet_;
  }

 private:
  // What an `Exit` and an `Again` give their values to.
  struct Target {
    Ids results;
    Ids carried;
  };

  static Ids carriedBy(const Node& loop) {
    return part(loop.regions[0].parameters, firstCarriedParameter(loop));
  }
  static bool comparesReals(const Node& node) {
    return node.op == Op::RealLess || node.op == Op::RealLessEqual;
  }

  // A curve's own id holds its mean.
  bool isCurve(Id id) const { return variances_.contains(id); }
  bool isUnrolled(Id id) const { return isCurve(id) && !reuses_.has(id); }
  void makeCurve(Id id) {
    if (!isCurve(id)) variances_[id] = function_.newValue(Kind::Real);
  }
  Id varianceOf(Id id) { return isUnrolled(id) ? variances_[id] : function_.constant(Kind::Real, 0); }

  // The values that the node's last arguments become.
  const Ids& passedTo(const Node& node) const {
    static const Ids none;
    if (node.op == Op::Exit) return targets_[node.label].results;
    return node.op == Op::Again || isLoop(node) ? targets_[node.label].carried : none;
  }

  void follow(const Node& node) {
    const Ids& given = node.arguments;
    const Ids& targets = passedTo(node);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      if (isUnrolled(given[given.size() - targets.size() + i])) makeCurve(targets[i]);
      if (!isCounted(node) || !(isCurve(targets[i]) || isCurve(node.results[i]))) continue;
      makeCurve(targets[i]);
      makeCurve(node.results[i]);
    }
    const auto unrolled = std::ranges::count_if(given, [&](Id id) { return isUnrolled(id); });
    const bool adds = node.op == Op::RealAdd || node.op == Op::RealSubtract;
    if (node.op == Op::Normal || (node.op == Op::RealDivide && isUnrolled(given[0])) ||
        (unrolled > 0 && (adds || node.op == Op::RealMultiply || node.op == Op::Select)))
      makeCurve(node.results[0]);
    meet_ |= (unrolled == 2 && (adds || comparesReals(node))) ||
             (node.op == Op::SumOf && std::ranges::any_of(node.results, [&](Id id) { return isCurve(id); }));
  }

  static Id roll(Builder& build, Id mean, Id variance) {
    return build.op(Op::Normal, {mean, build.op(Op::Math, {variance}, Kind::Real, MathFunction::Sqrt)},
                    Kind::Real);
  }

  // Gives the curves among values that have just been defined their variances, and rolls those that are
  // reused.
  void define(Builder& build, const Ids& ids) {
    for (const Id id : ids) {
      if (isCurve(id) && reuses_.has(id)) rolled_[id] = roll(build, id, variances_[id]);
    }
  }

  Ids withVariances(Ids ids) {
    for (const Id id : Ids(ids)) {
      if (isCurve(id)) ids.push_back(variances_[id]);
    }
    return ids;
  }

  void rewrite(Region& region) {
    Nodes nodes = std::exchange(region.nodes, {});
    Builder start(function_, region.nodes, nodes[0].span);
    define(start, region.parameters);
    region.parameters = withVariances(region.parameters);
    for (Node& node : nodes) {
      Builder build(function_, region.nodes, node.span);
      const Ids results = node.results;
      for (Region& inner : node.regions) rewrite(inner);
      rewrite(build, std::move(node));
      define(build, results);
    }
  }

  void rewrite(Builder& build, Node node) {
    Ids& given = node.arguments;
    Ids variances;
    std::vector<bool> unrolled;
    for (Id& id : given) {
      variances.push_back(function_.kind(id) == Kind::Real ? varianceOf(id) : 0);
      unrolled.push_back(isUnrolled(id));
      if (rolled_.contains(id)) id = rolled_[id];
    }
    const auto rollAt = [&](std::size_t i) {
      if (unrolled[i]) given[i] = roll(build, given[i], variances[i]);
    };
    const auto setVariance = [&](Op op, Ids arguments) {
      build.add({op, node.span, std::move(arguments), {variances_[node.results[0]]}});
    };
    const Ids& targets = passedTo(node);
    if (isLoop(node) || isJump(node) || !node.regions.empty()) {
      const std::size_t first = given.size() - targets.size();
      for (std::size_t i = 0; i < first; ++i) rollAt(i);
      for (std::size_t i = 0; i < targets.size(); ++i) {
        if (isCurve(targets[i])) given.push_back(variances[first + i]);
      }
      node.results = withVariances(node.results);
    } else if (comparesReals(node) && unrolled[0] && unrolled[1]) {
      given[0] = roll(build, given[0], build.op(Op::RealAdd, variances, Kind::Real));
    } else if (node.results.size() != 1 || !isCurve(node.results[0])) {
      for (std::size_t i = 0; i < given.size(); ++i) rollAt(i);
    } else if (node.op == Op::Normal) {
      rollAt(1);
      // It stays only to refuse a negative sd.
      build.op(Op::Normal, {build.zero(Kind::Real), given[1]}, Kind::Real);
      setVariance(Op::RealAdd, {variances[0], build.op(Op::RealMultiply, {given[1], given[1]}, Kind::Real)});
      node.op = Op::RealAdd;
      node.attribute = {};
      given[1] = build.zero(Kind::Real);
    } else if (node.op == Op::Select) {
      setVariance(Op::Select, {given[0], variances[1], variances[2]});
    } else if (node.op == Op::RealAdd || node.op == Op::RealSubtract) {
      setVariance(Op::RealAdd, variances);
    } else {
      const std::size_t scale = unrolled[0] ? 1 : 0;
      rollAt(scale);
      setVariance(node.op,
                  {build.op(node.op, {variances[1 - scale], given[scale]}, Kind::Real), given[scale]});
    }
    build.add(std::move(node));
  }

  Function& function_;
  const Reuses reuses_;
  std::vector<Target> targets_;
  Renaming variances_;
  Renaming rolled_;
  bool meet_ = false;
};

// A variance is scaled by the square of a factor, and one that underflowed would pass for certainty.
bool mayVanishIfSquared(const ir::ValueInfo& value) {
  constexpr double tiny = 1e-30;
  return value.isConstant && value.kind == Kind::Real && toReal(value.constant) != 0 &&
         std::abs(toReal(value.constant)) < tiny;
}

}  // namespace

bool addBellCurves(Program& program, Techniques& techniques) {
  bool changed = false;
  for (Function& function : program.functions) {
    std::vector<Span> rolls;
    visitNodes(function.body, [&](const Node& node) {
      if (node.op == Op::Normal) rolls.push_back(node.span);
    });
    if (rolls.empty() || std::ranges::any_of(function.values, mayVanishIfSquared)) continue;
    Function added = function;
    selectChanges(added);
    if (!CurveAdder(added).run()) continue;
    function = std::move(added);
    for (const Span span : rolls)
      techniques.push_back({span, "is added to other bell curves by its mean and sd"});
    changed = true;
  }
  return changed;
}

}  // namespace oddsworth::plan

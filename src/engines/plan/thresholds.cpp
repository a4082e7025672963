// Saturation. Once a count has passed the last number that it is compared with, and cannot come back, all its
// values have the same future, and so have all hit points at or below zero. A loop then carries just one of
// them. The thresholds are found backwards from each use, much as liveness is. A number that is shown,
// multiplied or passed to a call keeps all its values, except those that a test keeps from getting there.

#include <fmt/core.h>

#include <algorithm>

#include "engines/plan/accumulators.hpp"
#include "engines/plan/intervals.hpp"
#include "support/base/pace.hpp"

namespace oddsworth::plan {
namespace {

constexpr int passesBeforeGivingWay = 4;
constexpr int mostPasses = 40;
// A number that is only added to is cheap to keep whole, beside the states, unless it has as few values as
// this.
constexpr double fewValues = 12;

// All values up to `low` have the same future, and so have all from `high` on.
struct Thresholds {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
};

// What one use asks of a value: the thresholds of `next`, moved, or else fixed ones.
struct Demand {
  Id value = 0;
  Interval reaches;  // No other value gets as far as this use, or makes a difference to it.
  std::optional<Id> next{};
  Thresholds shift{-HUGE_VAL, HUGE_VAL};
  bool flips = false;  // `next` falls as the value rises.
};

// A variable of a loop, as the turns that go round see it.
struct Carried {
  Interval atStart{HUGE_VAL, -HUGE_VAL};
  Interval atEnd{HUGE_VAL, -HUGE_VAL};
  std::optional<double> floor{};
  std::optional<double> ceiling{};
};

class Saturator {
 public:
  Saturator(const ir::Rules& rules, Function& function, const EffectTable& effects, Techniques& techniques)
      : rules_(rules),
        function_(function),
        effects_(effects),
        techniques_(techniques),
        owners_(function.labels),
        thresholds_(function.values.size()) {}

  std::set<std::string> run(bool keepsTotals) {
    keepsTotals_ = keepsTotals;
    const auto note = [this](const Node& node, const IntervalOf& of) { noteDemands(node, of); };
    if (!visitWithIntervals(function_, note) || !findThresholds()) return {};
    chooseIn(function_.body, false);
    const auto goesRound = [&](const Node& node) {
      return node.op == Op::Again && capped_.contains(node.label);
    };
    expandNodes(function_, function_.body, goesRound, [&](Builder& build, Node& again) {
      for (const auto& [position, parameter] : capped_.at(again.label)) {
        const Carried& carried = carried_.at(parameter);
        Id& value = again.arguments[position];
        for (const auto& [op, limit] : {std::pair(Op::Max, carried.floor), {Op::Min, carried.ceiling}}) {
          if (!limit) continue;
          value = build.op(op, {value, build.whole(static_cast<Slot>(*limit))});
          function_.values[value].name = function_.values[parameter].name;
        }
      }
      build.add(std::move(again));
    });
    return std::move(names_);
  }

 private:
  static Id parameterOf(const Node& loop, std::size_t position) {
    return loop.regions[0].parameters[firstCarriedParameter(loop) + position];
  }

  void noteDemands(const Node& node, const IntervalOf& of) {
    if (isLoop(node) || isBranching(node)) owners_[node.label] = &node;
    const Node* target = isJump(node) ? owners_[node.label] : nullptr;
    const auto passOn = [&](Id from, Id to) { demands_.push_back({from, of(from), to, {0, 0}}); };
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const Id value = node.arguments[i];
      if (function_.kind(value) != Kind::Int) continue;
      if (target != nullptr && node.op == Op::Exit) {
        passOn(value, target->results[i]);
      } else if (target != nullptr) {
        const Id parameter = parameterOf(*target, i);
        passOn(value, parameter);
        Carried& carried = carried_[parameter];
        for (const auto& [known, id] : {std::pair(&carried.atStart, parameter), {&carried.atEnd, value}})
          *known = {std::min(known->low, of(id).low), std::max(known->high, of(id).high)};
      } else if (isLoop(node) && i >= firstCarriedArgument(node)) {
        const std::size_t position = i - firstCarriedArgument(node);
        passOn(value, parameterOf(node, position));
        if (isCounted(node)) passOn(parameterOf(node, position), node.results[position]);
      } else if (node.op == Op::Select && i > 0) {
        passOn(value, node.results[0]);
      } else {
        demands_.push_back(demandOf(node, i, of));
      }
    }
  }

  static Demand demandOf(const Node& node, std::size_t position, const IntervalOf& of) {
    Demand made{node.arguments[position], of(node.arguments[position])};
    if (familyOf(node.op) != OpFamily::Int || node.arguments.size() != 2) return made;
    const Interval other = of(node.arguments[1 - position]);
    if (isComparison(node.op)) {
      // Whether being equal gives the same answer as being less, or as being more.
      const bool likeLess = node.op == (position == 0 ? Op::LessEqual : Op::Less);
      const bool likeMore = node.op == (position == 0 ? Op::Less : Op::LessEqual);
      made.shift = {other.low - (likeLess ? 0 : 1), other.high + (likeMore ? 0 : 1)};
      return made;
    }
    if (!isOneOf(node.op, {Op::Add, Op::Subtract, Op::Min, Op::Max})) return made;
    made.next = node.results[0];
    made.shift = {0, 0};
    made.flips = node.op == Op::Subtract && position == 1;
    if (node.op == Op::Add) made.shift = {-other.high, -other.low};
    if (node.op == Op::Subtract) made.shift = {other.low, other.high};
    if (node.op == Op::Max) made.reaches.low = std::max(made.reaches.low, other.low + 1);
    if (node.op == Op::Min) made.reaches.high = std::min(made.reaches.high, other.high - 1);
    return made;
  }

  bool findThresholds() {
    const auto moved = [](double threshold, double by) {
      return std::isinf(threshold) ? threshold : threshold + by;
    };
    for (int pass = 0; pass < mostPasses; ++pass) {
      countWork(demands_.size());
      bool changed = false;
      for (auto demand = demands_.rbegin(); demand != demands_.rend(); ++demand) {
        Thresholds asked = demand->next ? thresholds_[*demand->next] : Thresholds{0, 0};
        if (demand->flips) asked = {-asked.high, -asked.low};
        asked = {moved(asked.low, demand->shift.low), moved(asked.high, demand->shift.high)};
        Thresholds& known = thresholds_[demand->value];
        // A threshold that keeps moving belongs to a number that can come back from beyond it.
        if (pass >= passesBeforeGivingWay && demand->shift.low < 0 && asked.low < known.low)
          asked.low = -HUGE_VAL;
        if (pass >= passesBeforeGivingWay && demand->shift.high > 0 && asked.high > known.high)
          asked.high = HUGE_VAL;
        asked = {std::max(asked.low, demand->reaches.low - 1),
                 std::min(asked.high, demand->reaches.high + 1)};
        changed |= asked.low < known.low || asked.high > known.high;
        known = {std::min(known.low, asked.low), std::max(known.high, asked.high)};
      }
      if (!changed) return true;
    }
    return false;
  }

  // Sets the variable's floor and ceiling, and returns how many values it then has.
  double limit(Id parameter) {
    Carried& carried = carried_[parameter];
    const Interval end = carried.atEnd;
    const auto [low, high] = thresholds_[parameter];
    // Nothing is gained where the loop ends as soon as the threshold is reached. A new value must be one that
    // the intervals have allowed for.
    if (std::isfinite(low) && carried.atStart.low <= low && end.low < std::min(low, end.high))
      carried.floor = std::min(low, end.high);
    if (std::isfinite(high) && carried.atStart.high >= high && end.high > std::max(high, end.low))
      carried.ceiling = std::max(high, end.low);
    return carried.ceiling.value_or(end.high) - carried.floor.value_or(end.low) + 1;
  }

  void chooseIn(const Region& region, bool repeats) {
    for (const Node& node : region.nodes) {
      if (node.op == Op::Loop || node.op == Op::For) choose(node, repeats);
      for (const Region& inner : node.regions) chooseIn(inner, repeats || isLoop(node));
    }
  }

  void choose(const Node& loop, bool repeats) {
    std::vector<double> values(carriedCount(loop));
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!carried_.contains(parameterOf(loop, i))) continue;
      values[i] = limit(parameterOf(loop, i));
      if (const Carried& carried = carried_[parameterOf(loop, i)]; carried.floor || carried.ceiling)
        positions.push_back(i);
    }
    if (positions.empty()) return;
    if (const Effects effects = effects_.of(function_, loop); !effects.random && !effects.chooses) return;

    // A limit would keep an inner loop from being worked out once for every starting value, and an outer one
    // from keeping its widest total beside its states.
    const Accumulators accumulators(loop);
    std::optional<std::size_t> widest;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == 0 || !accumulators.ofCarried(i, Accumulators::addsInts)) continue;
      if (repeats) std::erase(positions, i);
      if (values[i] > (widest ? values[*widest] : fewValues)) widest = i;
    }
    if (widest && keepsTotals_) std::erase(positions, *widest);
    for (const std::size_t position : positions) {
      capped_[loop.label].emplace_back(position, parameterOf(loop, position));
      explain(loop, parameterOf(loop, position));
    }
  }

  void explain(const Node& loop, Id parameter) {
    const std::string& name = rules_.names[function_.values[parameter].name];
    const Carried& carried = carried_.at(parameter);
    for (const auto& [side, limit] : {std::pair("less", carried.floor), {"more", carried.ceiling}}) {
      if (!limit || name.empty()) continue;
      names_.insert(name);
      techniques_.push_back(
          {loop.span, fmt::format("takes {} or {} in `{}` as one value, since the rules treat them alike",
                                  static_cast<Slot>(*limit), side, name)});
    }
  }

  const ir::Rules& rules_;
  Function& function_;
  const EffectTable& effects_;
  Techniques& techniques_;
  std::vector<const Node*> owners_;  // By label.
  bool keepsTotals_ = false;
  std::set<std::string> names_;
  std::vector<Demand> demands_;
  std::vector<Thresholds> thresholds_;
  std::unordered_map<Id, Carried> carried_;                                    // By parameter.
  std::unordered_map<Label, std::vector<std::pair<std::size_t, Id>>> capped_;  // Positions and parameters.
};

}  // namespace

std::set<std::string> stopAtThresholds(Program& program, Tactics tactics, Techniques& techniques) {
  const auto mayCount = [](const Node& node) {
    return (node.op == Op::Loop || node.op == Op::For) && carriedCount(node) != 0;
  };
  std::optional<EffectTable> effects;
  std::set<std::string> names;
  for (Function& function : program.functions) {
    if (!anyNode(function.body, mayCount)) continue;
    if (!effects) effects.emplace(program);
    const bool keepsTotals = tactics.totals && (!tactics.forSolver || &function != program.functions.data());
    names.merge(Saturator(*program.rules, function, *effects, techniques).run(keepsTotals));
  }
  return names;
}

}  // namespace oddsworth::plan

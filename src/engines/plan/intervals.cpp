#include "engines/plan/intervals.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "support/base/pace.hpp"

namespace oddsworth::plan {
namespace {

constexpr double largestBound = 0x1p40;
constexpr int sweepsBeforeWidening = 2;
constexpr int mostSweeps = 40;
constexpr std::size_t mostFacts = 16;

constexpr Interval noNumber{HUGE_VAL, -HUGE_VAL};
constexpr Interval anyCount{0, HUGE_VAL};
constexpr Interval anyBool{0, 1};

Interval hullOf(Interval a, Interval b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }
Interval overlapOf(Interval a, Interval b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

Interval productOf(Interval a, Interval b) {
  Interval made = noNumber;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double product = x == 0 || y == 0 ? 0 : x * y;
      made = hullOf(made, {product, product});
    }
  }
  return made;
}

class IntervalFinder {
 public:
  explicit IntervalFinder(const Function& function)
      : function_(function),
        anywhere_(function.values.size(), noNumber),
        here_(function.values.size()),
        implied_(function.values.size()),
        open_(function.labels) {
    for (Id id = 0; id < function.values.size(); ++id) {
      if (function.isConstant(id)) allow(id, ofSlot(function.kind(id), function.values[id].constant));
    }
    for (const Id id : function.body.parameters) allow(id, {});
  }

  bool run(const std::function<void(const Node&, const IntervalOf&)>& visit) {
    for (; std::exchange(changed_, false) || sweeps_ == 0; ++sweeps_) {
      if (sweeps_ == mostSweeps || isHuge_) return false;
      scan(function_.body);
    }
    visit_ = &visit;
    scan(function_.body);
    return true;
  }

 private:
  struct Fact {
    Id id = 0;
    Interval interval;
  };
  using Facts = std::vector<Fact>;
  /// What holds on each of the ways to somewhere, or nothing while there is no way.
  using Common = std::optional<Facts>;

  // A node that is being scanned.
  struct Open {
    const Node* node = nullptr;
    std::size_t factsBefore = 0;
    Common atExits{};
  };

  Interval of(Id id) const { return overlapOf(anywhere_[id], here_[id]); }

  Interval ofSlot(Kind kind, Slot slot) {
    if (kind == Kind::List) return ofItems(*toList(slot), 0, toList(slot)->stride);
    const double value = kind == Kind::Int ? static_cast<double>(slot) : 0;
    return {value, value};
  }

  Interval ofItems(const List& list, std::size_t first, std::size_t end) {
    if (list.length == 0 || first == end) return {0, 0};
    const auto [entry, isNew] = lists_.try_emplace({&list, first, end}, noNumber);
    for (std::size_t i = 0; isNew && i < list.length; ++i) {
      for (std::size_t slot = first; slot < end; ++slot)
        entry->second = hullOf(entry->second, ofSlot(list.layout->kinds[slot], list.item(i)[slot]));
    }
    return entry->second;
  }

  void allow(Id id, Interval more, bool widens = false) {
    // A Real counts as 0, so that it spoils nothing that is known of the Ints beside it in a list.
    if (function_.kind(id) == Kind::Real) more = {0, 0};
    Interval& known = anywhere_[id];
    if (more.isEmpty() || hullOf(known, more) == known) return;
    for (const double end : {more.low, more.high})
      isHuge_ |= std::isfinite(end) && std::abs(end) > largestBound;
    if (widens && more.low < known.low) more.low = more.low >= 0 ? 0 : -HUGE_VAL;
    if (widens && more.high > known.high) more.high = more.high <= 1 ? 1 : HUGE_VAL;
    known = hullOf(known, more);
    changed_ = true;
  }

  void assume(const Common& facts) {
    if (!facts) return;
    for (const Fact& fact : *facts) {
      if (function_.isConstant(fact.id)) continue;
      undone_.push_back({fact.id, here_[fact.id]});
      here_[fact.id] = overlapOf(here_[fact.id], fact.interval);
    }
  }

  void forgetSince(std::size_t count) {
    for (; undone_.size() > count; undone_.pop_back()) here_[undone_.back().id] = undone_.back().interval;
  }

  // Adds one more way to `common`: this one, with what has been learned since there were `count` facts.
  void meet(Common& common, std::size_t count) const {
    if (common) {
      for (Fact& fact : *common) fact.interval = hullOf(fact.interval, here_[fact.id]);
      std::erase_if(*common, [](const Fact& fact) { return fact.interval == Interval{}; });
      return;
    }
    common.emplace();
    for (std::size_t i = undone_.size(); i > count && common->size() < mostFacts; --i)
      common->push_back({undone_[i - 1].id, here_[undone_[i - 1].id]});
  }

  void scan(const Region& region) {
    countWork(region.nodes.size());
    const std::size_t before = undone_.size();
    for (const Node& node : region.nodes) {
      if (std::ranges::any_of(node.arguments, [&](Id id) { return of(id).isEmpty(); })) break;
      if (visit_ != nullptr) (*visit_)(node, [this](Id id) { return of(id); });
      if (!node.regions.empty()) {
        enter(node);
      } else if (isJump(node)) {
        jump(node);
      } else if (!node.results.empty()) {
        const Interval made = resultOf(node);
        for (const Id id : node.results) allow(id, made);
        learnFrom(node);
      }
    }
    forgetSince(before);
  }

  void enter(const Node& node) {
    open_[node.label] = {&node, undone_.size()};
    const Ids& parameters = node.regions[0].parameters;
    const std::size_t fixed = isLoop(node) ? firstCarriedParameter(node) : parameters.size();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (i >= fixed) {
        allow(parameters[i], of(node.arguments[firstCarriedArgument(node) + i - fixed]));
        if (isCounted(node)) allow(node.results[i - fixed], of(parameters[i]));
      } else if (node.op == Op::For) {
        allow(parameters[i], hullOf(of(node.arguments[0]), of(node.arguments[1])));
      } else {
        allow(parameters[i],
              hullOf(anyCount,
                     ofAll(node.op == Op::Groups ? part(node.arguments, 0, node.pools()) : node.arguments)));
      }
    }
    for (const Id id : node.results) {
      implied_[id] = {};
      if (node.op == Op::Choose) allow(id, of(node.arguments[0]));
      if (!isLoop(node) && !isBranching(node) && node.op != Op::Choose)
        allow(id, function_.kind(id) == Kind::List ? anyCount : ofNoDice(node));
    }
    for (std::size_t arm = 0; arm < node.regions.size(); ++arm) {
      if (node.op == Op::If) assume(implied_[node.arguments[0]][1 - arm]);
      scan(node.regions[arm]);
      forgetSince(open_[node.label].factsBefore);
    }
    assume(open_[node.label].atExits);
  }

  Interval diceOf(const Node& sum) const {
    return sum.op == Op::SumOf ? overlapOf(of(sum.arguments[0]), anyCount) : anyCount;
  }
  Interval ofNoDice(const Node& sum) const { return diceOf(sum).low == 0 ? Interval{0, 0} : noNumber; }

  void jump(const Node& node) {
    if (node.label == functionLabel) return;
    Open& open = open_[node.label];
    const Node& target = *open.node;
    if (isBranching(target)) meet(open.atExits, open.factsBefore);
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const Interval given = of(node.arguments[i]);
      if (node.op == Op::Again) {
        allow(target.regions[0].parameters[firstCarriedParameter(target) + i], given,
              sweeps_ >= sweepsBeforeWidening);
      } else if (target.op == Op::SumOf || target.op == Op::SumBy) {
        if (!diceOf(target).isEmpty()) allow(target.results[i], productOf(diceOf(target), given));
      } else if (target.op == Op::Rolls || target.op == Op::Map) {
        allow(target.results[0], given);
      } else if (i < target.results.size()) {
        allow(target.results[i], given);
      }
      if (!isBranching(target)) continue;
      // So `a and b`, which is an `If`, implies all that each of them does. Only Bools are ever tested.
      for (const std::size_t truth : {0U, 1U}) {
        if (given == Interval{1.0 - static_cast<double>(truth), 1.0 - static_cast<double>(truth)}) continue;
        const std::size_t before = undone_.size();
        assume(implied_[node.arguments[i]][truth]);
        meet(implied_[target.results[i]][truth], open.factsBefore);
        forgetSince(before);
      }
    }
  }

  void learnFrom(const Node& node) {
    if (node.arguments.empty()) return;
    const Id a = node.arguments.front();
    const Id b = node.arguments.back();
    const auto below = [&](Id less, Id more, double gap) {
      return Facts{{less, {-HUGE_VAL, of(more).high - gap}}, {more, {of(less).low + gap, HUGE_VAL}}};
    };
    auto& [ifNot, ifSo] = implied_[node.results[0]];
    if (node.op == Op::Less || node.op == Op::LessEqual) {
      ifSo = below(a, b, node.op == Op::Less ? 1 : 0);
      ifNot = below(b, a, node.op == Op::Less ? 0 : 1);
    } else if (node.op == Op::Equal || node.op == Op::NotEqual) {
      (node.op == Op::Equal ? ifSo : ifNot) = Facts{{a, of(b)}, {b, of(a)}};
    } else if (node.op == Op::Not) {
      ifSo = implied_[a][0];
      ifNot = implied_[a][1];
    }
  }

  Interval ofAll(const Ids& ids) const {
    Interval all = ids.empty() ? Interval{0, 0} : noNumber;
    for (const Id id : ids) all = hullOf(all, of(id));
    return all;
  }

  Interval resultOf(const Node& node) {
    const Ids& in = node.arguments;
    const Interval a = in.empty() ? Interval{} : of(in.front());
    const Interval b = in.empty() ? Interval{} : of(in.back());
    switch (node.op) {
      case Op::Add: return {a.low + b.low, a.high + b.high};
      case Op::Subtract: return {a.low - b.high, a.high - b.low};
      case Op::Multiply: return productOf(a, b);
      case Op::FloorDivide: return b.low >= 0 ? hullOf(a, {0, 0}) : Interval{};
      case Op::Remainder: return b.low >= 0 ? Interval{0, b.high} : Interval{};
      case Op::Abs: return {0, std::max(-a.low, a.high)};
      case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
      case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
      case Op::Select: return hullOf(of(in[1]), b);
      case Op::Die: return {1, std::max(1.0, a.high)};
      case Op::Length:
      case Op::PoolCount:
      case Op::PoolSize: return anyCount;
      case Op::Get:
      case Op::Item: {
        const List* table = constantList(function_, in[0]);
        return table != nullptr ? ofItems(*table, node.slot(), node.slot() + 1) : a;
      }
      case Op::Pick: return a;
      case Op::DrawOne:
      case Op::Draw:
      case Op::PoolAdd:
      case Op::PoolPlus: return hullOf(ofAll(in), anyCount);
      case Op::Stop: return isOneOf(kindOf(node), {StopKind::Split, StopKind::Deal}) ? anyCount : Interval{};
      default: break;
    }
    if (familyOf(node.op) == OpFamily::List) return ofAll(in);
    const bool isBool =
        isComparison(node.op) || isOneOf(node.op, {Op::Not, Op::And, Op::Or, Op::Chance, Op::RealEqual,
                                                   Op::RealLess, Op::RealLessEqual});
    return isBool ? anyBool : Interval{};
  }

  const Function& function_;
  std::vector<Interval> anywhere_;
  std::vector<Interval> here_;                  // From the tests on the way here alone.
  Facts undone_;                                // What `here_` was before each of those.
  std::vector<std::array<Common, 2>> implied_;  // By a Bool's being false, and true.
  std::vector<Open> open_;                      // By label.
  std::map<std::tuple<const List*, std::size_t, std::size_t>, Interval> lists_;
  const std::function<void(const Node&, const IntervalOf&)>* visit_ = nullptr;
  int sweeps_ = 0;
  bool changed_ = false;
  bool isHuge_ = false;
};

}  // namespace

bool visitWithIntervals(const Function& function,
                        const std::function<void(const Node&, const IntervalOf&)>& visit) {
  return IntervalFinder(function).run(visit);
}

}  // namespace oddsworth::plan

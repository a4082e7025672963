#include "engines/solve/backward_induction.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engines/solve/circuit.hpp"
#include "engines/solve/unfold.hpp"

namespace oddsworth::solve {
namespace {

using game::Game;
using game::Subgame;

constexpr double worthShifting = 4;
constexpr std::size_t unfoldedEdgesPerUnit = 256;
constexpr std::size_t nodesBetweenReports = 1 << 12;
constexpr std::uint32_t outside = Circuit::outside;

// Chances add up to 1, so a value can be worked out as its distance from any base. The rounding is then a
// share of that distance, and not of a total that has grown over thousands of turns.
template <class W>
class Solver {
 public:
  Solver(const Game& game, const Subgame& play, bool mustEnd, const Budget& budget, math::Meter& meter)
      : game_(game),
        play_(play),
        mustEnd_(mustEnd),
        budget_(budget),
        meter_(meter),
        known_(play_.nodes),
        circuit_(game, meter) {
    found_.terminations.assign(play_.nodes, Ends);
    found_.terminations[Subgame::stuck] = MayNotEnd;
    found_.picks.resize(play_.nodes);
  }

  Values run() {
    const std::uint32_t height = solveAll();
    found_.values.reserve(play_.nodes);
    for (const Known& known : known_) found_.values.push_back(math::approximate(known.value));
    const double inLast = std::abs(found_.values[0]) * rounding * 2;
    found_.error = math::isFraction<W> ? 0 : known_[0].error + inLast;
    found_.steps = height;
    if constexpr (math::isFraction<W>) {
      if (game_.cut == 0) found_.fraction = known_[0].value.text();
    }
    return std::move(found_);
  }

  /// After `run`: the most by which a node's value is off.
  double errorAt(std::uint32_t node) const { return known_[node].error + std::abs(known_[node].tail); }

 private:
  using Members = std::span<const std::uint32_t>;

  // Kept together, as the time goes on fetching them.
  struct Known {
    W value = math::ratio<W>(0, 1);
    double tail = 0;                // What rounding that to a double left over.
    double error = 0;               // The most by which the two together are off.
    std::uint32_t local = outside;  // The node's number in the cycle at hand.
  };

  struct Step {
    std::uint32_t height = 0;
    std::uint32_t subgame = 0;  // Of a subgame that is a component by itself.
    std::uint32_t end = 0;      // Among the components.
  };

  // Returns the most steps in a play, if a tail was cut.
  std::uint32_t solveAll() {
    const math::Components components(play_, math::Components::Search::FromLast);
    if (game_.cut == 0 && !isWorthBatching()) {
      for (std::uint32_t end = play_.nodes; end > 0;) {
        const Members members = components.endingAt(end);
        for (std::size_t i = 0; i < members.size(); ++i) prefetch(components, --end);
        if (play_.turns[members[0]] != Turn::Leaf) solve(members, subgameOf(members));
        flush();
      }
      return 0;
    }
    std::uint32_t height = 0;
    for (const Step& step : stepsOf(components)) {
      if (step.height != height || step.subgame != batchSubgame_ || batch_.size() == Lanes::count) flush();
      height = step.height;
      solve(components.endingAt(step.end), step.subgame);
    }
    flush();
    return height;
  }

  // The order jumps about in memory, so each thing is asked for a few nodes before the one that it leads to.
  void prefetch(const math::Components& components, std::uint32_t position) const {
    constexpr std::uint32_t ahead = 8;
    if (position < 3 * ahead) return;
    const std::uint32_t farthest = components.nodeAt(position - 3 * ahead);
    components.prefetch(farthest);
    __builtin_prefetch(&play_.firstEdges[farthest]);
    __builtin_prefetch(&play_.turns[farthest]);
    __builtin_prefetch(&play_.details[farthest]);
    __builtin_prefetch(&known_[farthest]);
    const std::uint32_t first = play_.firstEdges[components.nodeAt(position - 2 * ahead)];
    __builtin_prefetch(play_.targets.data() + first);
    play_.rewards.prefetch(first);
    const std::uint32_t soon = components.nodeAt(position - ahead);
    for (std::uint32_t edge = play_.firstEdges[soon]; edge < play_.firstEdges[soon + 1]; ++edge)
      __builtin_prefetch(&known_[play_.targets[edge]]);
  }

  // Taking subgames together means sorting the nodes, and then jumping about among them.
  bool isWorthBatching() const {
    std::uint64_t inside = 0;
    for (std::uint32_t node = 0; node < play_.nodes; ++node) {
      if (play_.turns[node] == Turn::Subgame) inside += game_.subgames[play_.details[node]].unfoldedEdges;
    }
    return inside > play_.targets.size();
  }

  std::uint32_t subgameOf(Members members) const {
    return members.size() == 1 && play_.turns[members[0]] == Turn::Subgame ? play_.details[members[0]] : 0;
  }

  void solve(Members members, std::uint32_t subgame) {
    if (members.size() > 1 || !isPlain(members[0])) {
      if (!solveAround(members)) solveTogether(members);
    } else if (subgame != 0) {
      batchSubgame_ = subgame;
      batch_.push_back(members[0]);
    } else {
      solveAlone(members[0]);
    }
    if ((done_ + members.size()) / nodesBetweenReports != done_ / nodesBetweenReports &&
        &play_ == &game_.subgames[0])
      budget_.report({"states", done_, play_.nodes});
    done_ += members.size();
  }

  W asWeight(double reward) const {
    if constexpr (math::isFraction<W>) {
      return asFraction(reward, game_.outline.early.denominator);
    } else {
      return reward;
    }
  }

  // No component needs another of the same height, so those with the same subgame can be taken together.
  Vector<Step> stepsOf(const math::Components& components) const {
    Vector<std::uint32_t> heights(play_.nodes);
    Vector<Step> steps;
    for (std::uint32_t end = play_.nodes; end > 0;) {
      const Members members = components.endingAt(end);
      Step step{0, subgameOf(members), end};
      end -= static_cast<std::uint32_t>(members.size());
      if (play_.turns[members[0]] == Turn::Leaf) continue;
      for (const std::uint32_t node : members) {
        for (std::uint32_t edge = play_.firstEdges[node]; edge < play_.firstEdges[node + 1]; ++edge) {
          step.height = std::max(step.height, heights[play_.targets[edge]] + 1);
        }
      }
      for (const std::uint32_t node : members) heights[node] = step.height;
      steps.push_back(step);
    }
    std::stable_sort(steps.begin(), steps.end(), [](const Step& a, const Step& b) {
      return a.height != b.height ? a.height < b.height : a.subgame < b.subgame;
    });
    return steps;
  }

  bool isPlain(std::uint32_t node) const {
    return std::all_of(play_.targets.data() + play_.firstEdges[node],
                       play_.targets.data() + play_.firstEdges[node + 1],
                       [&](std::uint32_t to) { return to != node && ends(to); });
  }

  bool ends(std::uint32_t node) const {
    return (!anyEndless_ && node != Subgame::stuck) || found_.terminations[node] == Ends;
  }

  [[gnu::always_inline]] W reached(std::uint32_t edge) const {
    W value = known_[play_.targets[edge]].value;
    if (!play_.rewards.empty()) value += asWeight(play_.rewards[edge]);
    return value;
  }

  // How far the value by way of an edge is beyond `base`.
  [[gnu::always_inline]] W beyond(double base, std::uint32_t edge) const {
    if constexpr (math::isFraction<W>) {
      return reached(edge);
    } else {
      const std::uint32_t to = play_.targets[edge];
      // Knuth's two-sum, which also gives exactly what was lost to rounding.
      const auto [sum, lost] = sumOf(known_[to].value, play_.reward(edge));
      return (sum - base) + (lost + known_[to].tail);
    }
  }

  static std::pair<double, double> sumOf(double a, double b) {
    const double sum = a + b;
    const double ofB = sum - a;
    return {sum, (a - (sum - ofB)) + (b - ofB)};
  }

  void setValue(std::uint32_t node, double base, W distance) {
    if constexpr (math::isFraction<W>) {
      known_[node].value = std::move(distance);
    } else {
      std::tie(known_[node].value, known_[node].tail) = sumOf(base, distance);
    }
  }

  // The least and the most of what lies beyond some nodes.
  struct Spread {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;

    // The base is never further from a value than 0 is, so a tiny chance keeps all its digits.
    double base() const { return low > high ? 0 : std::clamp(0.0, low, high); }
    double width() const { return std::max(high - base(), base() - low); }
    // In a cycle, the base is only used where it keeps many digits.
    double shift() const { return std::abs(base()) > worthShifting * std::max(1.0, width()) ? base() : 0; }
  };

  Spread spreadAfter(Members nodes) const {
    Spread spread;
    for (const std::uint32_t node : nodes) {
      for (std::uint32_t edge = play_.firstEdges[node]; edge < play_.firstEdges[node + 1]; ++edge) {
        if (known_[play_.targets[edge]].local != outside) continue;
        const double there = math::approximate(reached(edge));
        spread = {std::min(spread.low, there), std::max(spread.high, there)};
      }
    }
    return spread;
  }

  // Picks the earliest of the best options, and returns what the best is worth.
  W pickAt(std::uint32_t node) {
    const std::uint32_t first = play_.firstEdges[node];
    const int side = play_.turns[node] == Turn::First ? 1 : -1;
    W value = reached(first);
    for (std::uint32_t edge = first + 1; edge < play_.firstEdges[node + 1]; ++edge) {
      if (const W there = reached(edge); compare(there, value, 0) == side) value = there;
    }
    const auto isBest = [&](const W& there) {
      return math::isFraction<W> ? compare(there, value, 0) == 0
                                 : areTied(math::approximate(there), math::approximate(value));
    };
    std::uint32_t& pick = found_.picks[node] = first;
    while (!isBest(reached(pick))) ++pick;
    return value;
  }

  void solveAlone(std::uint32_t node) {
    const std::uint32_t first = play_.firstEdges[node];
    const std::uint32_t end = play_.firstEdges[node + 1];
    meter_.spend(1 + (end - first) / 8);
    double error = 0;
    W value = asWeight(0);
    if (play_.turns[node] == Turn::Chance) {
      const double* chances = game_.chances.data() + play_.details[node];
      double base = 0;
      if constexpr (!math::isFraction<W>) {
        for (std::uint32_t edge = first; edge < end; ++edge) base += chances[edge - first] * reached(edge);
      }
      for (std::uint32_t edge = first; edge < end; ++edge) {
        const W there = beyond(base, edge);
        math::addProduct(value, game::chanceAt<W>(game_, play_.details[node] + edge - first), there);
        const double own = std::abs(math::approximate(there)) * rounding * (roundingsInARoll + (end - first));
        error += chances[edge - first] * (known_[play_.targets[edge]].error + own);
      }
      known_[node].error = error;
      return setValue(node, base, std::move(value));
    }
    const int side = play_.turns[node] == Turn::First ? 1 : -1;
    const double base = math::approximate(pickAt(node));
    const std::uint32_t pick = found_.picks[node];
    value = beyond(base, pick);
    for (std::uint32_t edge = first; !math::isFraction<W> && edge < end; ++edge) {
      if (const W there = beyond(base, edge); compare(there, value, 0) == side) value = there;
    }
    // An option that falls short by more than its own error cannot be the best.
    for (std::uint32_t edge = first; !math::isFraction<W> && edge < end; ++edge)
      error = std::max(
          error, known_[play_.targets[edge]].error - std::abs(math::approximate(beyond(base, edge) - value)));
    known_[node].error = error + 4 * std::abs(base) * rounding * rounding;
    setValue(node, base, std::move(value));
  }

  double errorAfter(std::uint32_t node) const {
    double error = 0;
    for (std::uint32_t edge = play_.firstEdges[node]; edge < play_.firstEdges[node + 1]; ++edge)
      error = std::max(error, known_[play_.targets[edge]].error);
    return error;
  }

  void flush() {
    if (batch_.empty()) return;
    if constexpr (!math::isFraction<W>) {
      const Subgame& subgame = game_.subgames[batchSubgame_];
      meter_.spend(1 + subgame.unfoldedEdges * Lanes::count / unfoldedEdgesPerUnit);
      if (lanes_.size() < subgame.unfoldedNodes) lanes_.resize(subgame.unfoldedNodes);
      std::array<Spread, Lanes::count> spreads;
      for (std::size_t lane = 0; lane < Lanes::count; ++lane) {
        const std::uint32_t& node = batch_[std::min(lane, batch_.size() - 1)];
        const double base = (spreads[lane] = spreadAfter({&node, 1})).base();
        for (std::uint32_t i = 0; i < subgame.leaves.size(); ++i)
          lanes_[subgame.leaves[i]].set(lane, beyond(base, play_.firstEdges[node] + i));
      }
      unfold(game_, subgame, lanes_.data());
      const double share = rounding * roundingsInARoll * static_cast<double>(subgame.depth);
      for (std::size_t lane = 0; lane < batch_.size(); ++lane) {
        setValue(batch_[lane], spreads[lane].base(), lanes_[0].get(lane));
        known_[batch_[lane]].error =
            errorAfter(batch_[lane]) + (spreads[lane].width() + subgame.reach) * share;
      }
    }
    batch_.clear();
  }

  // False if the cycle is no `Circuit`, and needs policy iteration.
  bool solveAround(Members members) {
    if constexpr (!math::isFraction<W>) {
      for (std::uint32_t i = 0; i < members.size(); ++i) known_[members[i]].local = i;
      const double base = spreadAfter(members).shift();
      double after = 0;
      bool allEnd = true;
      circuit_.clear();
      for (const std::uint32_t node : members) {
        circuit_.addNode(play_.turns[node], play_.details[node]);
        const bool isRoll = play_.turns[node] == Turn::Chance;
        for (std::uint32_t edge = play_.firstEdges[node]; edge < play_.firstEdges[node + 1]; ++edge) {
          const std::uint32_t to = play_.targets[edge];
          circuit_.addWay(known_[to].local,
                          known_[to].local == outside ? beyond(base, edge) : play_.reward(edge),
                          isRoll ? game_.chances[play_.details[node] + edge - play_.firstEdges[node]] : 0);
          after = std::max(after, known_[to].error);
          allEnd = allEnd && ends(to);
        }
      }
      for (const std::uint32_t node : members) known_[node].local = outside;
      // A play most likely comes into the cycle at its head.
      const auto first = static_cast<std::uint32_t>(std::ranges::min_element(members) - members.begin());
      if (!allEnd || !circuit_.solve(first)) return false;
      for (std::uint32_t i = 0; i < members.size(); ++i) {
        setValue(members[i], base, circuit_.value(i));
        known_[members[i]].error = after + circuit_.error(i);
      }
      for (const std::uint32_t node : members) {
        if (game::isChoice(play_.turns[node])) pickAt(node);
      }
    }
    return !math::isFraction<W>;
  }

  // Where an edge leads in the cycle, and what it earns on the way.
  struct Way {
    std::uint32_t to = 0;
    W reward;
  };

  Way wayOut(std::uint32_t edge, double base) const {
    const std::uint32_t to = play_.targets[edge];
    if (known_[to].local == outside) return {found_.terminations[to], beyond(base, edge)};
    return {known_[to].local, asWeight(play_.reward(edge))};
  }

  template <class WayOf>
  void addNode(const Subgame& subgame, std::uint32_t node, WayOf wayOf) {
    const std::uint32_t first = subgame.firstEdges[node];
    const Turn turn = subgame.turns[node];
    const std::size_t start = cycle_.targets.size();
    W earning = asWeight(0);
    for (std::uint32_t edge = first; edge < subgame.firstEdges[node + 1]; ++edge) {
      Way way = wayOf(edge);
      if (turn == Turn::Chance) {
        const W& chance = game::chanceAt<W>(game_, subgame.details[node] + edge - first);
        math::addProduct(earning, chance, way.reward);
        // Outcomes that lead to the same place become one edge.
        std::uint32_t& known = edgesTo_[way.to];
        if (known >= start && known < cycle_.targets.size() && cycle_.targets[known] == way.to) {
          cycle_.weights[known] += chance;
          continue;
        }
        known = static_cast<std::uint32_t>(cycle_.targets.size());
        way.reward = chance;
      }
      cycle_.targets.push_back(way.to);
      cycle_.weights.push_back(std::move(way.reward));
    }
    endNode(turn, std::move(earning));
  }

  void endNode(Turn turn, W earning) {
    cycle_.turns.push_back(turn);
    cycle_.earnings.push_back(std::move(earning));
    cycle_.firstEdges.push_back(static_cast<std::uint32_t>(cycle_.targets.size()));
  }

  std::size_t nodesFor(const Subgame& subgame, std::uint32_t node) const {
    if (subgame.turns[node] != Turn::Subgame) return 1;
    const Subgame& inner = game_.subgames[subgame.details[node]];
    if (inner.offsets.empty()) return inner.order.size();
    std::size_t count = 0;
    for (const std::uint32_t each : inner.order) count += nodesFor(inner, each);
    return count;
  }

  // A subgame in a cycle is spelled out, for as long as it takes to solve the cycle.
  template <class WayOf>
  void add(const Subgame& subgame, std::uint32_t node, WayOf wayOf) {
    if (subgame.turns[node] != Turn::Subgame) return addNode(subgame, node, wayOf);
    const Subgame& inner = game_.subgames[subgame.details[node]];
    std::vector<Way> ways(inner.nodes);
    for (std::uint32_t i = 0; i < inner.leaves.size(); ++i)
      ways[inner.leaves[i]] = wayOf(subgame.firstEdges[node] + i);
    addInside(inner, ways);
  }

  void addInside(const Subgame& subgame, std::vector<Way>& ways) {
    std::size_t next = cycle_.turns.size();
    for (auto node = subgame.order.rbegin(); node != subgame.order.rend(); ++node) {
      ways[*node] = {static_cast<std::uint32_t>(next), asWeight(0)};
      next += nodesFor(subgame, *node);
    }
    for (auto node = subgame.order.rbegin(); node != subgame.order.rend(); ++node) {
      add(subgame, *node, [&](std::uint32_t edge) {
        Way way = ways[subgame.targets[edge]];
        if (!subgame.rewards.empty()) way.reward += asWeight(subgame.rewards[edge]);
        return way;
      });
    }
  }

  // Returns the base that the ways out are counted from.
  double build(Members members, bool mayShift) {
    std::size_t count = TerminationClasses;
    std::size_t edges = TerminationClasses;
    for (const std::uint32_t node : members) {
      known_[node].local = static_cast<std::uint32_t>(count);
      count += nodesFor(play_, node);
      edges += play_.turns[node] == Turn::Subgame ? game_.subgames[play_.details[node]].unfoldedEdges
                                                  : play_.firstEdges[node + 1] - play_.firstEdges[node];
    }
    if (edges >= outside / 2) throw Obstacle{Obstacle::TooMuchMemory};
    meter_.spend(edges / 4);
    cycle_.nodes = cycle_.explored = static_cast<std::uint32_t>(count);
    cycle_.firstEdges.resize(1);
    cycle_.turns.clear();
    cycle_.earnings.clear();
    cycle_.targets.clear();
    cycle_.weights.clear();
    cycle_.targets.reserve(edges);
    cycle_.weights.reserve(edges);
    edgesTo_.resize(count);
    endNode(Turn::Chance, asWeight(0));
    for (const Termination termination : {MayNotEnd, Rises, Falls}) {
      cycle_.targets.push_back(termination);
      cycle_.weights.push_back(asWeight(1));
      endNode(Turn::Chance, asWeight(0));
    }
    const double base = mayShift && !math::isFraction<W> ? spreadAfter(members).shift() : 0;
    for (const std::uint32_t node : members)
      add(play_, node, [&](std::uint32_t edge) { return wayOut(edge, base); });
    // Only if they are reached, as they would otherwise set the scale of the rounding.
    const auto isReached = [&](Termination termination) {
      return std::find(cycle_.targets.begin() + TerminationClasses - 1, cycle_.targets.end(), termination) !=
             cycle_.targets.end();
    };
    if (anyInfinite_ && isReached(Rises)) cycle_.earnings[Rises] = asWeight(1);
    if (anyInfinite_ && isReached(Falls)) cycle_.earnings[Falls] = asWeight(-1);
    return base;
  }

  void solveTogether(Members members) {
    double base = build(members, true);
    const CycleRules rules{alwaysEnds(cycle_, meter_), mustEnd_};
    // A play that never ends does not get the base.
    if (!rules.alwaysEnds && base != 0) base = build(members, false);
    if (!rules.alwaysEnds) checkTactics(members);
    Solved<W> solved;
    try {
      solved = solveCycle(cycle_, rules, meter_);
    } catch (NoValue& noValue) {
      noValue.node = members[noValue.node - TerminationClasses];
      throw;
    }
    if (!rules.alwaysEnds) noteCircling(members);
    double after = 0;
    double inSums = 0;  // The chain allows for short sums, and a roll may have thousands of outcomes.
    for (const std::uint32_t node : members) {
      after = std::max(after, errorAfter(node));
      const std::uint32_t edges = play_.firstEdges[node + 1] - play_.firstEdges[node];
      inSums =
          std::max(inSums, edges * rounding * std::abs(math::approximate(solved.values[known_[node].local])));
    }
    for (const std::uint32_t node : members) {
      known_[node].error = after + inSums + solved.error;
      const std::uint32_t local = std::exchange(known_[node].local, outside);
      const Termination termination = found_.terminations[node] = solved.terminations[local];
      anyEndless_ |= termination != Ends;
      anyInfinite_ |= isUnbounded(termination);
      if (!isUnbounded(termination)) setValue(node, base, std::move(solved.values[local]));
      if (game::isChoice(play_.turns[node])) {
        found_.picks[node] = play_.firstEdges[node] + solved.picks[local] - cycle_.firstEdges[local];
      }
    }
  }

  void noteCircling(Members members) {
    found_.circling.resize(play_.targets.size());
    const Flags circling = circlingEdges(cycle_, meter_);
    for (const std::uint32_t node : members) {
      const std::uint32_t first = play_.firstEdges[node];
      for (std::uint32_t edge = first; game::isChoice(play_.turns[node]) && edge < play_.firstEdges[node + 1];
           ++edge)
        found_.circling[edge] = circling[cycle_.firstEdges[known_[node].local] + edge - first] != 0;
    }
  }

  // Where a play might not end, the best pick cannot be read off the values, and nothing may be earned early.
  void checkTactics(Members members) {
    game::Tactics tactics = game_.outline.tactics;
    if (std::any_of(members.begin(), members.end(),
                    [&](std::uint32_t node) { return play_.turns[node] == Turn::Subgame; })) {
      tactics.subgames = game::Subgames::None;
      throw game::Retry{tactics};
    }
    if (!game_.outline.early.beforeLoops) return;
    Flags allowed(cycle_.targets.size(), 1);
    const Flags sure = mustEnd_ ? keepToEnding(cycle_, allowed, meter_) : Flags(cycle_.nodes);
    if (std::find(sure.begin() + TerminationClasses, sure.end(), 0) == sure.end()) return;
    tactics.earnsAcrossLoops = false;
    throw game::Retry{tactics};
  }

  const Game& game_;
  const Subgame& play_;
  bool mustEnd_;
  const Budget& budget_;
  math::Meter& meter_;
  Vector<Known> known_;
  Values found_;

  std::size_t done_ = 0;
  bool anyEndless_ = false;
  bool anyInfinite_ = false;

  std::vector<std::uint32_t> batch_;
  std::uint32_t batchSubgame_ = 0;
  Vector<Lanes> lanes_;

  Cycle<W> cycle_;
  Vector<std::uint32_t> edgesTo_;
  Circuit circuit_;
};

}  // namespace

math::Fraction asFraction(double reward, double denominator) {
  constexpr double largestWhole = 0x1p53;
  if (reward == std::floor(reward) && std::abs(reward) <= largestWhole)
    return {static_cast<std::int64_t>(reward), 1};
  const double top = std::round(reward * denominator);
  constexpr double nearlyWhole = 1e-9;
  if (denominator > 1 && std::abs(top) <= largestWhole && std::abs(reward * denominator - top) <= nearlyWhole)
    return {static_cast<std::int64_t>(top), static_cast<std::int64_t>(denominator)};
  const auto fraction = math::Fraction::simplest(std::abs(reward));
  if (!fraction)
    throw Fault{"the goal is not a fraction with a denominator up to a million",
                Hint("round it").then(", or ", leaveOut("fractions")), false, Cause::NoFraction};
  return reward < 0 ? math::Fraction{} - *fraction : *fraction;
}

Values findValues(const Game& game, bool mustEnd, const Budget& budget, math::Meter& meter) {
  const Subgame& play = game.subgames[0];
  if (!game.fractions.empty()) return Solver<math::Fraction>(game, play, mustEnd, budget, meter).run();
  return Solver<double>(game, play, mustEnd, budget, meter).run();
}

std::optional<Estimates> solvePiece(const Game& game, const Subgame& piece, const Budget& budget,
                                    math::Meter& meter) {
  try {
    Solver<double> solver(game, piece, false, budget, meter);
    Values found = solver.run();
    if (found.mayGoOn()) return std::nullopt;
    Estimates estimates{std::move(found.values)};
    for (std::uint32_t node = 0; node < piece.nodes; ++node) estimates.errors.push_back(solver.errorAt(node));
    return estimates;
  } catch (const NoValue&) {
    return std::nullopt;
  } catch (const game::Retry&) {
    return std::nullopt;
  }
}

}  // namespace oddsworth::solve

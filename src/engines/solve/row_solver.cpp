#include "engines/solve/row_solver.hpp"

#include <algorithm>
#include <cstring>

namespace oddsworth::solve {
namespace {

using game::Each;
using game::LaneSet;
using game::lanesInARow;
using Pair = Lanes::Pair;

constexpr std::uint64_t sweptEdgesPerUnit = 32;
constexpr std::uint64_t gatheredEdgesPerUnit = 5;
constexpr std::uint64_t edgesInAState = 12;  // Of a circuit, in the time that they take.

template <class Number>
Number loadFrom(const double* from) {
  Number number;
  std::memcpy(&number, from, sizeof number);
  return number;
}

// Gives `work` the value and error of each of `count` nodes, with those of the node that it leads to. It gets
// two at a time where it can.
template <class Work>
[[gnu::always_inline]] inline void alongLink(double* values, double* errors, std::uint32_t from,
                                             std::uint32_t to, unsigned count, bool gathers, Work work) {
  const auto step = [&]<class Number>(unsigned i, Number there, Number errorThere) {
    auto value = loadFrom<Number>(values + from + i);
    auto error = loadFrom<Number>(errors + from + i);
    work(value, error, there, errorThere);
    std::memcpy(values + from + i, &value, sizeof value);
    std::memcpy(errors + from + i, &error, sizeof error);
  };
  unsigned i = 0;
  for (; !gathers && i + 1 < count; i += 2)
    step(i, loadFrom<Pair>(values + to + i), loadFrom<Pair>(errors + to + i));
  for (; i < count; ++i) step(i, values[to + (gathers ? 0 : i)], errors[to + (gathers ? 0 : i)]);
}

// Each of these takes one more move into a node's value and error.

struct AddOutcome {
  double chance;
  double reward;
  double share;  // Of each term's size, that the whole sum may lose to rounding.

  template <class Number>
  void operator()(Number& value, Number& error, Number there, Number errorThere) const {
    there += reward;
    value += chance * there;
    error += chance * (errorThere + share * (there < 0 ? -there : there));
  }
};

template <bool WantsMost>
struct AddOption {
  double reward;

  template <class Number>
  void operator()(Number& value, Number& error, Number there, Number errorThere) const {
    there += reward;
    errorThere += (reward == 0 ? 0 : rounding) * (there < 0 ? -there : there);
    value = (WantsMost ? there > value : there < value) ? there : value;
    error = errorThere > error ? errorThere : error;
  }
};

// Gives `use` whichever of those suits the stretch.
[[gnu::always_inline]] inline void withMove(const game::RowGraph::Stretch& stretch, double chance,
                                            double reward, auto use) {
  if (stretch.turn == Turn::Chance)
    return use(AddOutcome{chance, reward, rounding * (roundingsInARoll + 1 + stretch.edges)});
  stretch.turn == Turn::First ? use(AddOption<true>{reward}) : use(AddOption<false>{reward});
}

double chanceOf(const game::Game& game, const game::RowGraph::Stretch& stretch, std::size_t edge) {
  return stretch.turn == Turn::Chance ? game.chances[stretch.detail + edge] : 1;
}

}  // namespace

RowSolver::RowSolver(RowValues& shared, const Budget& budget, math::Meter& meter)
    : shared_(shared),
      game_(shared.game),
      graph_(*game_.rows),
      values_(shared.known.values.data()),
      errors_(shared.known.errors.data()),
      budget_(budget),
      meter_(meter),
      circuit_(game_, meter) {}

bool RowSolver::solve(Members rows) {
  rows_ = rows;
  const auto leadsInside = [&](const Stretch& stretch) {
    return std::ranges::any_of(graph_.linksOf(stretch), [&](const Link& link) { return isInside(link); });
  };
  const bool isCycle = rows.size() > 1 || std::ranges::any_of(graph_.stretchesOf(rows[0]), leadsInside);
  inners_.clear();
  spans_.clear();
  if (isCycle) cells_.assign(rows.size() * lanesInARow, {});
  rises_ = falls_ = false;
  LaneSet reached = 0;
  for (std::uint32_t member = 0; member < rows.size(); ++member) {
    reached |= graph_.rows[rows[member]].reached;
    for (const Stretch& stretch : graph_.stretchesOf(rows[member])) {
      if (stretch.turn != Turn::Subgame) sweep(rows[member], stretch);
      if (stretch.turn == Turn::Subgame && !isCycle) sweepSubgame(rows[member], stretch);
      if (isCycle) noteInner(member, stretch);
    }
  }
  if (!isCycle) return true;
  if (rises_ && falls_) return solveLanes(reached);
  while (reached != 0) {
    const LaneSet lane = LaneSet{1} << (rises_ ? game::endOf(reached) - 1 : game::lowestOf(reached));
    if (!solveLanes(lane)) return false;
    reached ^= lane;
  }
  return true;
}

// Of the links that leave the component. A lane that is not reached may get any value, which is never read.
void RowSolver::sweep(std::uint32_t row, const Stretch& stretch) {
  meter_.spend(1 + std::uint64_t{stretch.edges} * (2 + game::countOf(stretch.lanes)) / sweptEdgesPerUnit);
  for (const unsigned lane : Each{stretch.turn == Turn::Chance ? 0 : stretch.lanes})
    values_[graph_.nodeAt(row, lane)] = stretch.turn == Turn::First ? -HUGE_VAL : HUGE_VAL;
  for (const Link& link : graph_.linksOf(stretch)) {
    if (isInside(link)) continue;
    withMove(stretch, chanceOf(game_, stretch, link.edge), graph_.rewardOf(link), [&](auto move) {
      alongLink(values_, errors_, graph_.nodeAt(row, link.from), graph_.nodeAt(link.target, link.to),
                link.count, link.gathers, move);
    });
  }
}

void RowSolver::sweepSubgame(std::uint32_t row, const Stretch& stretch) {
  const game::Subgame& subgame = game_.subgames[stretch.detail];
  if (lanes_.size() < subgame.unfoldedNodes) lanes_.resize(subgame.unfoldedNodes);
  const double share = rounding * roundingsInARoll * static_cast<double>(subgame.depth + 1);
  for (LaneSet left = stretch.lanes; left != 0;) {
    meter_.spend(1 + (subgame.unfoldedEdges + stretch.edges * Lanes::count) / sweptEdgesPerUnit);
    std::array<std::uint32_t, Lanes::count> nodes{};
    std::size_t count = 0;
    for (; left != 0 && count < Lanes::count; left &= left - 1, ++count) {
      const unsigned lane = game::lowestOf(left);
      double largest = 0;
      double error = 0;
      graph_.visitEdges(stretch, lane, [&](const Link& link) {
        const std::uint32_t to = graph_.targetOf(link, lane);
        const double there = values_[to] + graph_.rewardOf(link);
        lanes_[subgame.leaves[link.edge]].set(count, there);
        largest = std::max(largest, std::abs(there));
        error = std::max(error, errors_[to]);
      });
      errors_[nodes[count] = graph_.nodeAt(row, lane)] = error + (largest + subgame.reach) * share;
    }
    unfold(game_, subgame, lanes_.data());
    for (std::size_t i = 0; i < count; ++i) values_[nodes[i]] = lanes_[0].get(i);
  }
}

void RowSolver::noteInner(std::uint32_t member, const Stretch& stretch) {
  Cell* cells = cells_.data() + std::size_t{member} * lanesInARow;
  const auto first = static_cast<std::uint32_t>(inners_.size());
  double sweptOfAll = 0;
  for (const Link& link : graph_.linksOf(stretch)) {
    const double chance = chanceOf(game_, stretch, link.edge);
    const bool staysInside = isInside(link);
    if (staysInside || stretch.turn == Turn::Subgame) {
      inners_.push_back({link, staysInside, graph_.rows[link.target].origin,
                         shared_.ranks[link.target] * lanesInARow, chance, graph_.rewardOf(link)});
      const unsigned last = link.from + link.count - 1U;
      rises_ |= staysInside && link.to > link.from;
      falls_ |= staysInside && link.laneAfter(last) < last;
    } else if ((stretch.lanes & ~link.lanes()) == 0) {
      sweptOfAll += chance;
    } else {
      for (const unsigned lane : Each{link.lanes()}) cells[lane].swept += chance;
    }
  }
  for (const unsigned lane : Each{stretch.lanes}) {
    cells[lane].span = static_cast<std::uint32_t>(spans_.size());
    cells[lane].swept += sweptOfAll;
  }
  spans_.push_back({&stretch, first, static_cast<std::uint32_t>(inners_.size())});
}

// Gives it the cell, node and lane of each state of the piece, in the order of their numbers there.
void RowSolver::visitStates(LaneSet lanes, auto visit) {
  Cell* cells = cells_.data();
  for (const std::uint32_t number : rows_) {
    const game::RowGraph::Row& row = graph_.rows[number];
    for (const unsigned lane : Each{row.reached & lanes}) visit(cells[lane], row.origin + lane, lane);
    cells += lanesInARow;
  }
}

// All that these lanes lead to is solved, but for each other.
bool RowSolver::solveLanes(LaneSet lanes) {
  std::uint32_t count = 0;
  visitStates(lanes, [&](Cell& cell, std::uint32_t, unsigned) { cell.local = count++; });
  return solveCircuit(lanes) || solveByEdges(lanes);
}

// All of a state's moves that leave the piece are made one.
bool RowSolver::solveCircuit(LaneSet lanes) {
  circuit_.clear();
  double after = 0;  // The most by which anything outside is off.
  std::uint64_t edges = 0;
  visitStates(lanes, [&](const Cell& cell, std::uint32_t node, unsigned lane) {
    const Span& span = spans_[cell.span];
    const Stretch& stretch = *span.stretch;
    circuit_.addNode(stretch.turn, stretch.detail);
    double value = values_[node];
    double error = errors_[node];
    double leaving = cell.swept;
    edges += edgesInAState + span.endInner - span.firstInner;
    for (const Inner& inner : std::span(inners_.data() + span.firstInner, inners_.data() + span.endInner)) {
      if (!inner.link.holds(lane)) continue;
      const unsigned next = inner.link.laneAfter(lane);
      const std::uint32_t to = inner.origin + next;
      if (inner.isInside && (lanes >> next & 1) != 0) {
        circuit_.addWay(cells_[inner.cells + next].local, inner.reward, inner.chance);
      } else if (stretch.turn == Turn::Subgame) {
        circuit_.addWay(Circuit::outside, values_[to] + inner.reward, 1);
        after = std::max(after, errors_[to]);
      } else {
        withMove(stretch, inner.chance, inner.reward,
                 [&](auto move) { move(value, error, values_[to], errors_[to]); });
        leaving += inner.chance;
      }
    }
    if (leaving == 0) return;
    const double share = stretch.turn == Turn::Chance ? leaving : 1;
    circuit_.addWay(Circuit::outside, value / share, share);
    after = std::max(after, error / share);
  });
  meter_.spend(edges / gatheredEdgesPerUnit);
  if (!circuit_.solve(0)) return false;
  visitStates(lanes, [&](const Cell& cell, std::uint32_t node, unsigned) {
    values_[node] = circuit_.value(cell.local);
    errors_[node] = after + circuit_.error(cell.local);
  });
  return true;
}

// A move that leaves the piece ends the play, and earns what it is worth.
bool RowSolver::solveByEdges(LaneSet lanes) {
  constexpr std::uint32_t reserved = game::Subgame::stuck + 1;
  game::Subgame piece;
  piece.rewards = game::Rewards::uncoded();
  const auto endNode = [&](Turn turn, std::uint32_t detail) {
    if (piece.targets.size() > game::mostEdges) throw Obstacle{Obstacle::TooMuchMemory};
    piece.turns.push_back(turn);
    piece.details.push_back(detail);
    piece.firstEdges.push_back(static_cast<std::uint32_t>(piece.targets.size()));
    piece.explored = ++piece.nodes;
  };
  while (piece.nodes < reserved) endNode(Turn::Leaf, 0);
  double after = 0;
  visitStates(lanes, [&](const Cell& cell, std::uint32_t, unsigned lane) {
    const Stretch& stretch = *spans_[cell.span].stretch;
    meter_.spend(2 + stretch.edges / 4);
    graph_.visitEdges(stretch, lane, [&](const Link& link) {
      const unsigned next = link.laneAfter(lane);
      if (isInside(link) && (lanes >> next & 1) != 0) {
        const Cell& target = cells_[std::size_t{shared_.ranks[link.target]} * lanesInARow + next];
        return piece.addEdge(reserved + target.local, graph_.rewardOf(link));
      }
      const std::uint32_t to = graph_.nodeAt(link.target, next);
      const double there = values_[to] + graph_.rewardOf(link);
      piece.addEdge(game::Subgame::ended, there);
      after = std::max(after, errors_[to] + rounding * std::abs(there));
    });
    endNode(stretch.turn, stretch.detail);
  });
  const std::optional<Estimates> found = solvePiece(game_, piece, budget_, meter_);
  if (!found) return false;
  visitStates(lanes, [&](const Cell& cell, std::uint32_t node, unsigned) {
    values_[node] = found->values[reserved + cell.local];
    errors_[node] = after + found->errors[reserved + cell.local];
  });
  return true;
}

}  // namespace oddsworth::solve

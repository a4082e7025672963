#include "engines/advise/solved_graph.hpp"

#include <algorithm>

namespace oddsworth::advise {
namespace {

using game::Turn;

// Sights and records between two choices. A longer run is taken for a loop.
constexpr std::size_t longestWay = 64;

class TwoSidedGraph final : public SolvedGraph {
 public:
  explicit TwoSidedGraph(const solve::Perfect& perfect) : SolvedGraph(perfect.game()), perfect_(perfect) {}

  double valueOfGame(Slot player) const override {
    return signFor(player) * perfect_.solution().values.values[0];
  }
  double earned(std::uint32_t subgame, std::uint32_t edge, Slot player) const override {
    return signFor(player) * game().subgames[subgame].reward(edge);
  }
  std::vector<double> worths(const Place& choice, Slot player) override {
    solve::Verdict verdict;
    perfect_.judge(choice, verdict);
    for (double& worth : verdict.worths) worth *= signFor(player);
    return std::move(verdict.worths);
  }

 private:
  static double signFor(Slot player) { return player == 1 ? 1 : -1; }

  const solve::Perfect& perfect_;
};

class EquilibriumGraph final : public SolvedGraph {
 public:
  explicit EquilibriumGraph(const nash::Solution& solution)
      : SolvedGraph(solution.exploration().game()),
        exploration_(solution.exploration()),
        values_(solution.induced().values),
        strategies_(solution.induced().strategies),
        stages_(exploration_, strategies_) {}

  double valueOfGame(Slot player) const override { return values_[seatOf(player)]; }
  double earned(std::uint32_t subgame, std::uint32_t edge, Slot player) const override {
    const std::vector<double>& payoff = game().payoffs[game().subgames[subgame].payoff(edge)];
    return seatOf(player) < payoff.size() ? payoff[seatOf(player)] : 0;
  }
  std::vector<double> worths(const Place& choice, Slot player) override {
    weigh(choice.top);
    const game::Subgame& subgame = game().subgames[choice.subgame];
    const std::uint32_t first = subgame.firstEdge(choice.node);
    std::vector<double> found;
    for (std::uint32_t edge = first; edge < subgame.endEdge(choice.node); ++edge) {
      const double* bySeat = choice.subgame == 0 ? &after_[(edge - first) * exploration_.seats()]
                                                 : stages_.valuesInside(subgame.targets[edge]);
      found.push_back(bySeat[seatOf(player)]);
    }
    return found;
  }

 private:
  static std::size_t seatOf(Slot player) { return static_cast<std::size_t>(player) - 1; }

  bool isOpen(std::uint32_t top) const override {
    const math::Graph& graph = exploration_.positions();
    return exploration_.rounds().at(top) == nullptr && graph.endEdge(top) != graph.firstEdge(top);
  }

  void weigh(std::uint32_t top) {
    if (std::exchange(weighed_, top) == top) return;
    nash::gatherWorths(exploration_, values_, top, after_);
    stages_.weigh(top, after_.data(), std::vector<double>(exploration_.seats()).data());
  }

  const nash::Exploration& exploration_;
  const math::Vector<double>& values_;
  nash::Strategies<double> strategies_;
  nash::Stages<double> stages_;
  std::uint32_t weighed_ = nash::none;
  math::Vector<double> after_;  // By edge of that position, and then by seat.
};

}  // namespace

void SolvedGraph::visitChoices(std::size_t most, const Budget& budget,
                               const std::function<void(const Spot&)>& visit) {
  const game::Subgame& play = game_.subgames[0];
  const auto sizeAt = [&](std::uint32_t top) -> std::uint64_t {
    if (!isOpen(top)) return 0;
    if (play.turns[top] == Turn::Subgame) return game_.subgames[play.details[top]].unfoldedNodes;
    return isChoice(play.turns[top]) ? 1 : 0;
  };
  std::uint64_t size = 0;
  for (std::uint32_t top = 0; top < play.nodes; ++top) size += sizeAt(top);
  // An odd stride, so as not to fall in step with the players' turns.
  const std::uint64_t stride = (size / most) | 1;
  std::uint64_t met = 0;
  for (std::uint32_t top = 0; top < play.nodes; ++top) {
    if (sizeAt(top) == 0 || met++ % stride != 0) continue;
    budget.check();
    Spot spot{{top, 0, 0, top}};
    visitFrom(spot, visit);
  }
}

void SolvedGraph::visitFrom(Spot& spot, const std::function<void(const Spot&)>& visit) const {
  const Place place = spot.back();
  const game::Subgame& subgame = game_.subgames[place.subgame];
  if (isChoice(subgame.turns[place.node])) visit(spot);
  if (subgame.turns[place.node] != Turn::Subgame) return;
  const std::uint32_t inner = subgame.details[place.node];
  const std::uint32_t offset = place.subgame == 0 ? 0 : place.offset + subgame.offsets[place.node];
  for (const std::uint32_t node : game_.subgames[inner].order) {
    spot.push_back({place.top, offset, inner, node});
    visitFrom(spot, visit);
    spot.pop_back();
  }
}

SolvedGraph::Position SolvedGraph::positionAt(const Spot& choice) {
  const Place& place = choice.back();
  const game::Subgame& subgame = game_.subgames[place.subgame];
  std::vector<std::uint32_t>& rows = rows_[place.subgame];
  if (rows.empty()) {
    rows.resize(subgame.nodes);
    for (std::size_t mark = 0; mark < game_.positions.size(); ++mark) {
      if (game_.outline.marks[mark].kind != game::Mark::Kind::Choice) continue;
      const game::Positions& all = game_.positions[mark];
      const auto [first, end] = std::equal_range(all.subgames.begin(), all.subgames.end(), subgame.original);
      for (auto row = static_cast<std::uint32_t>(first - all.subgames.begin());
           row < static_cast<std::uint32_t>(end - all.subgames.begin()); ++row)
        rows[all.nodes[row]] = row;
    }
  }
  const std::uint32_t mark = subgame.details[place.node];
  return {mark, {game_.positions[mark].row(rows[place.node]), game_.positions[mark].width}};
}

std::optional<SolvedGraph::Spot> SolvedGraph::nextChoice(Spot spot, std::size_t option, Way& way) const {
  for (way.clear(); way.size() < longestWay;) {
    Place& place = spot.back();
    const game::Subgame& subgame = game_.subgames[place.subgame];
    const auto edge = static_cast<std::uint32_t>(subgame.firstEdge(place.node) + option);
    way.emplace_back(place.subgame, edge);
    place.node = subgame.targets[edge];
    if (place.subgame == 0) place.top = place.node;
    if (!isOpen(place.top)) break;
    const Turn turn = subgame.turns[place.node];
    if (isChoice(turn)) return spot;
    if (turn == Turn::Leaf && place.subgame != 0) {
      option =
          static_cast<std::size_t>(std::ranges::find(subgame.leaves, place.node) - subgame.leaves.begin());
      spot.pop_back();
      continue;
    }
    if (turn == Turn::Subgame || subgame.endEdge(place.node) - subgame.firstEdge(place.node) != 1) break;
    option = 0;
  }
  return std::nullopt;
}

std::unique_ptr<SolvedGraph> graphOf(const solve::Perfect& perfect) {
  return std::make_unique<TwoSidedGraph>(perfect);
}

std::unique_ptr<SolvedGraph> graphOf(const nash::Solution& solution) {
  return std::make_unique<EquilibriumGraph>(solution);
}

}  // namespace oddsworth::advise

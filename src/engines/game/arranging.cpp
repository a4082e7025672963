#include "engines/game/arranging.hpp"

#include <algorithm>
#include <numeric>

#include "math/probability/weight.hpp"

namespace oddsworth::game {
namespace {

// For the allowance for rounding, a roll with more outcomes than this counts as several.
constexpr std::uint32_t outcomesInARoll = 32;
// Joining is given up once it has followed this many times the subgame's own edges.
constexpr std::size_t mostEffort = 64;

using Outcomes = Vector<std::pair<std::uint32_t, double>>;

// Makes one chance node of each run of rolls with no choice between them, if that leaves fewer edges. Nodes
// keep their numbers; those that are passed over leave the `order`.
void joinRolls(Subgame& subgame, Vector<double>& chances, math::Meter& meter) {
  // A roll that adds to the goal stays as it is, like a choice.
  Vector<std::uint8_t> isPlain(subgame.nodes);
  Vector<std::uint8_t> isKept(subgame.nodes);
  isKept[0] = 1;
  bool anyJoin = false;
  for (const std::uint32_t node : subgame.order) {
    bool plain = subgame.turns[node] == Turn::Chance;
    for (std::uint32_t edge = subgame.firstEdge(node); plain && edge < subgame.endEdge(node); ++edge)
      plain = subgame.reward(edge) == 0;
    isPlain[node] = plain ? 1 : 0;
    if (!plain) isKept[node] = 1;
    for (std::uint32_t edge = subgame.firstEdge(node); edge < subgame.endEdge(node); ++edge) {
      anyJoin = anyJoin || (plain && isPlain[subgame.targets[edge]] != 0);
      if (!plain) isKept[subgame.targets[edge]] = 1;
    }
  }
  if (!anyJoin) return;

  Vector<Outcomes> outcomes(subgame.nodes);
  std::size_t effort = 0;
  std::size_t edges = 0;
  for (const std::uint32_t node : subgame.order) {
    Outcomes all;
    for (std::uint32_t edge = subgame.firstEdge(node); isPlain[node] != 0 && edge < subgame.endEdge(node);
         ++edge) {
      const std::uint32_t to = subgame.targets[edge];
      const double chance = chances[subgame.details[node] + edge - subgame.firstEdge(node)];
      if (isPlain[to] == 0) all.emplace_back(to, chance);
      for (const auto& [end, share] : outcomes[to]) all.emplace_back(end, chance * share);
    }
    meter.spend(all.size() / 2);
    if ((effort += all.size()) > mostEffort * subgame.targets.size()) return;
    std::sort(all.begin(), all.end());
    Outcomes& merged = outcomes[node];
    for (const auto& [end, chance] : all) {
      if (merged.empty() || merged.back().first != end) merged.emplace_back(end, 0);
      merged.back().second += chance;
    }
    if (isKept[node] != 0)
      edges += isPlain[node] != 0 ? merged.size() : subgame.endEdge(node) - subgame.firstEdge(node);
  }
  if (edges >= subgame.targets.size()) return;

  Subgame made;
  for (std::uint32_t node = 0; node < subgame.nodes; ++node) {
    for (std::uint32_t edge = subgame.firstEdge(node); isPlain[node] == 0 && edge < subgame.endEdge(node);
         ++edge) {
      made.addEdge(subgame.targets[edge], subgame.reward(edge));
    }
    if (isPlain[node] != 0 && isKept[node] != 0) {
      subgame.details[node] = static_cast<std::uint32_t>(chances.size());
      for (const auto& [end, chance] : outcomes[node]) {
        made.targets.push_back(end);
        chances.push_back(chance);
      }
    }
    made.firstEdges.push_back(static_cast<std::uint32_t>(made.targets.size()));
  }
  subgame.firstEdges = std::move(made.firstEdges);
  subgame.targets = std::move(made.targets);
  subgame.rewards = std::move(made.rewards);
  std::erase_if(subgame.order, [&](std::uint32_t node) { return isKept[node] == 0; });
}

}  // namespace

bool arrange(Subgame& subgame, Game& game, math::Meter& meter) {
  const math::Components components(subgame);
  Vector<std::size_t> depths(subgame.nodes);
  Vector<double> reaches(subgame.nodes);
  subgame.unfoldedNodes = subgame.nodes;

  for (std::size_t end = subgame.nodes; end > 0; --end) {
    const auto members = components.endingAt(end);
    const std::uint32_t node = members[0];
    for (std::uint32_t edge = subgame.firstEdge(node); edge < subgame.endEdge(node); ++edge) {
      if (components.together(node, subgame.targets[edge])) return false;
      depths[node] = std::max(depths[node], depths[subgame.targets[edge]]);
      reaches[node] =
          std::max(reaches[node], reaches[subgame.targets[edge]] + std::abs(subgame.reward(edge)));
    }
    if (subgame.turns[node] == Turn::Leaf) continue;
    subgame.order.push_back(node);
    depths[node] += subgame.turns[node] == Turn::Chance || !subgame.rewards.empty() ? 1 : 0;
    if (subgame.turns[node] != Turn::Subgame) continue;
    const Subgame& inner = game.subgames[subgame.details[node]];
    if (subgame.unfoldedNodes + inner.unfoldedNodes > mostEdges) throw Obstacle{Obstacle::TooMuchMemory};
    subgame.offsets.resize(subgame.nodes);
    subgame.offsets[node] = static_cast<std::uint32_t>(subgame.unfoldedNodes);
    subgame.unfoldedNodes += inner.unfoldedNodes;
    subgame.unfoldedEdges += inner.unfoldedEdges;
    depths[node] += inner.depth;
    reaches[node] += inner.reach;
  }
  subgame.depth = depths[0];
  subgame.reach = reaches[0];
  joinRolls(subgame, game.chances, meter);
  subgame.unfoldedEdges += subgame.targets.size();
  std::uint32_t widest = 0;
  for (const std::uint32_t node : subgame.order) {
    if (subgame.turns[node] == Turn::Chance)
      widest = std::max(widest, subgame.endEdge(node) - subgame.firstEdge(node));
  }
  subgame.depth += widest / outcomesInARoll;
  subgame.targets.shrink_to_fit();
  return true;
}

std::uint32_t joinChances(Game& game, std::uint32_t first, const std::vector<std::uint32_t>& joined) {
  const std::size_t count = joined.empty() ? 0 : *std::ranges::max_element(joined) + std::size_t{1};
  if (count == joined.size()) return first;
  const std::size_t start = game.chances.size();
  const bool hasFractions = !game.fractions.empty();
  game.chances.resize(start + count);
  if (hasFractions) game.fractions.resize(start + count, math::ratio<math::Fraction>(0, 1));
  // The solver allows a chance only a few roundings, so what each sum loses is put back.
  std::vector<double> lost(count);
  for (std::size_t i = 0; i < joined.size(); ++i) {
    double& sum = game.chances[start + joined[i]];
    const double small = std::min(sum, game.chances[first + i]);
    const double large = std::max(sum, game.chances[first + i]);
    sum = large + small;
    lost[joined[i]] += small - (sum - large);
    if (hasFractions) game.fractions[start + joined[i]] += game.fractions[first + i];
  }
  for (std::size_t i = 0; i < count; ++i) game.chances[start + i] += lost[i];
  return static_cast<std::uint32_t>(start);
}

std::uint32_t joinLeaves(Game& game, std::uint32_t number, const std::vector<std::uint32_t>& joined,
                         math::Meter& meter) {
  const Subgame& whole = game.subgames[number];
  meter.spend(whole.targets.size() / 8);
  Subgame made = whole;
  made.firstEdges.resize(1);
  made.targets = Vector<std::uint32_t>();
  made.rewards = {};
  made.leaves.clear();
  std::vector<std::uint32_t> stands(whole.nodes);  // For each node, the one that stands for it.
  std::iota(stands.begin(), stands.end(), 0);
  for (std::size_t i = 0; i < joined.size(); ++i) {
    if (joined[i] == made.leaves.size()) made.leaves.push_back(whole.leaves[i]);
    stands[whole.leaves[i]] = made.leaves[joined[i]];
  }
  std::vector<std::uint32_t> edgesTo(whole.nodes);
  std::vector<std::uint32_t> outcomes;
  for (std::uint32_t node = 0; node < whole.nodes; ++node) {
    const std::uint32_t start = made.firstEdges.back();
    const bool isRoll = whole.turns[node] == Turn::Chance;
    outcomes.clear();
    for (std::uint32_t edge = whole.firstEdge(node); edge < whole.endEdge(node); ++edge) {
      const std::uint32_t to = stands[whole.targets[edge]];
      std::uint32_t& known = edgesTo[to];
      if (!isRoll || known < start || known >= made.targets.size() || made.targets[known] != to ||
          made.reward(known) != whole.reward(edge)) {
        known = static_cast<std::uint32_t>(made.targets.size());
        made.addEdge(to, whole.reward(edge));
      }
      outcomes.push_back(known - start);
    }
    if (isRoll) made.details[node] = joinChances(game, whole.details[node], outcomes);
    made.firstEdges.push_back(static_cast<std::uint32_t>(made.targets.size()));
  }
  made.unfoldedEdges -= whole.targets.size() - made.targets.size();
  game.subgames.push_back(std::move(made));
  return static_cast<std::uint32_t>(game.subgames.size() - 1);
}

}  // namespace oddsworth::game

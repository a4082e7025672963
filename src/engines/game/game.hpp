#pragma once

// The game graph: every position, and the moves between them. It is a Markov decision process, or a
// turn-based stochastic game if two players choose. Equal positions are one node, so it may have cycles. All
// of it is held in memory, which is what limits the games that can be solved.

#include <deque>

#include "engines/game/outline.hpp"
#include "engines/game/rewards.hpp"
#include "math/markov/components.hpp"
#include "math/probability/fraction.hpp"

namespace oddsworth::game {

using math::Vector;

/// Nodes and edges are numbered in 32 bits.
constexpr std::size_t mostEdges = std::size_t{1} << 31;

/// Who moves at a node. The first player wants the most, so a goal that is minimized has its sign changed.
/// Where players have their own goals, any of them is a `Player`. `Passing` is a sight or a record.
enum class Turn : std::uint8_t { Chance, First, Second, Player, Passing, Subgame, Leaf };

inline bool isChoice(Turn turn) { return isOneOf(turn, {Turn::First, Turn::Second, Turn::Player}); }

/// The whole play, or one subgame for one set of inputs. Node 0 is its start. A choice has an edge for each
/// option. A node that enters an inner subgame has an edge for each leaf of that.
struct Subgame : math::Graph {
  /// The leaves of the whole play.
  static constexpr std::uint32_t ended = 1;
  static constexpr std::uint32_t stuck = 2;

  Vector<Turn> turns;
  /// By the node's turn: where its chances start in `Game::chances`, its mark, or the inner subgame's number.
  Vector<std::uint32_t> details;
  Rewards rewards;
  Vector<std::uint32_t> leaves;

  // Only where players have their own goals.
  Vector<std::uint8_t> players;   ///< By node: who chooses there.
  Vector<std::uint32_t> rows;     ///< By node: its place among its mark's `Positions`.
  Vector<std::uint32_t> payoffs;  ///< By edge, in `Game::payoffs`; may be short.

  // The rest is only for an inner subgame, which has no cycles. To unfold one is to number its own nodes, and
  // after them a copy of each subgame that it enters.
  /// The subgame whose `Positions` these are: itself, or the one that it was made from by joining leaves.
  std::uint32_t original = 0;
  Vector<std::uint32_t> order;    ///< All but the leaves, each after those that it leads to.
  Vector<std::uint32_t> offsets;  ///< For each node that is a subgame, where its nodes start.
  std::size_t unfoldedNodes = 0;
  std::size_t unfoldedEdges = 0;
  std::size_t depth = 0;  ///< The most rolls and gains on any way through; a wide roll counts as several.
  double reach = 0;       ///< The most that the sizes of the gains on any way through add up to.

  double reward(std::uint32_t edge) const { return rewards[edge]; }
  void addEdge(std::uint32_t target, double reward) {
    if (reward != 0) rewards.add(targets.size(), reward);
    targets.push_back(target);
  }
  std::uint32_t payoff(std::uint32_t edge) const { return edge < payoffs.size() ? payoffs[edge] : 0; }
};

/// The positions at one mark, in order of subgame.
struct Positions {
  std::size_t width = 0;
  std::vector<Kind> kinds;
  Vector<Slot> slots;
  Vector<std::uint32_t> subgames;
  Vector<std::uint32_t> nodes;

  std::size_t size() const { return nodes.size(); }
  const Slot* row(std::size_t index) const { return slots.data() + index * width; }
};

struct RowGraph;

struct Game {
  Outline outline;
  std::deque<Subgame> subgames;  ///< The first is the whole play.
  /// If the whole play lies in rows, its nodes only have turns where positions were asked for, and even then
  /// its rolls have no edges.
  std::shared_ptr<RowGraph> rows;
  Vector<double> chances;
  Vector<math::Fraction> fractions;  ///< The same chances, if they were asked for.
  std::vector<Positions> positions;  ///< By mark, if they were asked for.
  std::vector<Interner> interners;   ///< These own the lists in those positions.
  double cut = 0;                    ///< The most of any roll's far tail that was left out.
  bool firstChooses = false;
  bool secondChooses = false;

  // Only where players have their own goals.
  /// What an edge may give each, from player 1 to the last who gets anything. The first is empty.
  std::vector<std::vector<double>> payoffs{{}};
  std::map<Slot, std::size_t>
      choosers;  ///< All who have more than one option, each with a site where they do.
};

/// One of the game's chances, as a double or a fraction.
template <class W>
const W& chanceAt(const Game& game, std::size_t index) {
  if constexpr (std::is_same_v<W, double>) {
    return game.chances[index];
  } else {
    return game.fractions[index];
  }
}

/// Tests compare the first and the last.
enum class RowUse : std::uint8_t { Never, WhereTheyPay, Always };

struct Exploring {
  bool fractions = false;
  bool keepsPositions = false;
  std::uint64_t maxSteps = 0;
  double tolerance = 1e-18;  ///< The chance that an open-ended roll may leave out.
  RowUse rows = RowUse::Never;
};

/// Fills in a game that has only its outline. Throws `Retry`, `OutOfReach`, `Obstacle`, or an `Error` for a
/// fault in the rules. If it is interrupted, the nodes that have a turn are complete.
void explore(Game& game, Exploring exploring, const Budget& budget, math::Meter& meter);

/// How many ways a play can go, and what makes them many. The outline must have no subgames.
Diagnostic measureTree(Outline outline, Exploring exploring, const Budget& budget);

}  // namespace oddsworth::game

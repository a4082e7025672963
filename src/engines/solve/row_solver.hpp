#pragma once

// Finds the values of one strongly connected component of rows. Each link that leaves the component is one
// sweep along two arrays, a pair of lanes at a time. What is left are the links inside it. If those only go
// one way along the rows, as when hit points only fall, each lane is a small `Circuit` that needs only the
// lanes before it. Otherwise all the lanes are one piece. A piece that is no circuit gets edges for as long
// as it takes to solve it as any other game is.

#include "engines/game/row_graph.hpp"
#include "engines/solve/backward_induction.hpp"
#include "engines/solve/circuit.hpp"

namespace oddsworth::solve {

/// What the solvers of all components share. Each writes only to the nodes of its own rows.
struct RowValues {
  const game::Game& game;
  const math::Components& components;
  Estimates known;
  Vector<std::uint32_t> ranks{};  ///< By row: its place in its component.
};

class RowSolver {
 public:
  using Members = std::span<const std::uint32_t>;

  RowSolver(RowValues& shared, const Budget& budget, math::Meter& meter);

  /// False if a play might stay among these rows for ever.
  bool solve(Members rows);

 private:
  using Link = game::RowGraph::Link;
  using Stretch = game::RowGraph::Stretch;

  // A link that has yet to be swept.
  struct Inner {
    Link link;
    bool isInside = false;
    std::uint32_t origin = 0;  // Of its target.
    std::uint32_t cells = 0;   // Where its target's start.
    double chance = 0;
    double reward = 0;
  };
  struct Span {
    const Stretch* stretch = nullptr;
    std::uint32_t firstInner = 0;
    std::uint32_t endInner = 0;
  };
  // One lane of one member.
  struct Cell {
    std::uint32_t span = 0;
    std::uint32_t local = 0;  // Its number in the piece at hand.
    double swept = 0;         // The chance of its moves that have been swept; for a choice, 0 if none has.
  };

  bool isInside(const Link& link) const { return shared_.components.together(rows_[0], link.target); }
  void sweep(std::uint32_t row, const Stretch& stretch);
  void sweepSubgame(std::uint32_t row, const Stretch& stretch);
  void noteInner(std::uint32_t member, const Stretch& stretch);
  bool solveLanes(game::LaneSet lanes);
  void visitStates(game::LaneSet lanes, auto visit);
  bool solveCircuit(game::LaneSet lanes);
  bool solveByEdges(game::LaneSet lanes);

  RowValues& shared_;
  const game::Game& game_;
  const game::RowGraph& graph_;
  double* values_;
  double* errors_;
  const Budget& budget_;
  math::Meter& meter_;
  Members rows_;
  bool rises_ = false;  // Whether some link inside goes to a higher lane.
  bool falls_ = false;
  Vector<Inner> inners_;
  Vector<Span> spans_;
  Vector<Cell> cells_;
  Vector<Lanes> lanes_;
  Circuit circuit_;
};

}  // namespace oddsworth::solve

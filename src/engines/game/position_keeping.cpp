#include "engines/game/position_keeping.hpp"

namespace oddsworth::game {
namespace {

// Makes room for so many more states of a form.
void expectPositions(Game& game, Mover& mover, std::uint32_t form, std::size_t count) {
  const plan::StopSite& site = mover.stepper().plan().stops[mover.states().form(form).stop];
  if (site.kind != plan::StopKind::Decide) return;
  Positions& positions = game.positions[site.function];
  positions.nodes.reserve(positions.nodes.capacity() + count);
  positions.subgames.reserve(positions.nodes.capacity());
  positions.slots.reserve(positions.nodes.capacity() * game.outline.marks[site.function].position.size());
}

// Of the mover's state at hand.
void keepPosition(Game& game, Mover& mover, std::uint32_t subgame, std::uint32_t node) {
  const std::uint32_t mark = mover.stepper().plan().stops[mover.stop()].function;
  Positions& positions = game.positions[mark];
  if (positions.size() == 0) {
    positions.width = game.outline.marks[mark].position.size();
    for (std::size_t i = 0; i < positions.width; ++i)
      positions.kinds.push_back(mover.stepper().shape(mover.stop()).pause->arguments[i].kind);
  }
  Vector<std::uint32_t>& rows = game.subgames[subgame].rows;
  if (!rows.empty()) rows[node] = static_cast<std::uint32_t>(positions.size());
  positions.slots.insert(positions.slots.end(), mover.arguments(), mover.arguments() + positions.width);
  positions.subgames.push_back(subgame);
  positions.nodes.push_back(node);
}

bool hasPosition(Turn turn) { return turn != Turn::Leaf && turn != Turn::Chance; }

}  // namespace

void keepPositions(Game& game, std::uint32_t subgame, Mover& mover, math::Meter& meter) {
  for (std::uint32_t form = 0; subgame == 0 && form < mover.states().formCount(); ++form)
    expectPositions(game, mover, form, mover.states().form(form).size);
  const Vector<Turn>& turns = game.subgames[subgame].turns;
  for (std::uint32_t node = 0; node < turns.size(); ++node) {
    if (!hasPosition(turns[node])) continue;
    meter.spend(1);
    mover.read(node);
    keepPosition(game, mover, subgame, node);
  }
}

void keepPositionsOfRows(Game& game, RowKeys& keys, Mover& mover, math::Meter& meter) {
  const RowGraph& graph = *game.rows;
  // Advice looks past a roll that can only come out one way.
  const auto keepsEdges = [](const RowGraph::Stretch& each) {
    return each.turn != Turn::Chance || each.edges == 1;
  };
  std::vector<std::size_t> sizes(mover.states().formCount());
  std::size_t edges = 0;
  for (std::uint32_t row = 0; row < graph.rows.size(); ++row) {
    if (row > Subgame::stuck) sizes[keys.formOf(row)] += countOf(graph.rows[row].reached);
    for (const RowGraph::Stretch& stretch : graph.stretchesOf(row))
      edges += keepsEdges(stretch) ? std::size_t{stretch.edges} * countOf(stretch.lanes) : 0;
  }
  if (edges > mostEdges) throw Obstacle{Obstacle::TooMuchMemory};
  for (std::uint32_t form = 0; form < sizes.size(); ++form) expectPositions(game, mover, form, sizes[form]);
  Subgame& play = game.subgames[0];
  play.turns.assign(play.nodes, Turn::Leaf);
  play.details.resize(play.nodes);
  play.firstEdges.reserve(std::size_t{play.nodes} + 1);
  play.targets.reserve(edges);
  std::vector<Slot> flat(mover.states().widest());
  for (std::uint32_t row = 0; row < graph.rows.size(); ++row) {
    meter.spend(countOf(graph.rows[row].reached));
    for (const RowGraph::Stretch& stretch : graph.stretchesOf(row)) {
      for (const unsigned lane : Each{keepsEdges(stretch) ? stretch.lanes : 0}) {
        const std::uint32_t node = graph.nodeAt(row, lane);
        play.firstEdges.resize(std::size_t{node} + 1, static_cast<std::uint32_t>(play.targets.size()));
        graph.visitEdges(stretch, lane, [&](const RowGraph::Link& link) {
          play.addEdge(graph.targetOf(link, lane), graph.rewardOf(link));
        });
        play.firstEdges.push_back(static_cast<std::uint32_t>(play.targets.size()));
        if (!hasPosition(stretch.turn)) continue;
        keys.read(row, lane, flat.data());
        mover.read(keys.formOf(row), flat.data());
        keepPosition(game, mover, 0, node);
      }
      for (const unsigned lane : Each{stretch.lanes}) {
        play.turns[graph.nodeAt(row, lane)] = stretch.turn;
        play.details[graph.nodeAt(row, lane)] = stretch.detail;
      }
    }
  }
  play.firstEdges.resize(std::size_t{play.nodes} + 1, static_cast<std::uint32_t>(play.targets.size()));
  play.explored = play.nodes;
}

}  // namespace oddsworth::game

#include "engines/solve/row_sweeps.hpp"

#include <algorithm>
#include <atomic>

#include "engines/solve/row_solver.hpp"
#include "support/base/threads.hpp"
#include "support/base/work.hpp"

namespace oddsworth::solve {
namespace {

using game::RowGraph;

// Starting a thread takes about as long as a tenth of this many edges.
constexpr std::uint64_t edgesInAJob = 1 << 16;
constexpr std::uint64_t costOfACycle = 4;
// Rows do not keep the digits that a total which has grown over thousands of turns would lose.
constexpr double mostRoundingInRows = 1e-10;

math::Graph graphOfRows(const RowGraph& graph) {
  math::Graph made;
  made.nodes = made.explored = static_cast<std::uint32_t>(graph.rows.size());
  Vector<std::uint32_t> lastSources(made.nodes, UINT32_MAX);
  for (std::uint32_t row = 0; row < made.nodes; ++row) {
    for (const RowGraph::Stretch& stretch : graph.stretchesOf(row)) {
      for (const RowGraph::Link& link : graph.linksOf(stretch)) {
        if (std::exchange(lastSources[link.target], row) != row) made.targets.push_back(link.target);
      }
    }
    made.firstEdges.push_back(static_cast<std::uint32_t>(made.targets.size()));
  }
  return made;
}

class RowSweeper {
 public:
  RowSweeper(const game::Game& game, unsigned threads, const Budget& budget, math::Meter& meter)
      : game_(game), graph_(*game.rows), threads_(threads), budget_(budget), meter_(meter) {}

  Values run() {
    const math::Graph between = graphOfRows(graph_);
    const math::Components components(between, math::Components::Search::FromLast);
    const Vector<Task> tasks = tasksOf(between, components);
    RowValues shared{game_, components, {Vector<double>(graph_.nodes), Vector<double>(graph_.nodes)}};
    shared.ranks.resize(between.nodes);
    for (const Task& task : tasks) {
      for (std::uint32_t i = 0; i < task.rows.size(); ++i) shared.ranks[task.rows[i]] = i;
    }
    RowSolver solver(shared, budget_, meter_);
    std::uint64_t done = 0;
    for (auto first = tasks.begin(); first != tasks.end();) {
      const auto end =
          std::find_if(first, tasks.end(), [&](const Task& task) { return task.height != first->height; });
      if (!solveLevel({first, end}, shared, solver)) doWithoutRows();
      for (; first != end; ++first) done += first->states;
      budget_.report({"states", done, graph_.nodes});
    }
    Values found{std::move(shared.known.values), {Ends}};
    found.error = shared.known.errors[0];
    found.steps = mostSteps_;
    if (!(found.error <= mostRoundingInRows * std::max(1.0, std::abs(found.values[0])))) doWithoutRows();
    shared.known.errors = Vector<double>();
    if (!game_.subgames[0].turns.empty()) findPicks(found);
    return found;
  }

 private:
  // One component.
  struct Task {
    std::span<const std::uint32_t> rows;
    std::uint32_t height = 0;
    std::uint64_t states = 0;
    std::uint64_t cost = 0;
  };

  [[noreturn]] void doWithoutRows() const {
    game::Tactics tactics = game_.outline.tactics;
    tactics.usesRows = false;
    throw game::Retry{tactics};
  }

  // Each needs only those of a lower height.
  Vector<Task> tasksOf(const math::Graph& between, const math::Components& components) {
    Vector<Task> tasks;
    Vector<std::uint32_t> heights(between.nodes);
    Vector<std::uint64_t> steps(between.nodes);  // The most that a play can take from each row.
    for (std::size_t end = between.nodes; end > 0;) {
      Task task{components.endingAt(end)};
      end -= task.rows.size();
      bool isCycle = false;
      std::uint64_t stepsAfter = 0;
      for (const std::uint32_t row : task.rows) {
        for (std::uint32_t edge = between.firstEdges[row]; edge < between.firstEdges[row + 1]; ++edge) {
          isCycle |= components.together(row, between.targets[edge]);
          task.height = std::max(task.height, heights[between.targets[edge]] + 1);
          stepsAfter = std::max(stepsAfter, steps[between.targets[edge]]);
        }
        task.states += game::countOf(graph_.rows[row].reached);
        for (const RowGraph::Stretch& stretch : graph_.stretchesOf(row)) {
          const bool enters = stretch.turn == Turn::Subgame;
          task.cost += game::countOf(stretch.lanes) *
                       std::uint64_t{enters ? game_.subgames[stretch.detail].unfoldedEdges : stretch.edges};
        }
      }
      if (isCycle) task.cost *= costOfACycle;
      for (const std::uint32_t row : task.rows) {
        heights[row] = task.height;
        steps[row] = stepsAfter + (isCycle ? task.states : 1);
      }
      if (task.height != 0) tasks.push_back(task);
    }
    mostSteps_ = steps[0];
    std::ranges::stable_sort(tasks, {}, &Task::height);
    return tasks;
  }

  // Jobs are cut by size alone, and each starts afresh, so that even the work is the same on any threads.
  bool solveLevel(std::span<const Task> tasks, RowValues& shared, RowSolver& own) {
    std::vector<std::size_t> starts{0};
    std::uint64_t cost = 0;
    for (std::size_t i = 0; i + 1 < tasks.size(); ++i) {
      if ((cost += tasks[i].cost) < edgesInAJob) continue;
      starts.push_back(i + 1);
      cost = 0;
    }
    starts.push_back(tasks.size());
    const auto solveJob = [&](std::size_t job, RowSolver& solver) {
      return std::ranges::all_of(tasks.subspan(starts[job], starts[job + 1] - starts[job]),
                                 [&](const Task& task) { return solver.solve(task.rows); });
    };
    constexpr std::size_t fewestJobs = 3;
    if (starts.size() <= fewestJobs)
      return std::ranges::all_of(tasks, [&](const Task& task) { return own.solve(task.rows); });
    std::atomic<std::uint64_t> work = 0;
    std::atomic<bool> isSolved = true;
    const std::uint64_t workLeft = meter_.mostWork() - std::min(meter_.mostWork(), meter_.work());
    inParallel(starts.size() - 1, threads_, [&](std::size_t job, unsigned /*thread*/) {
      const math::FlushTiny flush;
      // The solver's own meter will tell of this work.
      const CountingWork untold(nullptr);
      math::Meter meter(budget_, workLeft);
      meter.keepQuiet();
      RowSolver solver(shared, budget_, meter);
      if (!solveJob(job, solver)) isSolved = false;
      work += meter.work();
    });
    meter_.spend(work);
    return isSolved;
  }

  // Every way of playing ends, so any of the best options will do.
  void findPicks(Values& found) const {
    const game::Subgame& play = game_.subgames[0];
    meter_.spend(play.targets.size() / 8);
    found.terminations.assign(play.nodes, Ends);
    found.picks.resize(play.nodes);
    const auto reached = [&](std::uint32_t edge) {
      return found.values[play.targets[edge]] + play.reward(edge);
    };
    for (std::uint32_t node = 0; node < play.nodes; ++node) {
      if (!game::isChoice(play.turns[node])) continue;
      std::uint32_t& pick = found.picks[node] = play.firstEdges[node];
      double best = reached(pick);
      for (std::uint32_t edge = pick + 1; edge < play.firstEdges[node + 1]; ++edge)
        best =
            play.turns[node] == Turn::First ? std::max(best, reached(edge)) : std::min(best, reached(edge));
      while (!areTied(reached(pick), best)) ++pick;
    }
  }

  const game::Game& game_;
  const RowGraph& graph_;
  unsigned threads_;
  const Budget& budget_;
  math::Meter& meter_;
  std::uint64_t mostSteps_ = 0;
};

}  // namespace

Values sweepRows(const game::Game& game, unsigned threads, const Budget& budget, math::Meter& meter) {
  return RowSweeper(game, threads, budget, meter).run();
}

}  // namespace oddsworth::solve

#include "math/markov/row_chain.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "math/markov/components.hpp"
#include "math/markov/elimination.hpp"

namespace oddsworth::math {
namespace {

// How many of each take as long as a unit of work.
constexpr std::size_t cellsPerUnit = 128;
constexpr std::size_t singleStepsPerUnit = 16;

constexpr std::uint64_t mostCellsPerState = 32;
constexpr std::uint64_t cellsAlwaysSwept = 1 << 18;
constexpr std::size_t firstLookAhead = 256;
constexpr double mostRoundsOfRows = 4096;

// In four parts, so that each addition need not wait for the last.
double sumOfStretch(const double* weights, std::size_t count) {
  std::array<double, 4> sums{-0.0, -0.0, -0.0, -0.0};
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) {
    for (std::size_t k = 0; k < 4; ++k) sums[k] += weights[i + k];
  }
  for (; i < count; ++i) sums[0] += weights[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

Graph graphOf(const RowChain& chain) {
  Graph graph;
  graph.nodes = graph.explored = static_cast<std::uint32_t>(chain.rows.size());
  for (const RowChain::Row& row : chain.rows) {
    for (const RowChain::Move& move : row.moves) graph.targets.push_back(move.target);
    graph.firstEdges.push_back(static_cast<std::uint32_t>(graph.targets.size()));
  }
  return graph;
}

class RowSweeper {
 public:
  RowSweeper(RowChain& chain, double tolerance, Meter& meter)
      : rows_(chain.rows),
        tolerance_(tolerance),
        meter_(meter),
        components_(graphOf(chain)),
        positions_(chain.rows.size()) {}

  bool run() {
    for (std::size_t position = 0; position < rows_.size(); position += members_.size()) {
      const auto members = components_.startingAt(position);
      members_.assign(members.begin(), members.end());
      const auto isIdle = [&](std::uint32_t row) {
        return rows_[row].weights.empty() || rows_[row].moves.empty();
      };
      if (std::ranges::all_of(members_, isIdle)) continue;
      std::ranges::sort(members_);
      if (!goRound()) return false;
      for (const std::uint32_t row : members_) leave(rows_[row]);
      if (cells_ > cellsAlwaysSwept + mostCellsPerState * states_) return false;
    }
    return true;
  }

 private:
  using Move = RowChain::Move;
  using Row = RowChain::Row;

  // A move of one state, which goes along with the column.
  struct Step {
    const double* from = nullptr;
    double* to = nullptr;
    Slot stride = 0;
    double chance = 0;
  };

  bool staysIn(const Move& move) const { return components_.together(members_[0], move.target); }

  void apply(const Move& move, const double* stretch) {
    const auto count = static_cast<std::size_t>(move.count);
    meter_.spend(1 + count / cellsPerUnit);
    double* to = rows_[move.target].at(move.to);
    if (move.gathers) {
      *to += sumOfStretch(stretch, count) * move.chance;
    } else {
      addScaled(to, stretch, count, move.chance);
    }
  }

  void leave(Row& row) {
    const double* weights = row.at(row.low);
    for (const Move& move : row.moves) {
      if (!staysIn(move)) apply(move, weights + (move.from - row.low));
    }
    std::uint64_t gaps = 0;
    for (std::size_t i = 0; i < row.size(); ++i) gaps += std::bit_cast<std::uint64_t>(weights[i]) >> 63;
    row.visited = std::max(row.visited, row.size() - gaps);
    states_ += row.size() - gaps;
    cells_ += row.size();
    meter_.spend(4 + 2 * row.size() / cellsPerUnit);
    row.weights = {};
  }

  // Turns the weight that enters the component into how often each state is visited.
  bool goRound() {
    bool rises = false;
    bool falls = false;
    cuts_.clear();
    for (std::uint32_t i = 0; i < members_.size(); ++i) {
      positions_[members_[i]] = i;
      const Row& row = rows_[members_[i]];
      for (const Move& move : row.moves) {
        if (!staysIn(move)) continue;
        rises |= move.to > move.from;
        falls |= move.to < move.from + (move.gathers ? move.count - 1 : 0);
        cuts_.insert(cuts_.end(), {row.low, row.high + 1, move.from, move.from + move.count});
        if (move.gathers) cuts_.insert(cuts_.end(), {move.to, move.to + 1});
      }
    }
    if (cuts_.empty()) return true;
    if (rises && falls) return iterate();
    std::ranges::sort(cuts_);
    cuts_.erase(std::unique(cuts_.begin(), cuts_.end()), cuts_.end());
    for (std::size_t i = 1; i < cuts_.size(); ++i) {
      const std::size_t zone = rises ? i : cuts_.size() - i;
      sweepColumns(cuts_[zone - 1], cuts_[zone] - cuts_[zone - 1], rises);
    }
    return true;
  }

  // Each of these columns has the same moves. Those that stay in the column are solved by one elimination.
  void sweepColumns(Slot first, Slot count, bool rises) {
    const bool isLevel = gatherSteps(first);
    if (isLevel) elimination_.eliminate(meter_, HUGE_VAL);
    if (!isLevel && steps_.empty()) return;
    const std::size_t stepsEach = 1 + steps_.size() + (isLevel ? 4 * columns_.size() + levelMoves_ : 0);
    meter_.spend(static_cast<std::uint64_t>(count) * stepsEach / singleStepsPerUnit);
    for (Slot i = 0; i < count; ++i) {
      const Slot column = rises ? i : count - 1 - i;
      if (isLevel) settle(column);
      for (const Step& step : steps_) step.to[column * step.stride] += step.from[column] * step.chance;
    }
  }

  // Returns whether any move stays in the column.
  bool gatherSteps(Slot column) {
    steps_.clear();
    columns_.clear();
    levelMoves_ = 0;
    elimination_.reset(members_.size());
    for (std::uint32_t i = 0; i < members_.size(); ++i) {
      Row& row = rows_[members_[i]];
      meter_.spend(1 + row.moves.size() / singleStepsPerUnit);
      columns_.push_back(row.low <= column && column <= row.high ? row.at(column) : nullptr);
      const std::size_t before = levelMoves_;
      double away = 0;
      for (const Move& move : row.moves) {
        if (column < move.from || column >= move.from + move.count || move.copies) continue;
        const Slot to = move.to + (move.gathers ? 0 : column - move.from);
        if (staysIn(move) && to == column) {
          elimination_.addMove(i, positions_[move.target], move.chance);
          ++levelMoves_;
          continue;
        }
        away += move.chance;
        if (staysIn(move))
          steps_.push_back({columns_[i], rows_[move.target].at(to), move.gathers ? 0 : 1, move.chance});
      }
      elimination_.addExit(i, levelMoves_ == before ? 1 : away);
    }
    masses_.resize(columns_.size());
    return levelMoves_ != 0;
  }

  void settle(Slot column) {
    for (std::size_t i = 0; i < columns_.size(); ++i)
      masses_[i] = columns_[i] != nullptr ? columns_[i][column] : -0.0;
    elimination_.countVisits(std::span<double>(masses_), -0.0,
                             [](double& to, double from, double factor) { to += from * factor; });
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i] != nullptr) columns_[i][column] = masses_[i];
    }
  }

  double weightInside() {
    double weight = -0.0;
    for (const std::uint32_t row : members_)
      weight += sumOfStretch(rows_[row].at(rows_[row].low), rows_[row].size());
    return weight;
  }

  // What is left is known, so it bounds the error.
  bool iterate() {
    Vector<Vector<double>> visits;
    for (const std::uint32_t row : members_) visits.emplace_back(rows_[row].size(), -0.0);
    const double allowed = tolerance_ * weightInside();
    double left = HUGE_VAL;
    double leftBefore = 0;
    for (std::size_t rounds = 1; left > allowed; ++rounds) {
      for (std::size_t i = 0; i < members_.size(); ++i) {
        Row& row = rows_[members_[i]];
        masses_.assign(row.size(), -0.0);
        masses_.swap(row.weights.weights);
        for (const Move& move : row.moves) {
          if (staysIn(move)) apply(move, masses_.data() + (move.from - row.low));
        }
        addScaled(visits[i].data(), masses_.data(), row.size(), 1);
        meter_.spend(2 + 3 * row.size() / cellsPerUnit);
      }
      left = weightInside();
      if (!std::has_single_bit(rounds) || left <= allowed) continue;
      const double fall = std::max(std::log(std::exchange(leftBefore, left) / left), 1e-9);
      const double moreRounds = static_cast<double>(rounds) / 2 * std::log(left / allowed) / fall;
      if (rounds >= firstLookAhead && static_cast<double>(rounds) + moreRounds > mostRoundsOfRows)
        return false;
    }
    *rows_[RowChain::Unresolved].at(0) += left;
    for (std::size_t i = 0; i < members_.size(); ++i)
      rows_[members_[i]].weights.weights = std::move(visits[i]);
    return true;
  }

  Vector<Row>& rows_;
  double tolerance_;
  Meter& meter_;
  const Components components_;
  Vector<std::uint32_t> members_;    // Of the component in hand.
  Vector<std::uint32_t> positions_;  // Of each row among those.
  Vector<Slot> cuts_;
  Vector<Step> steps_;
  Vector<double*> columns_;
  Vector<double> masses_;
  std::size_t levelMoves_ = 0;
  Elimination<double> elimination_;
  std::uint64_t cells_ = 0;
  std::uint64_t states_ = 0;
};

}  // namespace

bool sweepRows(RowChain& chain, double tolerance, Meter& meter) {
  for (const RowChain::Row& row : chain.rows) meter.spend(1 + row.moves.size() / 4);
  return RowSweeper(chain, tolerance, meter).run();
}

}  // namespace oddsworth::math

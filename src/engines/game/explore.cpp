// Builds the game graph breadth first, a state at a time, and hands a large play over to rows if they pay.

#include "engines/exact/key_table.hpp"
#include "engines/game/arranging.hpp"
#include "engines/game/overlap.hpp"
#include "engines/game/position_keeping.hpp"

namespace oddsworth::game {
namespace {

using exact::Stepper;
using exact::StopShape;

constexpr std::uint64_t edgesInANode = 8;  // In the memory that they take.
constexpr std::uint32_t nodesBetweenReports = 1 << 14;
constexpr std::size_t sharedMovesPerUnit = 4;
// So many states show which number rows might lie along, and take only a few milliseconds.
constexpr std::uint32_t nodesBeforeRows = 1 << 13;
// The opening of a game may be unlike the rest.
constexpr std::uint32_t nodesBeforeLastTry = 1 << 17;
constexpr std::uint32_t fewestBeforeRows = 24;

class Explorer;

struct Shared {
  Game& game;
  Exploring exploring;
  const Budget& budget;
  math::Meter& meter;
  double sign;
  std::vector<std::unique_ptr<Explorer>> parts{};
  std::uint64_t nodes = 0;
};

/// Explores the subgames of one part.
class Explorer {
 public:
  Explorer(Shared& shared, std::uint32_t part)
      : shared_(shared),
        game_(shared.game),
        meter_(shared.meter),
        mover_(game_, part, shared.exploring, shared.budget, meter_,
               [&shared](std::uint32_t inner, auto&&... rest) -> const Entered& {
                 return shared.parts[inner]->subgameFor(rest...);
               }),
        stepper_(mover_.stepper()),
        states_(mover_.states()),
        part_(part),
        flat_(states_.widest()) {}

  Stepper& stepper() { return stepper_; }

  void explorePlay() {
    Subgame& subgame = game_.subgames.emplace_back();
    states_.clear(Subgame::stuck + 1);
    subgame.leaves = {Subgame::ended, Subgame::stuck};
    fill(0, stepper_.start(0, nullptr));
  }

  /// Says where the positions multiplied.
  Diagnostic fallbackReason(bool isMemory) {
    const Form* largest = nullptr;
    for (std::uint32_t form = 0; form < states_.formCount(); ++form) {
      if (largest == nullptr || states_.form(form).size > largest->size) largest = &states_.form(form);
    }
    return blameSize(stepper_, largest == nullptr ? nullptr : &stepper_.shape(largest->stop), isMemory);
  }

 private:
  const Entered& subgameFor(const std::vector<Kind>& inputKinds, const Slot* inputs, std::uint64_t lasting,
                            Interner& home) {
    if (!inputs_) inputs_.emplace(inputKinds);
    const std::uint32_t number = inputs_->add(inputs);
    if (number < found_.size()) return found_[number];

    Entered& found = found_.emplace_back(Entered{static_cast<std::uint32_t>(game_.subgames.size())});
    Subgame& subgame = game_.subgames.emplace_back();
    subgame.original = found.subgame;
    states_.clear(1);
    const StopShape& entry = stepper_.shape(stepper_.start(0, nullptr));
    fill(found.subgame, stepper_.resume(entry, stepper_.key(), inputs));
    for (const std::uint32_t leaf : subgame.leaves) {
      const StopShape& shape = mover_.read(leaf);
      for (std::size_t i = 0; i < shape.arguments.size(); ++i)
        found.results.push_back(home.intern(shape.pause->arguments[i].kind, mover_.arguments()[i]));
    }
    if (overlap_.isWatching() && !game_.outline.tactics.hasOwnGoals) {
      overlap_.add(mover_, subgame, lasting);
      if (overlap_.isBetterInPlace()) playInPlace();
    }
    if (!arrange(subgame, game_, meter_)) mover_.retryWithoutLoops();
    return found;
  }

  void playInPlace() const {
    Tactics tactics = game_.outline.tactics;
    for (const Mark& mark : game_.outline.marks) {
      if (mark.kind == Mark::Kind::Choice && mark.part == part_) tactics.choicesInPlace.push_back(mark.label);
    }
    if (tactics.choicesInPlace != game_.outline.tactics.choicesInPlace) throw Retry{tactics};
  }

  // `next` is where the last step ended.
  void arrive(Subgame& subgame, std::uint32_t next) {
    if (next == Stepper::tooLarge) mover_.tooManyToCount(blameOverflow(stepper_));
    subgame.addEdge(next == Stepper::finished ? Subgame::ended : states_.add(next, stepper_.key()),
                    stepper_.earned() * shared_.sign);
    if (!stepper_.earnedBy().empty()) addPayoff(subgame, stepper_.earnedBy());
  }

  void addPayoff(Subgame& subgame, const std::vector<double>& payoff) {
    const auto [entry, added] =
        payoffs_.try_emplace(payoff, static_cast<std::uint32_t>(game_.payoffs.size()));
    if (added) game_.payoffs.push_back(payoff);
    subgame.payoffs.resize(subgame.targets.size());
    subgame.payoffs.back() = entry->second;
  }

  void endNode(Subgame& subgame, Move move) {
    if (game_.outline.tactics.hasOwnGoals) subgame.players.push_back(move.player);
    if (subgame.targets.size() > mostEdges) throw Obstacle{Obstacle::TooMuchMemory};
    subgame.turns.push_back(move.turn);
    subgame.details.push_back(move.detail);
    subgame.firstEdges.push_back(static_cast<std::uint32_t>(subgame.targets.size()));
    if (++shared_.nodes % nodesBetweenReports == 0) shared_.budget.report({"states", shared_.nodes, 0});
  }

  void fill(std::uint32_t number, std::uint32_t first) {
    Subgame& subgame = game_.subgames[number];
    arrive(subgame, first);
    endNode(subgame, {Turn::Chance, 0});
    GrowthWatch watch(mover_, meter_);
    const std::uint32_t rowsAt =
        shared_.exploring.rows == RowUse::Always ? fewestBeforeRows : nodesBeforeRows;
    for (std::uint32_t node = 1; node < states_.size(); ++node) {
      if ((node == rowsAt || node == nodesBeforeLastTry) && fillInRows(watch)) return;
      if (const std::uint64_t size = subgame.targets.size() + std::uint64_t{states_.size()} * edgesInANode;
          watch.isDue(size))
        watch.search(size, statesOf({node, node - 1, node / 2, subgame.targets[0]}));
      const bool isReserved = states_.formOf(node) == States::noForm;
      const Move move = isReserved ? Move{} : expand(subgame, node, watch);
      if (move.turn == Turn::Leaf && !isReserved) subgame.leaves.push_back(node);
      endNode(subgame, move);
    }
    subgame.nodes = subgame.explored = states_.size();
    if (number == 0) states_.close();
    if (game_.outline.tactics.hasOwnGoals) subgame.rows.resize(subgame.nodes);
    if (shared_.exploring.keepsPositions) keepPositions(game_, number, mover_, meter_);
  }

  // Adds its edges.
  Move expand(Subgame& subgame, std::uint32_t node, GrowthWatch& watch) {
    const std::uint32_t form = states_.formOf(node);
    watch.count(form);
    const std::uint64_t workBefore = meter_.work();
    if (mover_.sharesMoves()) {
      states_.readFlat(node, flat_.data());
      if (SharedMoves::Fan* fan = mover_.fanFor(form, flat_.data())) {
        const std::uint32_t known = states_.size();
        mover_.sharedMoves().follow(*fan, flat_.data(), subgame, shared_.sign);
        meter_.spend(1 + (states_.size() - known) +
                     (subgame.targets.size() - subgame.firstEdges.back()) / sharedMovesPerUnit);
        return fan->move;
      }
    }
    const StopShape& shape = mover_.read(node);
    const auto step = [&](const Slot* results) {
      arrive(subgame, stepper_.resume(shape, mover_.key(), results));
    };
    const Move move = mover_.follow(std::ref(step));
    if (move.sticks && part_ != 0) mover_.retryWithoutLoops();
    if (move.sticks) subgame.addEdge(Subgame::stuck, 0);
    watch.countUnshared(form, meter_.work() - workBefore);
    return move;
  }

  // Starts again from the top. If that does not pay, the states that have been found so far are as they were.
  bool fillInRows(GrowthWatch& watch) {
    const Exploring& exploring = shared_.exploring;
    if (!mover_.sharesMoves() || exploring.fractions || exploring.rows == RowUse::Never ||
        !game_.outline.tactics.usesRows)
      return false;
    Subgame& play = game_.subgames[0];
    const std::vector<RowAxis> axes = findRowAxes(play, mover_, exploring.rows);
    for (const RowAxis& axis : axes) {
      RowKeys keys(mover_, axis);
      std::optional<RowGraph> rows = mapRows(play, keys, mover_, watch, shared_.sign, shared_.budget, meter_);
      if (!rows) continue;
      play = {};
      play.nodes = rows->nodes;
      game_.rows = std::make_shared<RowGraph>(std::move(*rows));
      if (exploring.keepsPositions) keepPositionsOfRows(game_, keys, mover_, meter_);
      return true;
    }
    // Playing in place makes more states, which only pays in rows.
    if (game_.outline.tactics.plan.playsInPlace && (axes.empty() || play.turns.size() == nodesBeforeLastTry))
      mover_.retry([](Tactics& tactics) { tactics.plan.playsInPlace = false; });
    return false;
  }

  std::vector<State> statesOf(std::initializer_list<std::uint32_t> nodes) {
    std::vector<State> states;
    for (const std::uint32_t node : nodes) {
      if (states_.formOf(node) == States::noForm) continue;
      mover_.read(node);
      states.push_back(mover_.stateAtHand());
    }
    return states;
  }

  Shared& shared_;
  Game& game_;
  math::Meter& meter_;
  Mover mover_;
  Stepper& stepper_;
  States& states_;
  std::uint32_t part_;
  std::vector<Slot> flat_;
  Overlap overlap_;
  boost::unordered_flat_map<std::vector<double>, std::uint32_t> payoffs_;
  std::optional<exact::KeyTable> inputs_;
  std::deque<Entered> found_;
};

void exploreParts(Shared shared) {
  Game& game = shared.game;
  game.chances.push_back(1);
  if (shared.exploring.fractions) game.fractions.push_back(math::certain<math::Fraction>());
  for (std::uint32_t part = 0; part < game.outline.parts.size(); ++part)
    shared.parts.push_back(std::make_unique<Explorer>(shared, part));
  shared.meter.watch([&] {
    std::size_t bytes = game.subgames.size() * sizeof(Subgame);
    for (const auto& part : shared.parts) bytes += part->stepper().interner().bytes();
    return bytes;
  });
  try {
    shared.parts[0]->explorePlay();
  } catch (const Obstacle& obstacle) {
    if (!obstacle.isTooBig()) throw;
    throw OutOfReach{shared.parts[0]->fallbackReason(obstacle.isMemory()), false, obstacle.isMemory()};
  }
  for (const auto& part : shared.parts) game.interners.push_back(std::move(part->stepper().interner()));
}

}  // namespace

Diagnostic measureTree(Outline outline, Exploring exploring, const Budget& budget) {
  Game game{std::move(outline)};
  // The walks stop well short of this, unless a single roll is too large.
  constexpr std::uint64_t mostWork = 16'000'000;
  math::Meter meter(budget, mostWork);
  meter.keepQuiet();
  exploring.fractions = false;
  Mover mover(game, 0, exploring, budget, meter, {});
  Stepper& stepper = mover.stepper();
  const std::uint32_t first = stepper.start(0, nullptr);
  return blameTree(stepper, mover.stateAt(first, stepper.key()), mover.successors(), meter);
}

void explore(Game& game, Exploring exploring, const Budget& budget, math::Meter& meter) {
  game.positions.resize(game.outline.marks.size());
  const ir::Rules& rules = *game.outline.parts[0].plan.program.rules;
  const double sign = ir::signOfGoal(rules);
  try {
    exploreParts({game, exploring, budget, meter, sign});
  } catch (const ir::PlacedFault& placed) {
    if (game.outline.parts.size() == 1) {
      throw Error(Error::Kind::Fault, ir::diagnose(rules, placed.span, placed.fault));
    }
    // It may come from a look-up that was moved out of a subgame, and that no play would reach.
    Tactics tactics = game.outline.tactics;
    tactics.subgames = Subgames::None;
    throw Retry{tactics};
  }
}

}  // namespace oddsworth::game

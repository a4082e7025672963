// Builds the game graph breadth first, by running each part's plan from stop to stop.

#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "engines/exact/engine.hpp"
#include "engines/exact/key_table.hpp"
#include "engines/game/arranging.hpp"
#include "engines/game/game.hpp"
#include "engines/game/growth.hpp"
#include "engines/game/overlap.hpp"
#include "engines/game/position_index.hpp"
#include "engines/game/shared_moves.hpp"

namespace oddsworth::game {
namespace {

using exact::KeyTable;
using exact::Stepper;
using exact::StopShape;

// A subgame is checked for unbounded growth once it has taken this much work, and again each time that its
// work has grown eightfold.
constexpr std::uint64_t firstSearch = 3'000'000;
constexpr std::uint64_t betweenSearches = 8;
constexpr std::uint64_t edgesInANode = 8;  // In the memory that they take.
constexpr std::uint32_t nodesBetweenReports = 1 << 14;
constexpr std::size_t sharedMovesPerUnit = 4;
constexpr std::size_t mostOutcomesJoined = 32;
// Copies of subgames with their leaves joined may have so many edges in all.
constexpr std::size_t mostJoinedEdges = 4'000'000;

// Where a tail is cut, the outcomes that are too rare for a double go with it.
template <class W>
bool isFollowed(const exact::Outcomes<W>& outcomes, const W& chance) {
  return math::isPossible(chance) &&
         (!math::isPossible(outcomes.unresolved) || math::approximate(chance) > 0);
}

template <class W>
class Explorer;

template <class W>
struct Shared {
  Game& game;
  Exploring exploring;
  const Budget& budget;
  math::Meter& meter;
  double sign;
  std::deque<Explorer<W>> parts{};
  std::uint64_t nodes = 0;
};

/// Explores the subgames of one part.
template <class W>
class Explorer {
 public:
  Explorer(Shared<W>& shared, std::uint32_t part)
      : shared_(shared),
        game_(shared.game),
        plan_(game_.outline.parts[part].plan),
        engine_(plan_, {shared.exploring.tolerance, shared.exploring.maxSteps, shared.budget.memory()},
                shared.meter),
        stepper_(engine_.stepper()),
        part_(part),
        key_(stepper_.widest()),
        arguments_(stepper_.widest()),
        states_(stepper_, part == 0),
        flat_(states_.widest()),
        sharedMoves_(states_) {
    // Where players have their own goals, a move may give each something, and most stops are sights.
    if (part == 0 && !game_.outline.tactics.hasOwnGoals)
      ranges_.emplace(stepper_, states_, shared.exploring.maxSteps);
  }

  Stepper& stepper() { return stepper_; }

  void explorePlay() {
    Subgame& subgame = game_.subgames.emplace_back();
    states_.clear(Subgame::stuck + 1);
    subgame.leaves = {Subgame::ended, Subgame::stuck};
    fill(0, stepper_.start(0, nullptr));
  }

  Diagnostic measure() {
    const std::uint32_t first = stepper_.start(0, nullptr);
    return blameTree(stepper_, stateAt(first, stepper_.key()), std::bind_front(&Explorer::successorsOf, this),
                     shared_.meter);
  }

  /// The subgame for some inputs, with the results at each of its leaves.
  struct Found {
    std::uint32_t subgame = 0;
    Vector<Slot> results;
  };

  /// Lists among the inputs and the results belong to `home`, the caller's interner. `lasting` is a hash of
  /// the inputs that the caller still holds afterwards.
  const Found& subgameFor(const std::vector<Kind>& inputKinds, const Slot* inputs, std::uint64_t lasting,
                          Interner& home) {
    if (!inputs_) inputs_.emplace(inputKinds);
    const std::uint32_t number = inputs_->add(inputs);
    if (number < found_.size()) return found_[number];

    Found& found = found_.emplace_back(Found{static_cast<std::uint32_t>(game_.subgames.size())});
    Subgame& subgame = game_.subgames.emplace_back();
    subgame.original = found.subgame;
    states_.clear(1);
    paces_.clear();
    const StopShape& entry = stepper_.shape(stepper_.start(0, nullptr));
    std::copy_n(stepper_.key(), entry.live, key_.begin());
    fill(found.subgame, stepper_.resume(entry, key_.data(), inputs));
    for (const std::uint32_t leaf : subgame.leaves) {
      const StopShape& shape = read(leaf);
      for (std::size_t i = 0; i < shape.arguments.size(); ++i) {
        found.results.push_back(home.intern(shape.pause->arguments[i].kind, arguments_[i]));
      }
    }
    if (overlap_.isWatching() && !game_.outline.tactics.hasOwnGoals) checkOverlap(subgame, lasting);
    if (!arrange(subgame, game_, shared_.meter)) retryWithoutLoops();
    return found;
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
  // How the nodes of one form are getting on.
  struct Pace {
    std::uint64_t expanded = 0;
    std::uint64_t unshared = 0;            // Those of them whose moves were made one by one.
    std::uint64_t leastWork = UINT64_MAX;  // That one of those took.
  };

  std::uint32_t stopOf(std::uint32_t node) const { return states_.form(states_.formOf(node)).stop; }

  const StopShape& read(std::uint32_t node) {
    const StopShape& shape = stepper_.shape(stopOf(node));
    states_.read(node, key_.data());
    shape.readArguments(key_.data(), arguments_.data());
    return shape;
  }

  void checkOverlap(const Subgame& subgame, std::uint64_t lasting) {
    for (std::uint32_t node = 1; node < subgame.nodes; ++node) {
      const StopShape& shape = read(node);
      std::uint64_t hash = mixHash(lasting, stopOf(node));
      for (std::size_t i = 0; i < shape.kinds.size(); ++i) hash = hashOf(hash, shape.kinds[i], key_[i]);
      overlap_.addNode(hash, subgame.endEdge(node) - subgame.firstEdge(node));
    }
    overlap_.addLeaves(subgame.leaves.size());
    if (!overlap_.isBetterInPlace()) return;
    Tactics tactics = game_.outline.tactics;
    for (const Mark& mark : game_.outline.marks) {
      if (mark.kind == Mark::Kind::Choice && mark.part == part_) tactics.choicesInPlace.push_back(mark.label);
    }
    if (tactics.choicesInPlace != game_.outline.tactics.choicesInPlace) throw Retry{tactics};
  }

  [[noreturn]] void retry(auto change) const {
    Tactics tactics = game_.outline.tactics;
    change(tactics);
    throw Retry{tactics};
  }

  // Only the whole play is solved in a way that allows for cycles, so this one must not be a subgame.
  [[noreturn]] void retryWithoutLoops() const {
    retry([](Tactics& tactics) {
      tactics.subgames = tactics.subgames == Subgames::Any ? Subgames::WithoutLoops : Subgames::None;
    });
  }

  [[noreturn]] void tooManyToCount(const Diagnostic& why) const {
    // The growth may be in a loop that only rolls. As a summary, its far tail can be cut.
    if (!game_.outline.tactics.plan.summarisesLoops)
      retry([](Tactics& tactics) { tactics.plan.summarisesLoops = true; });
    throw OutOfReach{why, true};
  }

  // `next` is where the last step ended.
  std::uint32_t nodeAt(std::uint32_t next) {
    if (next == Stepper::finished) return Subgame::ended;
    if (next == Stepper::tooLarge) tooManyToCount(blameOverflow(stepper_));
    return states_.add(next, stepper_.key());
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
    const auto arrive = [&](std::uint32_t next) {
      subgame.addEdge(nodeAt(next), stepper_.earned() * shared_.sign);
      if (!stepper_.earnedBy().empty()) addPayoff(subgame, stepper_.earnedBy());
    };
    const auto stick = [&] {
      if (number != 0) retryWithoutLoops();
      subgame.addEdge(Subgame::stuck, 0);
    };
    arrive(first);
    endNode(subgame, {Turn::Chance, 0});
    std::uint64_t workBefore = shared_.meter.work();
    std::uint64_t nextSearch = firstSearch;
    for (std::uint32_t node = 1; node < states_.size(); ++node) {
      const std::uint32_t form = states_.formOf(node);
      if (form == States::noForm) {
        endNode(subgame, {});
        continue;
      }
      // Shared moves fill the memory with little work, so the size of the graph counts too.
      const std::uint64_t size = nextSearch == firstSearch
                                     ? 0
                                     : subgame.targets.size() + std::uint64_t{states_.size()} * edgesInANode;
      if (const std::uint64_t work = shared_.meter.work() - workBefore; std::max(work, size) > nextSearch) {
        checkGrowth(node, subgame.targets[0], nextSearch != firstSearch ? nextSearch / 2 : 0);
        nextSearch = std::max(work, size) * betweenSearches;
        // A costly search must not put off the next one.
        workBefore = shared_.meter.work() - work;
      }
      if (form >= paces_.size()) paces_.resize(form + 1);
      ++paces_[form].expanded;
      const std::uint64_t workSoFar = shared_.meter.work();
      Move move;
      if (SharedMoves::Fan* fan = ranges_ ? fanFor(node) : nullptr) {
        const std::uint32_t known = states_.size();
        sharedMoves_.follow(*fan, flat_.data(), subgame, shared_.sign);
        shared_.meter.spend(1 + (states_.size() - known) +
                            (subgame.targets.size() - subgame.firstEdges.back()) / sharedMovesPerUnit);
        move = fan->move;
      } else {
        const StopShape& shape = read(node);
        const auto step = [&](const Slot* results) { arrive(stepper_.resume(shape, key_.data(), results)); };
        move = follow(stopOf(node), step, stick);
        foreseeWaiting(form, shared_.meter.work() - workSoFar);
      }
      if (move.turn == Turn::Leaf) subgame.leaves.push_back(node);
      endNode(subgame, move);
    }
    subgame.nodes = subgame.explored = states_.size();
    if (number == 0) states_.close();
    keepPositions(number);
  }

  // The moves of a range that holds this node, if they can be had. Leaves its state in `flat_`.
  SharedMoves::Fan* fanFor(std::uint32_t node) {
    const std::uint32_t form = states_.formOf(node);
    states_.readFlat(node, flat_.data());
    if (SharedMoves::Fan* fan = sharedMoves_.find(form, flat_.data())) return fan;
    if (!sharedMoves_.mayAdd(form)) return nullptr;

    const StopShape& shape = read(node);
    const plan::StopSite& site = plan_.stops[stopOf(node)];
    const Mark* mark = site.kind == plan::StopKind::Decide ? &game_.outline.marks[site.function] : nullptr;
    ranges_->begin(form, flat_.data());
    for (std::size_t i = 0; i < shape.arguments.size(); ++i) {
      // A position is only named, but for a choice's options and player.
      if (mark == nullptr || i >= mark->position.size() || (mark->kind == Mark::Kind::Choice && i < 2))
        ranges_->pinArgument(i);
    }
    // These are copied, as they only last until another roll is asked about.
    exact::Rows<double> moves{shape.results.size()};
    bool sticks = false;
    Move move = follow(
        stopOf(node), [&](const Slot* results) { moves.add(results, 1); }, [&] { sticks = true; });
    if (sticks || moves.size() > SharedMoves::mostMoves) return nullptr;
    shared_.meter.spend(4 * moves.size());
    const RangeStepper::Roller ifCertain = std::bind_front(&Explorer::certainOutcome, this);
    SharedMoves::Arrivals arrivals(moves.size());
    for (std::size_t i = 0; i < moves.size(); ++i) {
      if (!ranges_->step(moves.row(i), ifCertain, arrivals[i])) return nullptr;
    }
    if (move.turn == Turn::Chance) {
      move.detail = joinNextRoll(stopOf(node), move.detail, moves, arrivals);
      move.detail = joinChances(game_, move.detail, SharedMoves::dropRepeats(arrivals, ranges_->range()));
    } else if (move.turn == Turn::Subgame) {
      move.detail = withFewerLeaves(move.detail, arrivals);
    }
    return &sharedMoves_.add(form, move, ranges_->range(), arrivals);
  }

  // A roll that can only come out one way needs no node.
  std::optional<const Slot*> certainOutcome(std::uint32_t stop, const Slot* arguments) {
    const auto& outcomes = engine_.outcomesAt(stop, arguments);
    return outcomes.size() == 1 && !outcomes.losesAny() ? std::optional(outcomes.row(0)) : std::nullopt;
  }

  // Nor does a roll that just one outcome of the roll before it leads to, as damage follows a hit. Its moves
  // take that outcome's place. Returns where the chances now start.
  std::uint32_t joinNextRoll(std::uint32_t stop, std::uint32_t chances, const exact::Rows<double>& moves,
                             SharedMoves::Arrivals& arrivals) {
    const auto isNext = [&](const RangeStepper::Arrival& arrival) {
      return arrival.form != States::noForm && states_.form(arrival.form).stop == stop + 1;
    };
    if (std::ranges::count_if(arrivals, isNext) != 1) return chances;
    const auto outcome = std::ranges::find_if(arrivals, isNext) - arrivals.begin();
    SharedMoves::Arrivals inner;
    std::vector<std::size_t> shares;  // Where the chance of each is.
    for (std::size_t count = 1; inner.size() < count;) {
      bool hasRolled = false;
      const auto roll = [&](std::uint32_t at, const Slot* arguments) {
        const std::optional<const Slot*> certain = certainOutcome(at, arguments);
        if (certain || at != stop + 1 || std::exchange(hasRolled, true)) return certain;
        const auto& outcomes = engine_.outcomesAt(at, arguments);
        const auto isPossible = [](const W& chance) { return math::isPossible(chance); };
        count = outcomes.size();
        if (count == 0 || count > mostOutcomesJoined || outcomes.losesAny() ||
            !std::ranges::all_of(outcomes.weights, isPossible))
          return certain;
        shares.push_back(chancesOf(outcomes) + shares.size());
        return std::optional(outcomes.row(shares.size() - 1));
      };
      if (!ranges_->step(moves.row(static_cast<std::size_t>(outcome)), roll, inner.emplace_back()) ||
          shares.size() != inner.size())
        return chances;
    }
    const auto start = static_cast<std::uint32_t>(game_.chances.size());
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      const W chance = chanceAt<W>(game_, chances + i);
      if (!isNext(arrivals[i])) addChance(chance);
      for (std::size_t k = 0; isNext(arrivals[i]) && k < shares.size(); ++k)
        addChance(chance * chanceAt<W>(game_, shares[k]));
    }
    arrivals.insert(arrivals.erase(arrivals.begin() + outcome), inner.begin(), inner.end());
    return start;
  }

  // Many of a subgame's results may come to the same, as all do that pass the winning score.
  std::uint32_t withFewerLeaves(std::uint32_t number, SharedMoves::Arrivals& arrivals) {
    SharedMoves::Arrivals fewer = arrivals;
    const std::vector<std::uint32_t> joined = SharedMoves::dropRepeats(fewer, ranges_->range());
    if (2 * fewer.size() > arrivals.size()) return number;
    auto known = joined_.find({number, joined});
    if (known == joined_.end()) {
      if (joinedEdges_ > mostJoinedEdges) return number;
      known = joined_.try_emplace({number, joined}, joinLeaves(game_, number, joined, shared_.meter)).first;
      joinedEdges_ += game_.subgames.back().targets.size() + game_.subgames.back().nodes;
    }
    arrivals = std::move(fewer);
    return known->second;
  }

  // The nodes that wait at a stop are unlikely to be quicker than its quickest so far, and that may already
  // be too much. As many of them are taken to share their moves as have so far, and those are not counted.
  void foreseeWaiting(std::uint32_t form, std::uint64_t work) {
    constexpr std::uint64_t nodesBetweenLooks = 64;
    Pace& pace = paces_[form];
    pace.leastWork = std::min(pace.leastWork, work);
    if (++pace.unshared % nodesBetweenLooks != 0) return;
    const double unshared = static_cast<double>(pace.unshared) / static_cast<double>(pace.expanded);
    shared_.meter.foresee(static_cast<double>(states_.form(form).size - pace.expanded) * unshared *
                          static_cast<double>(pace.leastWork));
  }

  // Gives `step` the stop's results for each move from the state in `key_`, or for those that `which` picks.
  template <class Step, class Stick, class Which = EveryMove>
  Move follow(std::uint32_t stop, Step step, Stick stick, Which which = {}) {
    const StopShape& shape = stepper_.shape(stop);
    const plan::StopSite& site = plan_.stops[stop];
    if (site.kind != plan::StopKind::Decide) {
      const auto& outcomes = engine_.outcomesAt(stop, arguments_.data());
      for (auto [i, end] = which(outcomes.size()); i < end; ++i) {
        if (isFollowed(outcomes, outcomes.weights[i])) step(outcomes.row(i));
      }
      if (math::isPossible(outcomes.endless)) stick();
      return {Turn::Chance, chancesOf(outcomes)};
    }
    const Mark& mark = game_.outline.marks[site.function];
    if (mark.kind == Mark::Kind::Result) return {};
    if (mark.kind == Mark::Kind::Witness)
      retry([&](Tactics& tactics) { tactics.witnessed[arguments_[0] == 1 ? 0 : 1] = true; });
    if (mark.kind == Mark::Kind::Subgame) {
      std::vector<Kind>& kinds = inputKinds_[site.function];
      for (std::size_t i = mark.position.size() + kinds.size(); i < shape.arguments.size(); ++i) {
        kinds.push_back(shape.pause->arguments[i].kind);
      }
      std::uint64_t lasting = 1;
      for (std::size_t i = mark.position.size(); i < shape.arguments.size(); ++i) {
        if (static_cast<std::size_t>(shape.arguments[i].value) < shape.live)
          lasting = hashOf(lasting, kinds[i - mark.position.size()], arguments_[i]);
      }
      const Found& found = shared_.parts[mark.inner].subgameFor(
          kinds, arguments_.data() + mark.position.size(), lasting, stepper_.interner());
      for (auto [i, end] = which(game_.subgames[found.subgame].leaves.size()); i < end; ++i) {
        step(found.results.data() + i * shape.results.size());
      }
      return {Turn::Subgame, found.subgame};
    }
    if (mark.kind != Mark::Kind::Choice) {
      which(1);
      step(nullptr);
      return {Turn::Passing, site.function};
    }
    const Move move = turnOf(arguments_[1], site.function);
    for (auto [i, end] = which(toList(arguments_[0])->length); i < end; ++i) {
      const auto option = static_cast<Slot>(i + 1);
      step(&option);
    }
    return move;
  }

  Move turnOf(Slot player, std::uint32_t mark) {
    if (!game_.outline.tactics.hasOwnGoals) {
      if (player > 2) retry([](Tactics& tactics) { tactics.othersPlay = true; });
      (player == 1 ? game_.firstChooses : game_.secondChooses) = true;
      return {player == 1 ? Turn::First : Turn::Second, mark};
    }
    const std::size_t site = game_.outline.marks[mark].site;
    if (player > ir::mostPlayers) {
      throw ir::PlacedFault{
          {fmt::format("there is no player {}: best play seats up to {}", player, ir::mostPlayers)},
          plan_.program.rules->choices[site].span};
    }
    if (toList(arguments_[0])->length > 1) game_.choosers.try_emplace(player, site);
    return {Turn::Player, mark, static_cast<std::uint8_t>(player)};
  }

  void addChance(const W& chance) {
    game_.chances.push_back(math::approximate(chance));
    if constexpr (math::isFraction<W>) game_.fractions.push_back(chance);
  }

  std::uint32_t chancesOf(const typename exact::Engine<W>::Known& outcomes) {
    const auto [entry, added] =
        chances_.try_emplace(outcomes.serial, static_cast<std::uint32_t>(game_.chances.size()));
    if (!added) return entry->second;
    for (const W& chance : outcomes.weights) {
      if (isFollowed(outcomes, chance)) addChance(chance);
    }
    if (math::isPossible(outcomes.endless)) addChance(outcomes.endless);
    game_.cut = std::max(game_.cut, math::approximate(outcomes.unresolved));
    return entry->second;
  }

  // This comes last, when it is known how much room they need.
  void keepPositions(std::uint32_t number) {
    Subgame& subgame = game_.subgames[number];
    if (game_.outline.tactics.hasOwnGoals) subgame.rows.resize(subgame.nodes);
    if (!shared_.exploring.keepsPositions) return;
    for (std::uint32_t form = 0; number == 0 && form < states_.formCount(); ++form) {
      const plan::StopSite& site = plan_.stops[states_.form(form).stop];
      if (site.kind != plan::StopKind::Decide) continue;
      Positions& positions = game_.positions[site.function];
      positions.nodes.reserve(positions.nodes.capacity() + states_.form(form).size);
      positions.subgames.reserve(positions.nodes.capacity());
      positions.slots.reserve(positions.nodes.capacity() *
                              game_.outline.marks[site.function].position.size());
    }
    for (std::uint32_t node = 0; node < subgame.nodes; ++node) {
      if (subgame.turns[node] == Turn::Leaf || subgame.turns[node] == Turn::Chance) continue;
      shared_.meter.spend(1);
      const StopShape& shape = read(node);
      const std::uint32_t mark = plan_.stops[stopOf(node)].function;
      Positions& positions = game_.positions[mark];
      if (positions.size() == 0) {
        positions.width = game_.outline.marks[mark].position.size();
        for (std::size_t i = 0; i < positions.width; ++i)
          positions.kinds.push_back(shape.pause->arguments[i].kind);
      }
      if (!subgame.rows.empty()) subgame.rows[node] = static_cast<std::uint32_t>(positions.size());
      positions.slots.insert(positions.slots.end(), arguments_.data(), arguments_.data() + positions.width);
      positions.subgames.push_back(number);
      positions.nodes.push_back(node);
    }
  }

  State stateAt(std::uint32_t stop, const Slot* key) const {
    return State{stop, {key, key + stepper_.shape(stop).kinds.size()}};
  }

  State stateOf(std::uint32_t node) {
    read(node);
    return stateAt(stopOf(node), key_.data());
  }

  std::vector<State> successorsOf(const State& state, const PickMoves& which) {
    std::copy(state.key.begin(), state.key.end(), key_.begin());
    stepper_.shape(state.stop).readArguments(key_.data(), arguments_.data());
    std::vector<State> next;
    const auto step = [&](const Slot* results) {
      const std::uint32_t stop = stepper_.resume(stepper_.shape(state.stop), key_.data(), results);
      if (stop == Stepper::tooLarge) nodeAt(stop);
      if (stop != Stepper::finished) next.push_back(stateAt(stop, stepper_.key()));
    };
    follow(
        state.stop, step, [] {}, which);
    return next;
  }

  // Gives up now on a game that has no end of positions, or far too many.
  void checkGrowth(std::uint32_t node, std::uint32_t start, std::uint64_t workToForesee) {
    const Successors successors = std::bind_front(&Explorer::successorsOf, this);
    // By the time that there is work to spare for this, an earlier search has found no growth.
    if (workToForesee > 0) foreseeSize(stateOf(start), successors, shared_.meter, workToForesee);
    // The search starts from several nodes, since all the plays from any one of them may be short.
    for (const std::uint32_t from : {node, node - 1, node / 2, start}) {
      if (from == 0 || states_.formOf(from) == States::noForm) continue;
      if (const auto growth = findGrowth(stepper_, stateOf(from), successors)) tooManyToCount(*growth);
    }
  }

  Shared<W>& shared_;
  Game& game_;
  const plan::Plan& plan_;
  exact::Engine<W> engine_;
  Stepper& stepper_;
  std::uint32_t part_;
  std::vector<Slot> key_;
  std::vector<Slot> arguments_;
  States states_;  // Of the subgame at hand.
  std::vector<Slot> flat_;
  std::vector<Pace> paces_;  // By form.
  std::optional<RangeStepper> ranges_;
  SharedMoves sharedMoves_;
  // Subgames with their leaves joined, by the whole one and the joining.
  boost::unordered_flat_map<std::pair<std::uint32_t, std::vector<std::uint32_t>>, std::uint32_t> joined_;
  std::size_t joinedEdges_ = 0;
  Overlap overlap_;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> chances_;         // By the serial of some outcomes.
  boost::unordered_flat_map<std::uint32_t, std::vector<Kind>> inputKinds_;  // By mark.
  boost::unordered_flat_map<std::vector<double>, std::uint32_t> payoffs_;
  std::optional<KeyTable> inputs_;
  std::deque<Found> found_;
};

template <class W>
void exploreWith(Shared<W> shared) {
  Game& game = shared.game;
  game.chances.push_back(1);
  if constexpr (math::isFraction<W>) game.fractions.push_back(math::certain<W>());
  for (std::uint32_t part = 0; part < game.outline.parts.size(); ++part)
    shared.parts.emplace_back(shared, part);
  shared.meter.watch([&] {
    std::size_t bytes = game.subgames.size() * sizeof(Subgame);
    for (Explorer<W>& part : shared.parts) bytes += part.stepper().interner().bytes();
    return bytes;
  });
  try {
    shared.parts[0].explorePlay();
  } catch (const Obstacle& obstacle) {
    if (!obstacle.isTooBig()) throw;
    throw OutOfReach{shared.parts[0].fallbackReason(obstacle.isMemory()), false, obstacle.isMemory()};
  }
  for (Explorer<W>& part : shared.parts) game.interners.push_back(std::move(part.stepper().interner()));
}

}  // namespace

Diagnostic measureTree(Outline outline, Exploring exploring, const Budget& budget) {
  Game game{std::move(outline)};
  // The walks stop well short of this, unless a single roll is too large.
  constexpr std::uint64_t mostWork = 16'000'000;
  math::Meter meter(budget, mostWork);
  meter.keepQuiet();
  Shared<double> shared{game, exploring, budget, meter, 1};
  return shared.parts.emplace_back(shared, 0).measure();
}

void explore(Game& game, Exploring exploring, const Budget& budget, math::Meter& meter) {
  game.positions.resize(game.outline.marks.size());
  const ir::Rules& rules = *game.outline.parts[0].plan.program.rules;
  const double sign = ir::signOfGoal(rules);
  try {
    if (exploring.fractions) {
      exploreWith<math::Fraction>({game, exploring, budget, meter, sign});
    } else {
      exploreWith<double>({game, exploring, budget, meter, sign});
    }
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

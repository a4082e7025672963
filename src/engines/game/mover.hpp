#pragma once

// The moves of each state of one part: the outcomes of its roll, the options of its choice, or the leaves of
// its subgame. They are made on the machine, or for a whole range of states at once.

#include <boost/unordered/unordered_flat_map.hpp>

#include "engines/exact/engine.hpp"
#include "engines/game/growth.hpp"
#include "engines/game/shared_moves.hpp"

namespace oddsworth::game {

/// The subgame for some inputs, with the results at each of its leaves.
struct Entered {
  std::uint32_t subgame = 0;
  Vector<Slot> results;
};

class Mover {
 public:
  /// Gives the subgame of a part. `lasting` is a hash of the inputs that the caller still holds afterwards.
  /// Lists among the inputs and the results belong to `home`, the caller's interner.
  using Enter = std::function<const Entered&(std::uint32_t part, const std::vector<Kind>& kinds,
                                             const Slot* inputs, std::uint64_t lasting, Interner& home)>;
  /// Is given the stop's results for one move.
  using Step = std::function<void(const Slot* results)>;

  Mover(Game& game, std::uint32_t part, const Exploring& exploring, const Budget& budget, math::Meter& meter,
        Enter enter);

  exact::Stepper& stepper() { return stepper_; }
  States& states() { return states_; }
  SharedMoves& sharedMoves() { return sharedMoves_; }
  bool sharesMoves() const { return ranges_.has_value(); }

  /// Each of these makes a state the one at hand, and returns the shape of its stop.
  const exact::StopShape& read(std::uint32_t node);
  const exact::StopShape& read(std::uint32_t form, const Slot* flat);
  std::uint32_t stop() const { return stop_; }
  const Slot* key() const { return key_.data(); }
  const Slot* arguments() const { return arguments_.data(); }

  /// Calls `step` for each move of the state at hand, or for those that `which` picks.
  Move follow(const Step& step, const PickMoves& which = EveryMove{});
  /// The moves of a range that holds this state, if they can be had. Where that has seldom paid, they are
  /// only looked for if the caller `insists`.
  SharedMoves::Fan* fanFor(std::uint32_t form, const Slot* flat, bool insists = false);

  /// For the searches of growth.hpp.
  State stateAt(std::uint32_t stop, const Slot* key) const;
  State stateAtHand() const { return stateAt(stop_, key_.data()); }
  Successors successors() { return std::bind_front(&Mover::successorsOf, this); }

  /// Starts the solver again, with its tactics changed so.
  [[noreturn]] void retry(const std::function<void(Tactics&)>& change) const;
  [[noreturn]] void retryWithoutLoops() const;
  [[noreturn]] void tooManyToCount(const Diagnostic& why) const;

 private:
  decltype(auto) withOutcomes(std::uint32_t stop, const Slot* arguments, auto use);
  const exact::StopShape& take(std::uint32_t stop);
  void countSummary(std::uint64_t work);
  Move turnOf(Slot player, std::uint32_t mark);
  std::uint32_t chancesOf(const auto& outcomes);
  std::optional<const Slot*> certainOutcome(std::uint32_t stop, const Slot* arguments);
  std::uint32_t joinNextRoll(std::uint32_t chances, const exact::Rows<double>& moves,
                             SharedMoves::Arrivals& arrivals);
  std::uint32_t withFewerLeaves(std::uint32_t number, SharedMoves::Arrivals& arrivals);
  std::vector<State> successorsOf(const State& state, const PickMoves& which);

  Game& game_;
  const plan::Plan& plan_;
  math::Meter& meter_;
  Enter enter_;
  std::optional<exact::Engine<double>> decimals_;  // One of these two works out the rolls.
  std::optional<exact::Engine<math::Fraction>> fractions_;
  exact::Stepper& stepper_;
  std::uint32_t stop_ = 0;
  std::vector<Slot> key_;
  std::vector<Slot> arguments_;
  States states_;  // Of the subgame at hand.
  std::optional<RangeStepper> ranges_;
  SharedMoves sharedMoves_;
  // Subgames with their leaves joined, by the whole one and the joining.
  boost::unordered_flat_map<std::pair<std::uint32_t, std::vector<std::uint32_t>>, std::uint32_t> joined_;
  std::size_t joinedEdges_ = 0;
  bool mayPlayInPlace_ = false;
  std::uint64_t summaries_ = 0;
  std::uint64_t workOnSummaries_ = 0;
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> chances_;         // By the serial of some outcomes.
  boost::unordered_flat_map<std::uint32_t, std::vector<Kind>> inputKinds_;  // By mark.
};

}  // namespace oddsworth::game

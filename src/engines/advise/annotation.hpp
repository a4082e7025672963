#pragma once

// The rules compiled a second time, so that each choice can hand over what the designer's own variables and
// expressions come to there. The solver's program has dropped or merged many of those.

#include "engines/advise/guide.hpp"

namespace oddsworth::advise {

class Annotation {
 public:
  explicit Annotation(const solve::BestPlay& best);

  /// Their inputs are the options, the player, and then their variables, which are the terms at the choice.
  const std::vector<Choice>& choices() const { return choices_; }
  /// Choices with one name and type share their advice. A topic is the place of the first of them.
  std::size_t topicOf(std::size_t choice) const { return parts_[choice].topic; }

  /// The meaning of a `Decide` in `withStops`.
  struct Stop {
    enum class Kind : std::uint8_t {
      Arrival,   ///< (player) -> the first variable that is wanted, from 1; or 0 for none
      Variable,  ///< (value...) -> the next that is wanted, likewise
      Pick,      ///< (options, readings, default...) -> which option, from 1
    };
    Kind kind = Kind::Arrival;
    std::size_t choice = 0;
    std::size_t variable = 0;
  };

  /// With `Decide`s in place of each open choice. The mark of each is its place in `stops`.
  ir::Program withStops(const game::Settling& settling, std::vector<Stop>& stops) const;

  /// Open choices, with the tactic in place of one player's defaults. All that made it must outlive it.
  ir::Program amendedBy(const Tactic& tactic, Slot player) const;

 private:
  struct Parts {
    ir::Nodes terms;  // The `Show` that works out each variable.
    Afterwards afterwards;
    std::size_t topic = 0;
  };

  std::size_t numberOf(ir::Label choice) const;
  ir::Ids valueOf(ir::Builder& build, std::size_t choice, std::size_t variable) const;
  std::optional<ir::Id> spellOut(const Guide& guide, const ir::Node& node, ir::Builder& build,
                                 const ir::Function& play) const;
  ir::Id ask(const Guide& guide, const ir::Node& choice, ir::Builder& build, ir::Program& made) const;

  ir::Program program_;
  std::vector<Choice> choices_;
  std::vector<Parts> parts_;
};

/// Where an item is among the options, from 0.
std::size_t placeAmong(const List& options, const Slot* item);

}  // namespace oddsworth::advise

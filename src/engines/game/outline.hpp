#pragma once

// The rules cut into parts for the solver, a hierarchical decomposition. The first part is the whole play.
// Each other one is a subgame: a stretch with rolls and choices that reads little of the position, such as
// the rerolls of one turn. It is explored once for each set of inputs, however many positions lead into it. A
// subgame must have no cycles, which only exploring can show.

#include <array>
#include <deque>

#include "engines/game/choices.hpp"
#include "engines/game/earnings.hpp"
#include "engines/plan/plan.hpp"
#include "engines/sights/words.hpp"

namespace oddsworth::game {

/// The meaning of one `Decide`.
struct Mark {
  enum class Kind : std::uint8_t {
    Choice,   ///< (position...) -> which option; the position starts with the options and the player.
    Subgame,  ///< (position..., inputs...) -> results...
    Witness,  ///< (player) -> (); a player who keeps to the default has come to a choice.
    Entry,    ///< () -> inputs...; the start of a subgame's own part.
    Result,   ///< (results...) -> (); its end.
    Sight,    ///< (position...) -> (); the arguments of a `See`, and the rest only if it opens a scope.
    Record,   ///< (position...) -> (); just the arguments of an `Output`.
  };

  Kind kind = Kind::Choice;
  std::uint32_t part = 0;
  /// All that the rest of the play depends on, as values of the program with its choices. Within a subgame,
  /// only those that the subgame makes.
  Ids position{};
  std::uint32_t inner = 0;  ///< For a subgame, the part that holds its code.
  Label label = 0;          ///< Of its `Choose` or its `See`.
  std::size_t site = 0;     ///< Of its `Choose` or its `Output`.
  Ids live{};               ///< The whole position, whichever part makes it.
  sights::Place sight{};
  std::size_t seen = 0;  ///< How many arguments its `See` has.

  bool opensScope() const {
    return kind == Kind::Sight && isOneOf(sight.kind, {Sight::Secretly, Sight::Together});
  }
};

struct Part {
  plan::Plan plan;
  std::uint32_t mark = 0;  ///< The `Subgame` mark that enters this part.
};

enum class Subgames : std::uint8_t { None, WithoutLoops, Any };

/// The first try is the fastest, and the others are for rules that turn out not to suit it.
struct Tactics {
  Subgames subgames = Subgames::Any;
  std::vector<Label> choicesInPlace{};  ///< No subgame may hold these.
  bool earnsAcrossLoops = true;
  /// Even in an open loop without a choice. It is then part of the game, and not a roll with a tail to cut.
  bool earnsInsideRolls = false;
  bool othersPlay = false;
  /// Which of the two players has been seen to come to a choice that is held to its default.
  std::array<bool, 2> witnessed{};
  /// Each `Goal` names its player, and any number of them choose. Subgames then hold nothing but rolls and
  /// choices.
  bool hasOwnGoals = false;
  bool keepsOutputs = false;
  bool usesStandIns = true;
  bool usesRows = true;
  bool hasTriedInPlace = false;  ///< See `plan::Tactics::playsInPlace`.
  plan::Tactics plan{.forSolver = true};
};

/// Thrown by a stage that has learned that it needs these other tactics. The solver starts again with them.
struct Retry {
  Tactics tactics;
};

struct Outline {
  Tactics tactics;
  std::vector<Mark> marks;
  std::deque<Part> parts;
  EarlyEarnings early;
  /// For some lists in positions: is given the list that a play holds, and answers with the one that was
  /// solved.
  std::map<Id, std::shared_ptr<const Oracle>> standIns;

  /// The subgames that a mark is inside, outermost first, and then the mark itself.
  std::vector<std::uint32_t> pathTo(std::uint32_t mark) const;
  /// The mark's own position, and then those of the subgames around it, from the inside out.
  Ids inputsOf(std::uint32_t mark) const;
  /// That of the `Choose` or the `See` with this label.
  std::uint32_t markAt(Label label) const;
};

/// Takes a program from `withChoices`. Throws an `Obstacle`.
Outline makeOutline(const Program& program, const AsWritten& asWritten, const Tactics& tactics);

}  // namespace oddsworth::game

#pragma once

// Rewrites that keep of a list, a hand or a deck only what the rest of the play can tell apart. The exact
// engine and the solver share them. Each stays within one function, and takes a call for a full reading.

#include <map>
#include <set>

#include "engines/plan/steps.hpp"

namespace oddsworth::plan {

/// Draws the cards of a shuffled list as they are needed. Returns whether it changed anything.
bool dealShufflesLate(Program& program, Techniques& techniques);

struct Folding {
  /// Whether to work out readings that could fail. If the play then does, it must be tried without them.
  bool mayFail = false;
  /// For the solver, whose first function still has its outputs and events: the same without them.
  const Function* forGoal = nullptr;
  std::set<Id> held{};  ///< With that, the lists that are wanted: those in some position.
};

/// With `MoreLists`, some reading is itself a list, as in `filter` and then `size`, so another round may
/// help.
enum class Kept : std::uint8_t { Nothing, Readings, MoreLists };
constexpr int mostReadingRounds = 3;

/// Works out each reading of a list or pool as items are added. The list is still made for whatever else
/// reads it, and is otherwise left as dead code.
Kept keepReadings(Program& program, const Folding& folding, Techniques& techniques);

/// For the solver, whose strategy is asked about plays of the rules as they were written.
struct StandIns {
  std::set<Id> held;  ///< The values of the first function that are in some position.
  /// Each is given a list that such a play holds, and answers with the one that was solved in its place.
  std::map<Id, std::shared_ptr<const Oracle>> oracles{};
};

/// Makes the cards of a deck equal where nothing tells them apart. No value changes its id.
void mergeAlikeCards(Program& program, Techniques& techniques, StandIns* standIns);

/// `Changed` is only the lists whose items are set or removed.
enum class Arranging : bool { Changed, All };

/// Keeps a list or pool in one standard form, where its places or its values are interchangeable. No value
/// changes its id.
void arrangeLikeItems(Program& program, Arranging which, Techniques& techniques, StandIns* standIns);

}  // namespace oddsworth::plan

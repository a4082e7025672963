#pragma once

// The steps that make a plan, in the order they are taken. Those of telling_apart.hpp go among them.

#include <set>

#include "engines/plan/plan.hpp"
#include "ir/passes/passes.hpp"

namespace oddsworth::plan {

using namespace passes;  // NOLINT(google-build-using-namespace): these are all passes.

inline Node stopNode(StopKind kind, Span span, Ids arguments = {}, Ids results = {},
                     std::size_t function = 0) {
  const ir::StopSite site{kind, false, static_cast<std::uint32_t>(function)};
  return {Op::Stop, span, std::move(arguments), std::move(results), {}, 0, site};
}

inline ir::StopSite& siteOf(Node& stop) { return std::get<ir::StopSite>(stop.attribute); }
inline StopKind kindOf(const Node& stop) { return std::get<ir::StopSite>(stop.attribute).kind; }
inline bool hasStop(const Node& node) { return holds(node, Op::Stop); }

/// Does without the lists that are rolled: each becomes a pool, or is rolled as it is read. It then unrolls
/// the loops that were kept for it.
void takeListsApart(Program& program, Techniques& techniques);

/// Makes one normal roll of those that are added up or compared. Returns whether there were any.
bool addBellCurves(Program& program, Techniques& techniques);

/// Rewrites `add` and `[p, q][n]` as pool operations. Returns whether there were any.
bool reformPools(Program& program);

/// Whether the result only rises, or only falls, with the Real at this position.
bool isMonotonic(const Node& node, std::size_t position);

/// Brings each rolled pool and continuous roll together with the code that reads it, in one region.
/// Returns whether anything moved.
bool gatherReaders(Program& program);

/// A jump out of the loop to some other label becomes a `break` that says where to go next. The code that
/// then goes there is added to `after`.
void containJumps(Function& function, Interner& interner, Node& loop, Nodes& after);

/// Turns the reading of rolled pools into `Groups` loops that leave only by their own labels.
void readPoolsByGroups(Program& program);

/// Replaces every `Rolls` and `Draw`, and the loops over their pools, by a loop over the faces.
void rollFaceByFace(Program& program, Tactics tactics, Techniques& techniques);

/// Replaces each continuous roll and the rounding of it by a stop. Throws an `Obstacle`.
void roundContinuousRolls(Program& program, Techniques& techniques);

/// Makes variables of the items of a short list whose length never changes.
void splitShortLists(Program& program, Techniques& techniques);

/// Holds each variable of a loop at the threshold beyond which its value no longer matters. Returns
/// their names.
std::set<std::string> stopAtThresholds(Program& program, Tactics tactics, Techniques& techniques);

/// Makes code that only adds to a number work out the change, and so not depend on the number.
void splitOffChanges(Program& program);

/// Puts each roll, and what follows from it alone, in a `Block` that it `MaySummarise`.
void groupRolls(Program& program);

/// Compares a number with a constant before the next roll, if that is all it is kept for.
void compareEarly(Program& program);

/// Makes one stop of two such blocks that need no inputs and are only multiplied.
void multiplyRolls(Program& program, Techniques& techniques);
/// Whether a loop of the play carries several values, which may be independent of each other.
bool mayHaveParts(const Program& program);
/// Keeps the blocks that work on several such values from being summarised.
void keepPartsInSight(Program& program, Techniques& techniques);

/// Makes functions of dice, and of those blocks that are worth remembering.
void summarise(Program& program, Tactics tactics, Techniques& techniques);

/// Makes one stop of each turn that is an `Exchange`, and lists them in the program's plan.
void findExchanges(Program& program, Plan& plan);

/// Takes a number that a loop only adds to out of its state, in the functions from `first` on.
void keepTotalsAside(Program& program, std::size_t first, Techniques& techniques);

/// Copies the long branches and loops of the play that roll nothing into functions, as the plan's
/// `shortcuts`.
void addShortcuts(Program& program, Plan& plan);

/// The machine cannot stop inside `Groups`. Each such loop that holds a `held` becomes a `For` over its
/// groups.
void countThroughGroups(Function& function, Region& outer, Op held);

}  // namespace oddsworth::plan

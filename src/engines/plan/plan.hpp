#pragma once

// A plan is a program in which all that is random has become a `Stop`. The machine runs from one stop to the
// next, and the exact engines follow every outcome of each. Like a database's query planner, planning
// rewrites the rules into a form with the same odds and far fewer states. steps.hpp lists the rewrites. They
// match patterns, so rules that fit none are right but slow.

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/core/program.hpp"

namespace oddsworth::plan {

using ir::StopKind;

struct StopSite : ir::StopSite {
  const Layout* layout = nullptr;  ///< Of the pool that `Shares` gives.
};

/// One stop, or the stops of a loop: those from `first` up to `end`.
struct Stage {
  enum class Kind : std::uint8_t { Stop, Counted, Open };
  Kind kind = Kind::Stop;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::vector<Stage> inside;  ///< Of a counted loop.
  Span span;
};

/// The stops of one function, numbered in program order.
struct Routine {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::vector<Stage> stages;
  bool recursive = false;
};

/// Something done to a place in the rules, for `--explain`.
struct Technique {
  Span span;
  std::string text;
  std::string total{};  ///< The variable that it keeps out of the state, if any.
};
using Techniques = std::vector<Technique>;

/// A turn of a loop in which two sides roll without affecting each other. It is the `Summary` of `function`,
/// whose results are those of one side and then those of the other.
struct Exchange {
  struct Side {
    std::uint32_t roll = 0;   ///< A function that rolls, and gives hits.
    std::uint32_t apply = 0;  ///< One that takes its own inputs and the hits, and gives the side's results.
    std::vector<std::size_t> rollInputs;  ///< Positions among the stop's arguments.
    std::vector<std::size_t> applyInputs;
  };
  std::uint32_t function = 0;
  std::array<Side, 2> sides;
};

/// How the variables of the first function are kept.
enum class Keeping : std::uint8_t {
  Together,     ///< In one state.
  Apart,        ///< As independent factors; see engines/exact/apart.hpp.
  ApartInTurn,  ///< Likewise, but each part has all of its turn before the next one starts.
  InTwoSides,   ///< Together, but for the turns that are an `Exchange`.
};

struct Plan {
  ir::Program program;
  std::vector<StopSite> stops;
  std::vector<Routine> routines;
  Techniques techniques;
  std::vector<Exchange> exchanges;
  /// By label, when parts are kept apart: a function of its `freeValues` that does the same as that node.
  std::unordered_map<ir::Label, std::uint32_t> shortcuts;
  Keeping keeping = Keeping::Together;
  bool mayHaveParts = false;  ///< Another way of keeping may suit it.
  bool readsAhead = false;  ///< It works out readings that a play may never come to, so a fault may be false.
  bool addsCurves = false;  ///< It squares an sd, which may then be too large where the roll is not.
};

/// Which optional rewrites to use. engines/exact/retries.hpp changes these for rules that the usual plan does
/// not suit.
struct Tactics {
  bool totals = true;       ///< Keep a running total beside the state, not in it.
  bool guesses = true;      ///< Guess one reading of a pool that another needs, and check it afterwards.
  bool readsAhead = true;   ///< Keep readings in place of a list, and variances in place of normal rolls.
  bool watchLoops = false;  ///< Stop in loops that roll nothing too, to learn why they do not end.
  bool forSolver = false;   ///< The solver runs the first function, and keeps each of its states for good.
  bool summarisesLoops = false;  ///< For the solver: summarise loops that it would rather play in place.
  Keeping keeping = Keeping::Together;
  bool playsInPlace = false;  ///< For the solver: summarise nothing that reads the position, but for pools.
};

/// Takes a program that has been simplified with free roll order. May throw an `Obstacle`.
Plan makePlan(const ir::Program& program, Tactics tactics);

}  // namespace oddsworth::plan

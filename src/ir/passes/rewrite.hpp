#pragma once

// The main pass. It copies the program and simplifies as it goes, so inlining, folding and unrolling feed
// each other in one walk. Limits on size keep the code from growing exponentially, at the price of a few
// calls that stay calls.

#include "ir/passes/passes.hpp"

namespace oddsworth::passes {

struct RewriteOptions {
  const KnobValues* knobs = nullptr;  ///< Needed while the program has any `Knob`.
  Events events = Events::Dropped;
  bool unroll = false;
  /// Keeps every `Choose` and `Goal`, and inlines the functions that hold one, or a `See`, unless they are
  /// recursive.
  bool keepsChoices = false;
  const RollPlaces* places = nullptr;
  Preparer* preparer = nullptr;
  bool runsConstants = true;      ///< Works out loops and calls that read only constants.
  bool keepsRolledLists = false;  ///< Does not unroll the loops that make and read a list of rolls.
  /// Inlines only the shortest functions, and those with one caller that do more than work out a value. It
  /// suits code that runs once, and lays open the calls that prepare a play.
  bool inlinesLittle = false;
  /// In nodes. A larger function stays a call when it has several callers, so code cannot grow exponentially.
  std::size_t largestSharedInline = 1500;
};

/// Every `Choose` becomes its default. It leaves dead code behind, and never drops or moves a roll.
Program rewrite(const Program& program, const RewriteOptions& options);

}  // namespace oddsworth::passes

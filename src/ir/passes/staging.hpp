#pragma once

// Staging, by binding-time analysis. Long rules take longer to optimise than a few thousand plays of them
// take to run. So when many settings are to be tried, the knobs that vary are left open. What follows from
// them before any roll, such as reading a roster, is split off and run once for each setting. Only the play's
// outermost statements are split, so such work stays in the play if it is inside a loop that rolls.

#include "ir/passes/passes.hpp"

namespace oddsworth::passes {

struct Stages {
  /// For the machine. Its first `Decide` takes the slots of the open knobs, and its second gives the inputs.
  Program setup;
  /// For `forPlaying`. It starts with a `Decide` that takes the inputs.
  Program play;
};

/// The play starts with a `Decide` that takes the slots of these knobs, and hands them down to its functions.
void passKnobsDown(Program& program, const std::vector<std::size_t>& open);
/// What that `Decide` is to be given.
std::vector<Slot> slotsOfKnobs(const KnobValues& knobs, const std::vector<std::size_t>& open);

/// `open` holds the numbers of some knobs, and `knobs` gives the values of the others.
Stages splitStages(const Program& program, const KnobValues& knobs, const std::vector<std::size_t>& open,
                   const RollPlaces* places, Preparer* preparer);

}  // namespace oddsworth::passes

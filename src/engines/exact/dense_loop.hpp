#pragma once

#include "engines/exact/run.hpp"

namespace oddsworth::exact {

/// Follows a loop whose states fill rows: all the states of a row are at one stop, and differ in just one
/// number, in even steps, and in any that follow from it. The code is run once for each stretch of a row that
/// goes one way, so no state is looked up and none has edges. The number is chosen from the states that are
/// in the run's tables by now.
///
/// It takes the weight that is waiting in the loop to its exits, or through a good many turns if the loop is
/// counted. It returns false, with nothing changed, if rows do not pay. A row may take in states that no play
/// reaches, so it also leaves every fault, and every cycle that cannot be left, to be found state by state.
bool followInRows(Run<double>& run, const plan::Stage& loop);

}  // namespace oddsworth::exact

#pragma once

// Solves a loop whose turn is a `plan::Exchange`. A position is a cell in a grid, with a row for each state
// of one side and a column for each of the other. Its successors are the outer product of the two sides'
// outcomes, which is added to the grid a row at a time and never stored. The grid is swept in place, by the
// sides' sizes, so a battle in which they only dwindle takes one sweep. It gives up if the sweeps make little
// headway.

#include "engines/exact/run.hpp"

namespace oddsworth::exact {

bool isExchange(const plan::Plan& plan, const plan::Stage& stage);
/// Leaves no state waiting in it. Throws `WrongPlan`.
void solveExchange(Run<double>& run, const plan::Stage& stage);

}  // namespace oddsworth::exact

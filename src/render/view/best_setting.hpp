#pragma once

// What is said of a tuning for the most or the least of a measure, or for a curve.

#include "oddsworth/balance.hpp"
#include "render/view/look.hpp"
#include "render/view/page.hpp"

namespace oddsworth::view {

/// The verdict on that target. Null if every target is a number or a range.
const Verdict* aimOf(const Tuning& tuning);

/// Its figure, how sure it is that no setting does better, and which do as well.
std::string claimOf(const Verdict& aim, const Tuning& tuning, const Look& look);

/// "all 715 settings that the rules allow", or "158 of 1,240 settings".
std::string triedIn(const Tuning& tuning);

/// What the search took for granted. May be empty.
std::string shortCutsOf(const Tuning& tuning);

/// Adds the wanted curve beside the one that was found, if they differ.
void addCurves(Page& page, const Verdict& aim, const Tuning& tuning);

}  // namespace oddsworth::view

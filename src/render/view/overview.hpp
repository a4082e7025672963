#pragma once

// The short report that rules ask for with `verdict`, `headline` and `tabulate`.

#include "render/view/document.hpp"

namespace oddsworth::view {

/// Whoever asks for a view, fractions or the detail wants each output by itself.
bool showsOverview(const Report& report, const Look& look);
/// Outputs that it does not name follow in full.
void addOverview(Document& document, const Overview& overview, const Result& result, const Look& look);

/// One sentence, which holds anywhere within the figures' intervals. Empty if there is nothing to judge.
std::string verdictOf(const Overview& overview, const Result& result);

}  // namespace oddsworth::view

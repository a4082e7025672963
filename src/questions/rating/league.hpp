#pragma once

// Rates rows by contests among them, in rounds. Each round's pairs are picked from the ratings so far.

#include "questions/rating/field.hpp"

namespace oddsworth::rating {

/// Fills in the ratings and what they rest on. Needs a deep stack. If the budget is spent, this keeps what
/// was finished and returns the error.
std::optional<Error> playLeague(const ir::Program& program, const Field& field, const Options& options,
                                const Budget& budget, Ratings& found);

}  // namespace oddsworth::rating

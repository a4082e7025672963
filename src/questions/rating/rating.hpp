#pragma once

#include "ir/core/program.hpp"
#include "oddsworth/ratings.hpp"

namespace oddsworth::rating {

/// Throws `Error`, and finds its own deep stack.
Ratings rate(const ir::Program& program, const RateOptions& wanted, const Options& options);

}  // namespace oddsworth::rating

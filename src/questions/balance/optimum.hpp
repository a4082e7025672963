#pragma once

// Tuning for the most or the least of a measure.

#include "questions/balance/balance.hpp"

namespace oddsworth::balance {

/// One of the targets has such an aim, and any others are ranges to keep within. Needs a deep stack.
Tuning optimize(const ir::Program& program, const std::vector<KnobText>& vary,
                const std::vector<Target>& targets, const Options& options);

}  // namespace oddsworth::balance

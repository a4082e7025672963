#pragma once

#include "ir/passes/pool_sums.hpp"
#include "ir/passes/rewrite.hpp"

namespace oddsworth::passes {

/// Whether optimising the compiler's program takes about as long as a usual simulation of it, or longer.
bool isLong(const Program& program);
/// Whether it takes several times as long.
bool isWholeSystem(const Program& program);

/// Rewrites, forwards copies, prunes and fuses pool sums, over and over until the program settles.
Program simplify(const Program& program, RewriteOptions options, RollOrder order);

/// The least that lets the machine run it. For code that runs only a few times.
Program lowerForMachine(const Program& program, RewriteOptions options);

/// Simplifies until the machine can run it, and its chains of list functions are fused.
Program simplifyForMachine(const Program& program, const RewriteOptions& options);

}  // namespace oddsworth::passes

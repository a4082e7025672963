#pragma once

// Asks every engine about one model, and holds each answer against brute force.

#include <cstdint>
#include <string>
#include <vector>

namespace oddsworth::testing {

/// What has been compared, so that a test can tell that it did not pass by skipping everything.
struct Coverage {
  std::uint64_t models = 0;
  std::uint64_t faulty = 0;  ///< Of those: every engine must then report a fault.
  std::uint64_t games = 0;   ///< Of those: solved and searched.
  std::uint64_t intervals = 0;
  std::uint64_t intervalsThatHold = 0;
  std::vector<std::string> explained;  ///< For each model, the techniques that `--explain` names.
};

/// Brute force follows at most so many ways that a play can go.
constexpr std::uint64_t usualPaths = 2000;

/// The first disagreement, or nothing. A model that is refused by the compiler or too large is not counted.
std::string disagreement(const std::string& rules, Coverage& coverage, std::uint64_t mostPaths = usualPaths);

}  // namespace oddsworth::testing

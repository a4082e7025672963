#pragma once

// The curve that a designer wants an output to have.

#include <optional>
#include <string_view>
#include <vector>

#include "oddsworth/result.hpp"

namespace oddsworth::balance {

/// Reads a roll such as `2d6`; outcomes with their chances or weights, as in `0: 25%, 1: 75%`; or only the
/// chances, for the outcomes from 1 up. Nothing if the text looks like none of those. Throws `Error`.
std::optional<std::vector<Row>> readCurve(std::string_view text);

}  // namespace oddsworth::balance

#pragma once

// A traced play that can be stepped through: its tokens on their map, and its story beside them.

#include <string>

#include "oddsworth/result.hpp"

namespace oddsworth::html {

/// For a trace that has tokens. Its script is always the same, and reads only numbers and plain text from the
/// page, so nothing that the rules say can run.
std::string replayOf(const Trace& trace);
std::string replayStyles();

}  // namespace oddsworth::html

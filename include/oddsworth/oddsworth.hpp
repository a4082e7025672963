#pragma once

// The whole of the library: make a `Model`, ask it a question, and read or `render` the `Report`.
// Nothing here prints or exits.

#include <string>
#include <string_view>
#include <vector>

#include "oddsworth/example.hpp"
#include "oddsworth/game.hpp"
#include "oddsworth/model.hpp"
#include "oddsworth/ratings.hpp"
#include "oddsworth/render.hpp"

namespace oddsworth {

/// "1.2.3".
std::string_view version();

/// A hint, worded like the library's own, for a name that is nearly one of `known`. Empty if none is near.
std::string spellingHint(std::string_view written, const std::vector<std::string>& known);

/// Saved or pasted text as the library reads it: valid UTF-8, with plain spaces and nothing invisible.
std::string asTyped(std::string_view pasted);

}  // namespace oddsworth

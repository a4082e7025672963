#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "oddsworth/example.hpp"

namespace oddsworth::compiler {

std::string_view preludeText();
/// The rules that `use name` brings in, or nothing if there is no such module.
std::optional<std::string_view> moduleText(std::string_view name);
std::vector<Example::File> moduleTables(std::string_view name);
std::vector<std::string_view> moduleNames();

}  // namespace oddsworth::compiler

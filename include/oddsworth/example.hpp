#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace oddsworth {

/// A model that comes with the library. Its texts last as long as the program.
struct Example {
  std::string_view name;
  std::string_view summary;  ///< One line.
  std::string_view text;

  struct File {
    std::string_view name;
    std::string_view text;
  };
  std::vector<File> files;  ///< The tables that it loads.
};

/// In order of name.
std::vector<Example> examples();

/// The rules that `use name` brings in, or nothing if there is no such module.
std::optional<std::string_view> moduleText(std::string_view name);
/// The tables that those rules load.
std::vector<Example::File> moduleTables(std::string_view name);

}  // namespace oddsworth

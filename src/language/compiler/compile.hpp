#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/core/program.hpp"

namespace oddsworth::compiler {

struct SourceText {
  std::string name;  ///< Shown in errors.
  std::string text;  ///< The bytes as they were saved.
  /// For a table, as in `ir::FileRead`.
  std::vector<std::pair<std::string, std::string>> joined{};
  std::vector<std::pair<std::string, std::string>> columns{};
};

/// Finds the file that `use "path"` names, from the file called `from`. Returns nothing if there is none.
using FileReader = std::function<std::optional<SourceText>(const std::string& from, const std::string& path)>;

/// Checks the rules and turns them into IR. Throws an `Error` with every fault that it found.
ir::Program compile(const SourceText& source, const FileReader& readFile, ir::AddedKnobs added = {});

/// The model that the rules came from, and the files that it read, for compiling it again. The rules must
/// outlive the reader.
SourceText sourceOf(const ir::Rules& rules);
FileReader readerOf(const ir::Rules& rules);

/// The value that `--set knob=TEXT` means, with its lists kept in `interner`. Throws `Error`.
std::vector<Slot> readKnobValue(const ir::Program& program, std::size_t knob, std::string_view text,
                                Interner& interner);

/// The values that `--vary knob=TEXT` means: `10..20`, `0..1 step 0.25`, `Mail,Plate`, `2d6,3d8`.
std::vector<std::vector<Slot>> readKnobValues(const ir::Program& program, std::size_t knob,
                                              std::string_view text, Interner& interner);

/// Whether those are values for each item of a list, as `0..9` is, and not whole lists such as `[1, 2],[3]`.
bool givesItems(const ir::KnobSite& knob, std::string_view text);

}  // namespace oddsworth::compiler

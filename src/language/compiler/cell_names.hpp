#pragma once

// Finds the cell that a name such as `mole rat.hp` or `ogre.actions.club.attack_bonus` stands for.

#include <string>
#include <vector>

#include "ir/core/program.hpp"

namespace oddsworth::compiler {

/// Adds the cell, once for each table that was loaded from its file, and a note if its row had to be guessed.
/// Does nothing if the name has no dot or the rules no table. Throws `Error`.
void addCell(const ir::Rules& rules, const std::string& name, ir::AddedKnobs& added,
             std::vector<Diagnostic>& notes);

/// Null if it has not been loaded.
const ir::TableSite* tableOf(const ir::Rules& rules, const ir::AddedKnobs::Cell& cell);

struct Contents {
  const ir::Type* type = nullptr;
  const Slot* slots = nullptr;
};
/// What the steps lead to. There is at least one.
Contents contentsOf(const ir::TableSite& table, const std::vector<std::size_t>& steps);

}  // namespace oddsworth::compiler
